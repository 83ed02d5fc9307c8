"""Runs one `Room` on a clock: what is due, then the input, then what came of it."""

from collections.abc import Callable
from functools import partial
from random import Random, SystemRandom
from typing import Protocol, TypeVar

from minepot.bots.odds import RoomOdds
from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal

from ..counts import Counts, log_fault
from ..credentials import new_token
from ..room.facts import Fact
from ..room.hosting import HouseRules
from ..room.room import Room
from ..room.seats import Seat
from ..room.state import RoomState
from .alarm import Alarm
from .house_bots import HouseBot
from .occupant import Budget, Occupant
from .occupants import Occupants
from .odds_desk import OddsDesk
from .review_desk import ReviewDesk

Outcome = TypeVar("Outcome")


class Registry(Protocol):
    """The open rooms, as one of them sees them."""

    counts: Counts

    def record(self, state: RoomState, facts: list[Fact]) -> None:
        """Store the facts, and then publish them."""

    def room_closed(self, state: RoomState) -> None: ...


class LiveRoom:
    """A fault closes this room only. An input that finds the room closed does nothing, and returns None."""

    def __init__(
        self, state: RoomState, budget: Budget, registry: Registry, rules: HouseRules, seed: int | None
    ) -> None:
        self.state = state
        self.closed = False
        self._budget = budget
        self._registry = registry
        self._seed = seed
        # Unseeded boards come from the system: a generator's state can be inferred from the boards it dealt.
        self._room = Room(state, SystemRandom() if seed is None else self._rng("boards"), rules)
        self._occupants = Occupants(budget, self._make_bot)
        self._odds = RoomOdds(budget)
        self._odds_desk = OddsDesk(state, self._odds, self._occupants)
        self._review_desk = ReviewDesk(budget, self._occupants)
        self._deadline_ms: int | None = None
        self._alarm = Alarm(budget, self._wake)

    def join(self, occupant: Occupant, join: requests.Join, address: str | None) -> Seat | None:
        """Take a new seat or, with a token, an old one."""

        def step(room: Room, now_ms: int) -> Seat:
            if join.token is None:
                seat = room.join(join, new_token(), address, now_ms)
            else:
                seat = room.resume(join.token, address, now_ms)
            self._occupants.attach(seat, occupant)
            return seat

        return self.run(step)

    def disconnect(self, seat: Seat) -> None:
        self._occupants.detach(seat)
        self.run(lambda room, now_ms: room.disconnect(seat, now_ms))

    def handle(self, seat: Seat, request: requests.SeatRequest) -> None:
        def step(room: Room, now_ms: int) -> None:
            if not seat.connected:  # what was due has unseated this bot
                return
            room.handle(seat, request, now_ms)
            if isinstance(request, requests.Pick):
                self._registry.counts.count_pick()
            elif isinstance(request, requests.GetOdds):
                self._odds_desk.ask(seat)
            elif isinstance(request, requests.GetReview):
                self._review_desk.ask(seat, request)

        self.run(step)

    def occupant_of(self, seat: Seat) -> Occupant | None:
        return self._occupants.on(seat)

    def can_expire(self, seat: Seat) -> bool:
        return self._room.can_expire(seat)

    def expire(self, seat: Seat) -> None:
        self.run(lambda room, now_ms: room.expire(seat, now_ms))

    def advance(self) -> None:
        """Carry out what is due. The room may close."""
        self.run(lambda room, now_ms: None)

    def halt(self, bye: events.Bye) -> None:
        """Stop as things stand: the room is not told that its players have gone."""
        self.closed = True
        self._alarm.cancel()
        self._review_desk.close()
        self._occupants.dismiss_all(bye)

    def run(self, step: Callable[[Room, int], Outcome]) -> Outcome | None:
        """Give the room an input, at the present time in milliseconds."""
        now_ms = round(self._budget.seconds() * 1000)
        try:
            if self._deadline_ms is not None and self._deadline_ms <= now_ms and not self.closed:
                self._budget.spend(partial(self._settle, now_ms))
            if self.closed:
                return None
            outcome = step(self._room, now_ms)
            self._settle(now_ms)
        except Refusal:
            raise
        except Exception:
            # Its state can no longer be trusted. Its players resume, are told `bad_token`, and join afresh.
            log_fault(f"{self.state.name}: closed by a fault in the server")
            self._registry.counts.count_fault()
            self._close("This room was closed by a fault in the server.")
            return None
        return outcome

    def _settle(self, now_ms: int) -> None:
        room = self._room
        while (deadline_ms := room.deadline_ms) is not None and deadline_ms <= now_ms and not room.over:
            room.advance(now_ms)
        facts, deliveries = room.take_output()
        if facts:  # first, so that no fact is shown before it is stored
            self._registry.record(self.state, facts)
            self._review_desk.note(facts)
        self._occupants.deliver(deliveries)
        if room.over:
            self._close("This room has closed.")
            return
        self._occupants.flush()
        self._deadline_ms = deadline_ms
        self._alarm.ring_by(deadline_ms)

    def _wake(self) -> None:
        """Nothing may be due, since the deadline may have moved."""
        self._deadline_ms = None  # this is the room's own time already, so `run` need not charge it
        self.advance()

    def _close(self, message: str) -> None:
        if not self.closed:
            self.halt(events.Bye("shutdown", message))
            self._registry.room_closed(self.state)

    def _make_bot(self, seat: Seat) -> HouseBot:
        assert seat.strategy
        rng = self._rng(f"bot {seat.id}")
        return HouseBot(seat.strategy, self._budget, rng, self._odds, partial(self.handle, seat))

    def _rng(self, purpose: str) -> Random:
        return Random(None if self._seed is None else f"{self._seed}/{self.state.name}/{purpose}")
