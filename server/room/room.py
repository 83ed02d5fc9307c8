"""The one way into a room: every input goes in here, and every fact and event comes out."""

from random import Random

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal, StopCause

from . import visibility
from .absences import Absences
from .authority import require_host
from .automatic import Automatic
from .batches import Delivery
from .evening import Calendar, Evening
from .facts import Fact, MatchEnded, MembersChanged, OwnerArrived, SeatChange, Who
from .hosting import Hosting
from .moderation import Moderation
from .outbox import Outbox
from .play import Play
from .seating import Seating
from .seats import Seat
from .state import RoomState, StandingRoomConfig


class Room:
    """Call `advance` whenever `deadline_ms` has come, before and after an input; then `take_output`.

    A method that raises `Refusal` has changed nothing.
    """

    def __init__(self, state: RoomState, board_rng: Random, calendar: Calendar) -> None:
        self.state = state
        self.over = False  # abandoned, or closed for good
        self.closed_for_good = False
        self._facts: list[Fact] = []
        self._outbox = Outbox(state)
        self._play = Play(state, self._outbox, board_rng)
        self._absences = Absences()
        self._seating = Seating(state, self._outbox, self._play, self._absences)
        self._automatic = Automatic(state, self._outbox, self._absences)
        self._moderation = Moderation(state, self._outbox, self._seating)
        self._hosting = Hosting(state, self._outbox, self._play, self._seating, self._moderation)
        self._evening = Evening(state, self._seating, calendar)
        self._rare_deadline_ms: int | None = None  # the sooner of `Automatic`'s and `Evening`'s
        self._standing: StandingRoomConfig | None = None
        self._sleeping_bots: list[Seat] = []  # after a restart, until someone is back to play them
        self._drain_notice: events.Notice | None = None

    def wake(self, now_ms: int) -> None:
        """Take up a room that comes from storage, with every seat offline. Its match waits for the first."""
        self._play.sleep(now_ms)
        self._seating.wake(now_ms)
        self._sleeping_bots = list(self.state.seats.house_bots)
        self._record([], now_ms)

    def take_output(self) -> tuple[list[Fact], list[Delivery]]:
        facts, self._facts = self._facts, []
        return facts, self._outbox.take()

    def take_events_without_facts(self) -> list[Delivery]:
        """Take the events so far, unless facts or the room's end must be stored before they are sent."""
        return [] if self._facts or self.over else self._outbox.take()

    def _record(self, facts: list[Fact], now_ms: int) -> None:
        """Keep the facts of a change, and do what follows from it."""
        state = self.state
        self._facts += facts
        for fact in facts:
            if isinstance(fact, MatchEnded):
                players = [state.seats.with_id(placing.seat.id) for placing in fact.placings]
                self._seating.start_expiries([seat for seat in players if seat], now_ms)
                if self._standing:
                    self._facts += self._hosting.apply_standing_config(self._standing, now_ms)
                if state.members.owners:  # one may have come during the match
                    self._facts += self._hosting.befriend(now_ms)
        if state.members.trim(state.rules.most_absent):
            state.totals.changed()
        if changed := state.members.take_changed():
            self._facts.append(MembersChanged(changed))
        if not state.members.has_keys:
            state.last_used = state.last_person = None
        elif not self.over:
            self.check_date(now_ms)
        if self.over:
            return
        if state.closed and not (state.seats.first_in_line or state.members.owners):
            self._facts += self._hosting.reopen()
        self._automatic.update(now_ms)
        self._rare_deadline_ms = self._automatic.stop_ms
        if state.members.has_keys:
            self._facts += self._evening.update(now_ms)
            deadlines = (self._automatic.stop_ms, self._evening.deadline_ms)
            self._rare_deadline_ms = min([each for each in deadlines if each is not None], default=None)

    # Time

    @property
    def deadline_ms(self) -> int | None:
        soonest = self._play.deadline_ms
        for deadline in (
            self._outbox.batch_due_ms,
            self._outbox.undecided_due_ms,
            self._absences.deadline_ms,
            self._rare_deadline_ms,
        ):
            if deadline is not None and (soonest is None or deadline < soonest):
                soonest = deadline
        return soonest

    def advance(self, now_ms: int) -> None:
        """Carry out what is due. A request that arrives exactly on a deadline is too late."""
        if _is_due(self._rare_deadline_ms, now_ms):
            self._record([], now_ms)
            if self.over:
                return
        absence_is_due = _is_due(self._absences.deadline_ms, now_ms)
        if absence_is_due and _is_due(self._absences.abandon_ms, now_ms):
            self.over = True
            self.stop_match(now_ms, "empty")
            if self._evening.has_stray_totals:
                self._record(self._evening.end("evening", now_ms), now_ms)
            return
        while absence_is_due and (seat := self._absences.overdue_blink(now_ms)):
            self._record(self._seating.disconnect(seat, now_ms), now_ms)
        if _is_due(self._play.deadline_ms, now_ms):
            self._record(self._play.meet_deadline(now_ms), now_ms)
        if _is_due(self._automatic.stop_ms, now_ms):
            self.stop_match(now_ms, "drain" if self.state.draining else "newcomer")
        while absence_is_due and (seat := self._absences.overdue_expiry(now_ms)):
            self.expire(seat, now_ms)
        if _is_due(self._outbox.batch_due_ms, now_ms):
            self._outbox.flush()
        if _is_due(self._outbox.undecided_due_ms, now_ms):
            self._outbox.flush_undecided()

    def check_date(self, now_ms: int) -> None:
        """End the evening if its time is up. Call this before a join, as the machine may have slept."""
        if span := self._evening.take_overdue():
            seats = self.state.seats
            if seats.remote_count == 0:
                self.over = seats.has_guests or span == "season" or not self.state.members.owners
                self.stop_match(now_ms, "empty")
            self._record(self._evening.end(span, now_ms), now_ms)

    # Coming and going

    def join(
        self, join: requests.Join, token: str, address: str | None, now_ms: int, *, owns: bool = False
    ) -> Seat:
        """`owns` makes a member an owner: they have created the room, or given the host key."""
        seats = self.state.seats
        seat, how = self._seating.seat_guest(join, token, address)
        if join.key is not None:
            member = self.state.members.of(seat)
            if owns and not member.owner:
                seats.appoint(None)
                self._seating.set_owner(member, True, now_ms, joining=seat)
                self._facts.append(OwnerArrived(Who.of(seat)))
            if member.owner or (how == "joined" and seat is seats.first_in_line):
                self._facts += self._hosting.befriend(now_ms)
            self._evening.begin()
        self._connect(seat, how, token, address, now_ms)
        return seat

    def resume(self, join: requests.Join, token: str, address: str | None, now_ms: int) -> Seat:
        seat = self._seating.reclaim(join, token)
        self._connect(seat, "resumed", token, address, now_ms)
        return seat

    def disconnect(self, seat: Seat, now_ms: int) -> None:
        if seat.grace:
            self._absences.start_blink(seat, now_ms)
        else:
            self._record(self._seating.disconnect(seat, now_ms), now_ms)

    def can_expire(self, seat: Seat) -> bool:
        return self._absences.is_expiring(seat)

    def expire(self, seat: Seat, now_ms: int) -> None:
        """Free an offline seat, even before its time."""
        if self.can_expire(seat):
            self._record(self._seating.free(seat, "expired", now_ms), now_ms)

    def _connect(self, seat: Seat, how: SeatChange, token: str, address: str | None, now_ms: int) -> None:
        self._record(self._seating.connect(seat, how, token, address, now_ms), now_ms)
        if self._drain_notice:
            self._outbox.to_seat(seat, self._drain_notice)
        while self._sleeping_bots:
            bot = self._sleeping_bots.pop()
            if not bot.departed:
                self._record(self._seating.connect(bot, "resumed", "", None, now_ms), now_ms)
        self._outbox.to_seat(seat, events.Ready())

    # Requests

    def handle(self, seat: Seat, request: requests.SeatRequest, now_ms: int) -> None:
        """Carry out a request. One for the odds or a review is only checked, as it is too slow to answer."""
        match request:
            case requests.Pick():
                self._facts += self._play.pick(seat, request, now_ms)
            case requests.Ping():
                self._outbox.flush_for(seat)
                self._outbox.to_seat(seat, events.Pong(request.id))
            case requests.ListPlayers():
                self._outbox.to_seat(seat, visibility.page(self.state, seat, request))
            case requests.ListTotals():
                self._outbox.to_seat(seat, visibility.totals(self.state, request))
            case requests.GetOdds():
                self.state.require_match()
                if not self.state.setup.settings.odds:
                    raise Refusal("no_odds", "The host does not allow the odds in this room.")
            case requests.GetReview():
                self.state.require_lobby()
            case requests.Back():
                self._record(self._play.set_idle(seat, False, now_ms), now_ms)
            case requests.Rename(player=int(player)):
                require_host(self.state, seat)
                self._record(self._moderation.rename(seat, player, request.name, now_ms), now_ms)
            case requests.Rename():
                self._record(self._seating.rename(seat, request.name, now_ms), now_ms)
            case requests.Leave():
                self._record(self._seating.leave(seat, now_ms), now_ms)
            case _:
                self._record(self._hosting.handle(seat, request, now_ms), now_ms)

    # The operator's commands

    def set_standing_config(self, config: StandingRoomConfig, now_ms: int) -> None:
        self._standing = config
        self._record(self._hosting.apply_standing_config(config, now_ms), now_ms)

    def appoint(self, seat_id: int, now_ms: int) -> None:
        self._record(self._moderation.appoint(None, self._seating.find(seat_id), now_ms), now_ms)

    def kick(self, seat_id: int, bye: events.Bye, now_ms: int) -> None:
        """An owner who is kicked owns no more, unless that would leave the room without an owner."""
        seat, banned = self._seating.find(seat_id), bye.code == "banned"
        if seat.is_owner and len(self.state.members.owners) > 1:
            self._seating.set_owner(self.state.members.of(seat), False, now_ms)
        self._outbox.to_all(events.Kicked(seat.id, seat.name, None, banned))
        self._record(self._seating.kick(seat, None, bye, now_ms, banned=banned), now_ms)

    def unlock(self, now_ms: int, *, keep_password: bool = False) -> None:
        """Open the room to newcomers, and remove its password."""
        request = requests.SetAccess(closed=False, password=None if keep_password else "")
        self._record(self._hosting.set_access(request, None), now_ms)

    def lift_ban(self, group: str, now_ms: int) -> None:
        """Lift one of the host's bans. `group` is one of `state.banned`."""
        self._record(self._hosting.lift_ban(group), now_ms)

    def forget_members(self, now_ms: int, member_ids: list[int]) -> None:
        self.state.forget_members(member_ids)
        self._record([], now_ms)

    def say(self, notice: events.Notice) -> None:
        self._outbox.to_all(notice)

    def set_draining(self, draining: bool, notice: events.Notice, now_ms: int) -> None:
        """While it drains the room starts no match, and gives the notice to everyone who comes."""
        self.state.draining = draining
        self._drain_notice = notice if draining else None
        self.say(notice)
        self._record(self._play.end_pause(None, now_ms) if draining and self.state.match else [], now_ms)

    def stop_match(self, now_ms: int, cause: StopCause = "interrupted") -> None:
        if self.state.match:
            self._record(self._play.stop(None, now_ms, cause), now_ms)

    def close(self, message: str, now_ms: int) -> None:
        self.over = self.closed_for_good = True
        self.stop_match(now_ms, "closed")
        self._outbox.to_all(events.Bye("closed", message))


def _is_due(deadline_ms: int | None, now_ms: int) -> bool:
    return deadline_ms is not None and deadline_ms <= now_ms
