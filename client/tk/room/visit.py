"""A visit is one stay in a room. It decides what the session's news means for the window.

A visit outlasts the widgets, which a new language builds again, so it holds all that they show beside the
session's own state. The seat is saved on disk meanwhile, and stays there only if the visit ends through a
failure that a later window may get past.
"""

import threading
from collections.abc import Callable
from typing import Literal

from attrs import define, evolve

from minepot.bots.builtin import DEFAULT_STRATEGY
from minepot.protocol import Address, Closed, events
from minepot.protocol.requests import Rename, Span

from ...files.member_keys import new_key
from ...files.saved_seats import SeatClaim
from ...language import _
from ...room import commentary
from ...room.alerts import Alerts
from ...room.hosting import HostedRoom
from ...room.kicks import Kicks
from ...room.links import fetch_addresses
from ...room.notices import Notices
from ...room.session import UNASKED, CaughtUp, News, RoomSession, Ticket
from ...wording import displayable, explain, explain_closed, explain_error, name_of
from ..pages.dialogs import Message
from ..shell import Shell
from .access import ask_for_access
from .exports import ScoreSheet
from .reviews import Reviews
from .seat_keeper import SeatKeeper

# "server down" waits for a server that said it was stopping. "room closed" has only the last results to show.
State = Literal["joining", "seated", "server down", "room closed", "ended"]
Change = Literal["ready", "shutdown", "close room", "end"]

_CHANGES: dict[State, dict[Change, State]] = {
    "joining": {"ready": "seated", "end": "ended"},
    "seated": {"shutdown": "server down", "close room": "room closed", "end": "ended"},
    "server down": {"ready": "seated", "end": "ended"},
    "room closed": {},
    "ended": {},
}

_WORTH_ANOTHER_TRY = (
    "lost",
    "unreachable",
    "no_answer",
    "unknown_host",
    "tls_failed",
    "tls_setup",
    "bad_gateway",
    "server_full",
    "too_fast",
)
# What these codes mean once we have had a seat.
_ONCE_SEATED = {"lost": "gave_up", "bad_password": "needs_password", "not_minepot": "broken"}


@define
class Choices:
    """The user has chosen to see these, or to add this kind of bot."""

    odds: bool = False
    last_round: bool = False
    results: bool = True
    span: Span = "evening"
    strategy: str = DEFAULT_STRATEGY


