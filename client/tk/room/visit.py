"""One stay in a room, from knocking to leaving: what its news means for the window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from minepot.bots.builtin import DEFAULT_STRATEGY
from minepot.protocol import Address, Closed, Online, events
from minepot.protocol.events import Event, Player
from minepot.protocol.requests import AddBot, CheckBan, GetReview, Rename
from minepot.protocol.status import Status

from ...files.saved_seats import SavedSeat, SeatClaim
from ...room import commentary
from ...room.alerts import Alerts
from ...room.hosting import HostedRoom
from ...room.session import RoomSession, Ticket
from ..language import _
from ..pages.dialogs import Message
from ..shell import Shell
from ..widgets.controls import Command
from ..wording import displayable, explain, is_servers_bot, name_of
from .reviewing import open_review

_WORTH_ANOTHER_TRY = (
    "lost",
    "unreachable",
    "no_answer",
    "unknown_host",
    "tls_failed",
    "tls_setup",
    "bad_gateway",
)
_CHECKING_BAN = 1  # that request's id. An older server refuses it, and then no ban is offered.
# What these codes mean once we have had a seat.
_ONCE_SEATED = {"lost": "gave_up", "bad_password": "needs_password", "not_minepot": "broken"}


class Visit:
    """Knocks at once. `on_seated` hears of the first welcome or, if none comes, `on_refused` hears why."""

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
        self.session = RoomSession(shell.network, ticket, shell.options.tls_ca, self._hear)
        self.strategy = DEFAULT_STRATEGY
        self.alerts = Alerts()
        self.show_odds = False
        self.show_last_round = False
        self.notice: events.Notice | None = None
        self.ban_reach: events.BanReach | None = None
        self.room_closed = False  # for good; only its last standings are left to look at
        self.typed_name: str | None = None  # in the nickname box, and not yet set
        self.results_dismissed = False
        self.awaits_review = False
        self.server_shut_down = False
        self._shell = shell
        self._on_seated = on_seated
        self._on_refused = on_refused
        self._claim = claim or SeatClaim()
        self._seated = False
        self._match_seen = 0
        self._own_kick: events.Kicked | None = None  # it says more than the bye that follows
        self._ended = False

    @property
    def addresses_to_share(self) -> list[Address]:
        return self.hosted.addresses_to_share if self.hosted else [self.session.ticket.address]

    def edit_name(self, typed: str | None) -> None:
        self.typed_name = typed

    def rename(self, typed: str) -> None:
        if name := self._shell.preferences.take_name(typed):
            self.typed_name = None
            self.session.send(Rename(name))
        else:
            self._shell.say(explain("bad_name"), "bad")

    def toggle_odds(self) -> None:
        self.show_odds = self.session.view.settings.odds and not self.show_odds

    def toggle_last_round(self) -> None:
        self.show_last_round = not self.show_last_round

    def dismiss_results(self) -> None:
        self.results_dismissed = True

    def ask_for_review(self) -> None:
        self.awaits_review = True
        self.session.send(GetReview())
        self._shell.say(_("Working out the review…"))

    def dismiss_notice(self) -> None:
        self.notice = None

    def check_ban(self, player: Player) -> None:
        """The answer comes in `ban_reach`. The server's own bots have no address to ban."""
        self.ban_reach = None
        if not is_servers_bot(player):
            self.session.send(CheckBan(player.id, id=_CHECKING_BAN))

    def choose_strategy(self, strategy: str) -> None:
        self.strategy = strategy

    def add_bot(self) -> None:
        self.session.send(AddBot(self.strategy))

    def ask_to_leave(self, then: Command) -> None:
        """Leave at once, unless that would end others' game or give up a match."""

        def leave() -> None:
            self.end()
            then()

        def close_room(shell: Shell) -> Message:
            text = _("The room runs on this computer, so leaving ends it for everyone in it.")
            return Message(shell, _("Close the room?"), text, (_("Close Room"), leave))

        def leave_match(shell: Shell) -> Message:
            text = _("You give up your seat, and cannot come back into this match.")
            return Message(shell, _("Leave the match?"), text, (_("Leave"), leave))

        view = self.session.view
        if self.hosted and self.hosted.guests:
            self._shell.open_dialog(close_room)
        elif self.session.online and view.phase != "lobby" and view.you and view.you.role == "player":
            self._shell.open_dialog(leave_match)
        else:
            leave()

    def stop_knocking(self) -> None:
        if not self._seated:
            self.end()

    def end(self, *, keep_seat: bool = False) -> None:
        if self._ended:
            return
        self._ended = True
        self.session.leave()
        if self.hosted:
            self._shell.network.wind_up(self.hosted.stop)
        with self._reporting_trouble():
            if keep_seat:
                self._claim.release()
            else:
                self._claim.forget()

    def _hear(self, news: Event | Status) -> None:
        match news:
            case Online():
                self._sit_down(news)
            case Closed():
                self._closed(news)
            case events.You():
                self._save_seat()
            case events.Match():
                self._match_began(news.match)
            case events.Reveal() | events.Outcome():
                self._tell_outcome(news.round)
            case events.Kicked():
                self._tell_of_kick(news)
            case events.BanReach():
                self.ban_reach = news
            case events.Notice():
                self.notice = news
            case events.Review() if self.awaits_review:
                self._show_review(news)
            case events.Error() if news.id != _CHECKING_BAN:
                if news.request == GetReview.type:
                    self.awaits_review = False
                self._shell.say(explain(news.code, news.message), "bad")
            case events.Bye():
                self.server_shut_down = news.code == "shutdown"

    def _show_review(self, review: events.Review) -> None:
        self.awaits_review = False
        you = self.session.view.you
        with self._reporting_trouble():
            open_review(self._shell, review, you.id if you else None)

    def _match_began(self, match: int) -> None:
        self.typed_name, self.results_dismissed = None, False
        if match != self._match_seen:  # a resumed connection is told of the same match again
            self._match_seen = match
            self._shell.close_dialog()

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

    def _sit_down(self, status: Online) -> None:
        shell = self._shell
        self._save_seat()
        self.server_shut_down = self.awaits_review = False
        if not self._seated:
            self._seated = True
            if not self.hosted:
                shell.preferences.remember_address(str(self.session.ticket.address))
            self._on_seated(self)
        elif not status.afresh:
            shell.say(_("You are back in your seat."), "good")
        if status.afresh:
            shell.say(explain("bad_token"), seconds=6)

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
        code = _ONCE_SEATED.get(closed.code, closed.code)
        if self._own_kick and self._own_kick.banned:
            code = "banned"
        elif self._own_kick and self._own_kick.by is None:
            code = "removed"
        self._shell.go_home()
        self._shell.open_dialog(
            lambda shell: Message(shell, _("You are out of the room"), explain(code, closed.message, address))
        )

    def _save_seat(self) -> None:
        session = self.session
        if session.view.you and not self.hosted:  # a hosted room dies with its window
            seat = SavedSeat(
                session.ticket.address, session.view.you.name, session.ticket.spectator, session.token
            )
            with self._reporting_trouble():
                self._claim.save(seat)

    @contextmanager
    def _reporting_trouble(self) -> Iterator[None]:
        try:
            yield
        except OSError as trouble:
            self._shell.report_file(trouble)
