"""Runs one `Room` on a clock.

A `Room` only computes: it has no timer and writes to nobody. Every input to it, whether a request, a lost
connection, the operator's command or a timer, goes through `LiveRoom.run`, in three steps:

1. Whatever was already due is carried out, so that a late timer cannot let a late pick count.
2. The input is given to the room, with the time.
3. The room is settled. What the input made due is carried out, and the alarm is set for the next deadline.
   The facts go to the store, and the events are held back until it has them on the disk, so that a crash
   loses nothing that a player was shown. The room goes on taking input meanwhile.

Odds and reviews are too slow for this thread. The room only checks such a request. `OddsRequests` or
`ReviewRequests` then gives a worker the job, and answers when it is done.

A live room is open or closed, and never opens again. An input that finds it closed does nothing, and returns
None. A `Refusal` changes nothing, so there is nothing to settle. Any other exception closes the room, as its
state can no longer be trusted. Other rooms go on.
"""

from collections.abc import Callable
from functools import partial
from random import Random, SystemRandom
from typing import Protocol, TypeVar

from minepot.bots.odds import RoomOdds
from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal

from ..counts import Counts, log_fault
from ..credentials import new_token
from ..room.batches import Delivery
from ..room.evening import Calendar
from ..room.facts import Fact
from ..room.room import Room
from ..room.seats import Seat
from ..room.state import RoomState
from .alarm import Alarm
from .house_bots import HouseBot
from .needs import Occupant, Sponsor
from .occupants import Occupants
from .odds_requests import OddsRequests
from .review_requests import ReviewRequests

Outcome = TypeVar("Outcome")


class Registry(Protocol):
    """The open rooms, as one of them sees them."""

    counts: Counts
    calendar: Calendar

    def record(self, state: RoomState, facts: list[Fact], stored: Callable[[], None]) -> bool:
        """Store and publish the facts. True means that their events must wait until `stored` is called."""
        ...

    def room_closed(self, state: RoomState, stored: Callable[[], None], *, for_good: bool) -> bool:
        """The result is as for `record`."""
        ...


class LiveRoom:
    def __init__(self, state: RoomState, sponsor: Sponsor, registry: Registry, seed: int | None) -> None:
        self.state = state
        self.closed = False
        self._sponsor = sponsor
        self._registry = registry
        self._seed = seed
        # Unseeded boards come from the system: a generator's state can be inferred from the boards it dealt.
        self._room = Room(state, SystemRandom() if seed is None else self._rng("boards"), registry.calendar)
        self.occupants = Occupants(sponsor, self._make_bot)
        self._odds = RoomOdds(sponsor)
        self._odds_requests = OddsRequests(state, self._odds, self.occupants)
        self._review_requests = ReviewRequests(sponsor, self.occupants)
        if state.stored_match is not None:
            self._review_requests.keep(state.stored_match)
            state.stored_match = None
        self._deadline_ms: int | None = None
        self._alarm = Alarm(sponsor, self._wake)

    def join(
        self, occupant: Occupant, join: requests.Join, address: str | None, *, owns: bool = False
    ) -> Seat | None:
        """Take a new seat or, with a token, an old one."""

        def step(room: Room, now_ms: int) -> Seat:
            if join.token is None:
                seat = room.join(join, new_token(), address, now_ms, owns=owns)
            else:
                # A key moves the seat for good, so that whoever had the token cannot take it back.
                token = join.token if join.key is None else new_token()
                seat = room.resume(join, token, address, now_ms)
            self.occupants.attach(seat, occupant)
            return seat

        return self.run(step)

    def disconnect(self, seat: Seat) -> None:
        self.occupants.detach(seat)
        self.run(lambda room, now_ms: room.disconnect(seat, now_ms))

    def handle(self, seat: Seat, request: requests.SeatRequest) -> None:
        def step(room: Room, now_ms: int) -> None:
            if not seat.connected:  # what was due has unseated a bot; a session would have been dismissed
                return
            room.handle(seat, request, now_ms)
            if isinstance(request, requests.Pick):
                self._registry.counts.picks += 1
            elif isinstance(request, requests.GetOdds):
                self._odds_requests.ask(seat)
            elif isinstance(request, requests.GetReview):
                self._review_requests.ask(seat, request)

        self.run(step)

    def can_expire(self, seat: Seat) -> bool:
        return self._room.can_expire(seat)

    def expire(self, seat: Seat) -> None:
        self.run(lambda room, now_ms: room.expire(seat, now_ms))

    def advance(self) -> None:
        """Carry out what is due. The room may close."""
        self.run(Room.check_date)

    def halt(self, bye: events.Bye) -> None:
        """Stop as things stand: the room is not told that its players have gone."""
        self.closed = True
        self._alarm.cancel()
        self._review_requests.close()
        self.occupants.dismiss_all(bye)

    def run(self, step: Callable[[Room, int], Outcome]) -> Outcome | None:
        """Give the room an input, at the present time in milliseconds."""
        now_ms = round(self._sponsor.seconds() * 1000)
        try:
            if self._deadline_ms is not None and self._deadline_ms <= now_ms and not self.closed:
                self._sponsor.spend(partial(self._settle, now_ms))
            if self.closed:
                return None
            outcome = step(self._room, now_ms)
            self._settle(now_ms)
        except Refusal:
            raise
        except Exception:
            self._close_for_a_fault()
            return None
        return outcome

    def _settle(self, now_ms: int) -> None:
        room = self._room
        # So that a round's last pick is confirmed at once, and not behind the reveal that it sets off.
        self.occupants.deliver(room.take_events_without_facts())
        while (deadline_ms := room.deadline_ms) is not None and deadline_ms <= now_ms and not room.over:
            room.advance(now_ms)
        facts, deliveries = room.take_output()
        if facts:
            if self._registry.record(self.state, facts, self._release):
                self.occupants.hold()
            self._review_requests.note(facts)
        if room.over:
            self._close("This room has closed.", deliveries)
            return
        self.occupants.deliver(deliveries)
        self.occupants.flush()
        self._deadline_ms = deadline_ms
        self._alarm.ring_by(deadline_ms)

    def _release(self) -> None:
        try:
            self.occupants.release()
        except Exception:
            self._close_for_a_fault()

    def _wake(self) -> None:
        """Nothing may be due, since the deadline may have moved."""
        self._deadline_ms = None  # the clock charges this timer to the sponsor, so `run` need not
        self.run(lambda room, now_ms: None)

    def _close_for_a_fault(self) -> None:
        """Its players resume, are told `bad_token`, and join afresh."""
        log_fault(f"{self.state.name}: closed by a fault in the server")
        self._registry.counts.faults += 1
        self._close("This room was closed by a fault in the server.", [])

    def _close(self, message: str, deliveries: list[Delivery]) -> None:
        if self.closed:
            return
        self.closed = True
        try:
            must_wait = self._registry.room_closed(
                self.state, self._release, for_good=self._room.closed_for_good
            )
            if must_wait and self._room.over:  # a fault shows nothing new
                self.occupants.hold()
            self.occupants.deliver(deliveries)
        finally:
            self.halt(events.Bye("shutdown", message))

    def _make_bot(self, seat: Seat) -> HouseBot:
        assert seat.strategy
        rng = self._rng(f"bot {seat.id}")
        return HouseBot(seat.strategy, self._sponsor, rng, self._odds, partial(self.handle, seat))

    def _rng(self, purpose: str) -> Random:
        return Random(None if self._seed is None else f"{self._seed}/{self.state.name}/{purpose}")
