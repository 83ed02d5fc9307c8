"""Who is on each seat of one room, and the carrying of its events to them.

While the room's facts are on their way to the disk, all that it sends is held back, in order. Who will get an
event is settled when it is sent, not when it is let go.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from attrs import evolve

from minepot.protocol import events
from minepot.protocol.codec import encode, encode_standings_head, encode_standings_tail
from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..room.batches import Delivery
from ..room.seats import Seat
from .needs import Occupant

WRITES_PER_TURN = 128  # a bigger fan-out goes on in later turns of the reactor, between other rooms' work


class Occupants:
    def __init__(self, clock: Clock, make_bot: Callable[[Seat], Occupant]) -> None:
        self._make_bot = make_bot
        self._by_seat: dict[Seat, Occupant] = {}
        self._unflushed: dict[Occupant, None] = {}
        self._flush_timer = Timer(clock)
        self._held: deque[list[Callable[[], None]]] = deque()  # what waits for each of the room's writes

    def hold(self) -> None:
        """Whatever is sent from now on waits for one more `release`."""
        self._held.append([])

    def release(self) -> None:
        if self._held:
            try:
                for send in self._held[0]:  # still held, so that whatever these set off goes behind them
                    send()
            finally:
                self._held.popleft()
            self.flush()

    def reply(self, occupant: Occupant, line: bytes) -> None:
        """Pass on a line that is not the room's own, behind the events that came before it."""
        if self._held:
            self._held[-1].append(partial(self._write, (occupant,), None, line, b""))
        else:
            occupant.deliver(None, line)

    def after_held(self, action: Callable[[], None]) -> None:
        if self._held:
            self._held[-1].append(action)
        else:
            action()

    def on(self, seat: Seat) -> Occupant | None:
        return self._by_seat.get(seat)

    def attach(self, seat: Seat, occupant: Occupant) -> None:
        self._dismiss(seat, events.Bye("replaced", "Your seat was resumed on another connection."))
        self._by_seat[seat] = occupant

    def detach(self, seat: Seat) -> None:
        del self._by_seat[seat]

    def dismiss_all(self, bye: events.Bye) -> None:
        """Each `bye` flushes what came before it."""
        self._flush_timer.cancel()
        self._unflushed.clear()
        for seat in list(self._by_seat):
            self._dismiss(seat, bye)

    def deliver(self, deliveries: list[Delivery]) -> None:
        for event, seats, yous in deliveries:
            if isinstance(event, events.Bye):
                for seat in seats:
                    self._dismiss(seat, event)
            elif isinstance(event, events.Standings) and yous is not None:
                head = encode_standings_head(event)
                for seat, you in yous.items():
                    self.send(evolve(event, you=you), (seat,), head, encode_standings_tail(you))
            else:
                if isinstance(event, events.Welcome):
                    self._start_bots(seats)
                self.send(event, seats, encode(event))

    def send(self, event: events.Event | None, seats: Iterable[Seat], line: bytes, tail: bytes = b"") -> None:
        occupants = map(self._by_seat.get, seats)
        if self._held:
            self._held[-1].append(partial(self._write, list(occupants), event, line, tail))
        else:
            self._write(occupants, event, line, tail)

    def _write(
        self, occupants: Iterable[Occupant | None], event: events.Event | None, line: bytes, tail: bytes
    ) -> None:
        for occupant in occupants:
            if occupant:
                occupant.deliver(event, line, tail)
                self._unflushed[occupant] = None

    def flush(self) -> None:
        if len(self._unflushed) <= WRITES_PER_TURN:
            waiting, self._unflushed = self._unflushed, {}
            for occupant in waiting:
                occupant.flush()
        elif not self._flush_timer.active:
            self._flush_some()

    def _flush_some(self) -> None:
        for occupant in list(islice(self._unflushed, WRITES_PER_TURN)):
            del self._unflushed[occupant]
            occupant.flush()
        if self._unflushed:
            self._flush_timer.set(0, self._flush_some)

    def _start_bots(self, seats: Iterable[Seat]) -> None:
        for seat in seats:
            if seat.in_server:
                self._by_seat[seat] = self._make_bot(seat)

    def _dismiss(self, seat: Seat, bye: events.Bye) -> None:
        if occupant := self._by_seat.pop(seat, None):
            self.after_held(partial(occupant.dismiss, bye))