class Visit:
    """A visit joins at once. `on_seated` hears when it is in the room, or else `on_refused` hears why not."""

    def __init__(
        self,
        shell: Shell,
        ticket: Ticket,
        on_seated: Callable[["Visit"], None],
        on_refused: Callable[[Closed], None],
        *,
        hosted: HostedRoom | None = None,
        claim: SeatClaim | None = None,
    ) -> None:
        self.state: State = "joining"
        self.hosted = hosted
        self.addresses_to_share = hosted.addresses_to_share if hosted else [ticket.address]
        self.shared = self.addresses_to_share[0]  # the one that the codes and the header give
        self._keeper = SeatKeeper(shell, None if hosted else ticket.address, claim)
        ticket = evolve(ticket, key=ticket.key or self._keeper.keep_key(ticket.name, new_key()))
        self.session = RoomSession(shell.network, ticket, shell.options.tls_ca, self._hear)
        self.choices = Choices()
        self.alerts = Alerts()
        self.notices = Notices()
        self.kicks = Kicks()
        self.reviews = Reviews(shell, self.session)
        self.scores = ScoreSheet(shell, self.session)
        self.shell = shell
        self._on_seated = on_seated
        self._on_refused = on_refused
        self._match_seen = ("", 0)

    def rename(self, typed: str) -> None:
        if name := self.shell.preferences.take_name(typed):
            self.session.send(Rename(name))
        else:
            self.shell.say(explain("bad_name"), "bad")

    def toggle_odds(self) -> None:
        self.choices.odds = self.session.view.settings.odds and not self.choices.odds

    def toggle_last_round(self) -> None:
        self.choices.last_round = not self.choices.last_round
        if self.choices.last_round:
            self._tell_outcome()

    def toggle_results(self) -> None:
        self.choices.results = not self.choices.results

    def cancel_joining(self) -> None:
        if self.state == "joining":
            self.end()

    def end(self, change: Change = "end", *, keep_seat: bool = False) -> None:
        if not self._change(change):
            return
        self.session.leave()
        if self.hosted:
            self.shell.network.call_before_stop(self.hosted.stop)
        self._keeper.let_go(keep_seat=keep_seat)

    def _change(self, change: Change) -> bool:
        """Return whether the change means anything in the present state."""
        possible = _CHANGES[self.state]
        self.state = possible.get(change, self.state)
        return change in possible

    def _hear(self, news: News) -> None:
        self.notices.hear(news)
        self.reviews.hear(news)
        self.scores.hear(news)
        match news:
            case CaughtUp():
                self._sit_down()
                self._tell_of_return(news)
                self._keeper.save(self.session)
            case Closed():
                self._closed(news)
            case events.You() | events.Access() if self.session.view.is_whole:
                self._keeper.save(self.session)
            case events.Kicked():
                self._tell_of_kick(news)
            case events.BanReach():
                self.kicks.ban_reach = news
            case events.Error() if news.id != UNASKED:
                self.shell.say(explain_error(news), "bad")
            case events.Bye(code="shutdown"):
                self._change("shutdown")
            case events.Match():
                self._match_began(news.match)
            case events.Reveal() | events.Outcome():
                self._tell_outcome()

    def _match_began(self, match: int) -> None:
        self.choices.results = True
        if (self.session.token, match) != self._match_seen:  # a resumed seat is told of its match again
            self._match_seen, self.kicks.removed = (self.session.token, match), []
            self.shell.close_dialog()
            self.shell.hush()

    def _tell_outcome(self) -> None:
        if own := self.session.story.own_last_round:
            toast = commentary.outcome(own)
            self.shell.say(toast.text, toast.tone)

    def _tell_of_kick(self, kicked: events.Kicked) -> None:
        view = self.session.view
        if view.you and view.you.id == kicked.player:
            self.kicks.own = kicked
            return
        player = next((each for each in self.session.players if each.id == kicked.player), None)
        self.kicks.note(kicked, player)
        name = name_of(player) if player else displayable(kicked.name)
        self.shell.say(commentary.kick(kicked, name), seconds=5)

    def _sit_down(self) -> None:
        ticket, view, is_first_time = self.session.ticket, self.session.view, self.state == "joining"
        self._change("ready")
        if not is_first_time:
            return
        self.choices.results = view.standings is None or view.standings.you is not None
        if not self.hosted:
            self.shell.preferences.remember_address(str(ticket.address))
            joined = evolve(ticket.address, room=view.room)
            threading.Thread(target=self._find_addresses, args=(joined,), daemon=True).start()
        self._on_seated(self)

    def _find_addresses(self, joined: Address) -> None:
        """This runs on a thread of its own."""

        def share() -> None:
            self.addresses_to_share, self.shared = addresses, addresses[0]

        addresses = fetch_addresses(joined, self.shell.options.tls_ca)
        self.shell.mailbox.post(share)

    def _tell_of_return(self, news: CaughtUp) -> None:
        you = self.session.view.you
        if news.replaced and not (you and you.total):  # whoever has kept their total need not hear of it
            self.shell.say(explain("bad_token"), seconds=6)
        elif news.unseen_call:
            toast = commentary.unseen_outcome(*news.unseen_call)
            self.shell.say(toast.text, toast.tone, seconds=6)
        elif self.session.lost_call:
            self.shell.hush()  # the match's own line tells of it
        elif news.resumed or news.replaced:
            self.shell.say(_("You are back in your seat."), "good")
        if news.lock_lost:
            ask_for_access(self.shell, self.session)
            self.shell.say(_("The server has forgotten this room's password. Set it again."), "bad", 15)

    def _closed(self, closed: Closed) -> None:
        if self.state == "seated" and closed.code == "closed" and self.session.view.standings:
            self.end("close room")
            self.choices.results = True
            self.shell.close_dialog()
            return
        was_joining = self.state == "joining"
        self.end(keep_seat=closed.code in _WORTH_ANOTHER_TRY)
        if was_joining:
            self._on_refused(closed)
            return
        why = self.kicks.explain(evolve(closed, code=_ONCE_SEATED.get(closed.code, closed.code)))
        address = self.session.ticket.address
        self.shell.go_home()
        self.shell.open_dialog(
            lambda shell: Message(shell, _("You are out of the room"), explain_closed(why, address))
        )
