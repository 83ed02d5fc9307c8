"""A visit is one stay in a room. It decides what the session's news means for the window.

A visit outlasts the widgets, which a new language builds again, so it holds all that they show beside the
session's own state. It joins, is seated, and ends. The seat is saved on disk meanwhile, and stays there only
if the visit ends through a failure that a later window may get past.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import evolve

from minepot.bots.builtin import DEFAULT_STRATEGY
from minepot.protocol import Address, Closed, Online, events
from minepot.protocol.events import Player
from minepot.protocol.requests import AddBot, CheckBan, GetReview, Rename

from ...files.saved_seats import SavedSeat, SeatClaim
from ...language import _
from ...room import commentary
from ...room.alerts import Alerts
from ...room.hosting import HostedRoom
from ...room.links import fetch_addresses
from ...room.session import UNASKED, CaughtUp, News, RoomSession, Ticket
from ...wording import displayable, explain, explain_closed, name_of
from ..pages.dialogs import Message
from ..shell import Shell
from .exports import open_review, save_scores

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


class Visit:
    """A visit joins at once. `on_seated` hears of the first welcome, or else `on_refused` hears why not."""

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
        self.hosted = hosted
        self.addresses_to_share = hosted.addresses_to_share if hosted else [ticket.address]
        self.shared = self.addresses_to_share[0]  # the one that the codes and the header give
        self.session = RoomSession(shell.network, ticket, shell.options.tls_ca, self._hear)
        self.strategy = DEFAULT_STRATEGY
        self.alerts = Alerts()
        self.show_odds = False
        self.show_last_round = False
        self.notice: events.Notice | None = None
        self.ban_reach: events.BanReach | None = None
        self.room_closed = False  # for good; only its last standings are left to look at
        self.draining = False
        self.lock_lost = False  # until the host has been asked for the password
        self.awards: tuple[events.Award, ...] = ()
        self.results_dismissed = False
        self.awaits_review = False
        self.server_shut_down = False
        self._shell = shell
        self._on_seated = on_seated
        self._on_refused = on_refused
        self._claim = claim or SeatClaim()
        self._seated = False
        self._match_seen = ("", 0)
        self._own_kick: events.Kicked | None = None  # it says more than the bye that follows
        self._wants_scores = False  # they are saved once every page of them has come
        self._ended = False

    def rename(self, typed: str) -> None:
        if name := self._shell.preferences.take_name(typed):
            self.session.send(Rename(name))
        else:
            self._shell.say(explain("bad_name"), "bad")

    def toggle_odds(self) -> None:
        self.show_odds = self.session.view.settings.odds and not self.show_odds

    def toggle_last_round(self) -> None:
        self.show_last_round = not self.show_last_round
        if self.show_last_round and (reveal := self.session.story.reveal):
            self._tell_outcome(reveal.round)

    def toggle_results(self) -> None:
        self.results_dismissed = not self.results_dismissed

    def save_scores(self) -> None:
        session = self.session
        if standings := session.view.standings:
            missing = session.rank_pages.next_missing(standings.total)
            self._wants_scores = missing is not None
            if missing:
                session.send(missing)
            else:
                players = session.rank_pages.after(standings.players, standings.total)
                self._shell.window.after_idle(save_scores, self._shell, players, session.view.room)

    def ask_for_review(self) -> None:
        self.awaits_review = True
        self.session.send(GetReview())
        self._shell.say(_("Working out the review…"))

    def dismiss_notice(self) -> None:
        self.notice = None

    def check_ban(self, player: Player) -> None:
        """The answer comes in `ban_reach`. An older server refuses, and then no ban is offered."""
        self.ban_reach = None
        if player.strategy is None:
            self.session.send(CheckBan(player.id, id=UNASKED))

    def choose_strategy(self, strategy: str) -> None:
        self.strategy = strategy

    def add_bot(self) -> None:
        self.session.send(AddBot(self.strategy))

    def cancel_joining(self) -> None:
        if not self._seated:
            self.end()

    def end(self, *, keep_seat: bool = False) -> None:
        if self._ended:
            return
        self._ended = True
        self.session.leave()
        if self.hosted:
            self._shell.network.call_before_stop(self.hosted.stop)
        with self._reporting_trouble():
            if keep_seat:
                self._claim.release()
            else:
                self._claim.forget()

    def _hear(self, news: News) -> None:
        match news:
            case Online():
                self._sit_down()
            case CaughtUp():
                self._tell_of_return(news)
            case Closed():
                self._closed(news)
            case events.You() | events.Access():
                self._save_seat()
            case events.Kicked():
                self._tell_of_kick(news)
            case events.BanReach():
                self.ban_reach = news
            case events.Notice():
                self.notice = news
                self.draining = news.code == "draining" if news.code else self.draining
            case events.Error() if news.id != UNASKED:
                if news.request == GetReview.type:
                    self.awaits_review = False
                self._shell.say(explain(news.code, news.message), "bad")
            case events.Bye():
                self.server_shut_down = news.code == "shutdown"
            case _:
                self._hear_of_play(news)

    def _hear_of_play(self, news: News) -> None:
        match news:
            case events.Match():
                self._match_began(news.match)
            case events.Reveal() | events.Outcome():
                self._tell_outcome(news.round)
            case events.Standings(you=Player() as you) if you.score or self.session.has_called:
                # The awards are in the review, which is too large to send to all of a crowd.
                if any(player.id == you.id for player in news.players):
                    self.session.send(GetReview(id=UNASKED))
            case events.Review() if news.match == self.session.view.match:
                self.awards = news.awards
                if self.awaits_review:
                    self._show_review(news)
            case events.Players(order="rank") if self._wants_scores:
                self.save_scores()

    def _show_review(self, review: events.Review) -> None:
        self.awaits_review = False
        view = self.session.view
        with self._reporting_trouble():
            open_review(self._shell, review, view.you.id if view.you else None, view.room)

    def _match_began(self, match: int) -> None:
        self.results_dismissed = self.awaits_review = self._wants_scores = False
        self.awards = ()
        if (self.session.token, match) != self._match_seen:  # a resumed seat is told of its match again
            self._match_seen = (self.session.token, match)
            self._shell.close_dialog()
            self._shell.hush()

    def _tell_outcome(self, round_number: int) -> None:
        rounds = self.session.story.rounds
        if rounds and rounds[-1].number == round_number:
            toast = commentary.outcome(rounds[-1])
            self._shell.say(toast.text, toast.tone)

    def _tell_of_kick(self, kicked: events.Kicked) -> None:
        view = self.session.view
        if view.you and view.you.id == kicked.player:
            self._own_kick = kicked
            return
        names = {player.id: name_of(player) for player in self.session.players}
        name = names.get(kicked.player, displayable(kicked.name))
        self._shell.say(commentary.kick(kicked, name), seconds=5)

    def _sit_down(self) -> None:
        self._save_seat()
        self.server_shut_down = self.awaits_review = self._wants_scores = self.draining = False
        self.awards = ()
        if self.notice and self.notice.code:  # a server that still drains says so again
            self.notice = None
        if not self._seated:
            self._seated = True
            if not self.hosted:
                self._shell.preferences.remember_address(str(self.session.ticket.address))
                joined = evolve(self.session.ticket.address, room=self.session.view.room)
                threading.Thread(target=self._find_addresses, args=(joined,), daemon=True).start()
            self._on_seated(self)

    def _find_addresses(self, joined: Address) -> None:
        """This runs on a thread of its own."""

        def share() -> None:
            self.addresses_to_share, self.shared = addresses, addresses[0]

        addresses = fetch_addresses(joined, self._shell.options.tls_ca)
        self._shell.network.mailbox.post(share)

    def _tell_of_return(self, news: CaughtUp) -> None:
        self.lock_lost = news.lock_lost
        if news.replaced:
            self._shell.say(explain("bad_token"), seconds=6)
        elif news.uncounted:
            self._shell.say(commentary.lost(news.uncounted, in_time=False).text, "bad", seconds=6)
        elif self.session.lost_call:
            self._shell.hush()  # the match's own line tells of it
        elif news.resumed:
            self._shell.say(_("You are back in your seat."), "good")

    def _closed(self, closed: Closed) -> None:
        self.end(keep_seat=closed.code in _WORTH_ANOTHER_TRY)
        if not self._seated:
            self._on_refused(closed)
            return
        if closed.code == "closed" and self.session.view.standings:
            self.room_closed, self.results_dismissed = True, False
            self._shell.close_dialog()
            return
        address = self.session.ticket.address
        why = evolve(closed, code=_ONCE_SEATED.get(closed.code, closed.code))
        if (kick := self._own_kick) and kick.banned:
            why = evolve(why, code="banned", detail="by_operator" if kick.by is None else "by_host")
        elif kick and kick.by is None:
            why = evolve(why, code="removed")
        self._shell.go_home()
        self._shell.open_dialog(
            lambda shell: Message(shell, _("You are out of the room"), explain_closed(why, address))
        )

    def _save_seat(self) -> None:
        session = self.session
        if session.view.you and not self.hosted:  # a hosted room dies with its window
            seat = SavedSeat(
                session.ticket.address,
                session.view.you.name,
                session.ticket.spectator,
                session.token,
                session.locked,
            )
            with self._reporting_trouble():
                self._claim.save(seat)

    @contextmanager
    def _reporting_trouble(self) -> Iterator[None]:
        try:
            yield
        except OSError as trouble:
            self._shell.report_file(trouble)
