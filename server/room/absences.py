"""The clocks of the seats that have lost their connection, and of a room that nobody is in.

An ordinary seat goes offline at once, and expires a minute later. A seat with grace is meant for a phone,
whose connection comes and goes. It first blinks: for a few seconds the room treats it as connected. Then it
goes offline, and expires only after five minutes. A player's seat does not expire during their match.

A room is abandoned a minute after its last connection, but not while it keeps a seat with grace.
"""

from collections import OrderedDict
from collections.abc import Iterable

from .seats import Seat

BLINK_MS = 5_000
OFFLINE_SEAT_MS = 60_000
OFFLINE_GRACE_SEAT_MS = 300_000
EMPTY_ROOM_MS = 60_000

_Queue = OrderedDict[Seat, int]  # of deadlines; all in one queue wait alike, so the soonest is first


class Absences:
    def __init__(self) -> None:
        self.deadline_ms: int | None = None  # the soonest of all
        self.abandon_ms: int | None = None
        self._offline_since_ms: dict[Seat, int] = {}
        self._blinks: _Queue = OrderedDict()
        self._expiries: _Queue = OrderedDict()
        self._grace_expiries: _Queue = OrderedDict()

    def start_blink(self, seat: Seat, now_ms: int) -> None:
        self._blinks[seat] = now_ms + BLINK_MS
        self._find_deadline()

    def note_offline(self, seat: Seat, now_ms: int) -> None:
        self.forget(seat)
        if not seat.in_server:
            self._offline_since_ms[seat] = now_ms

    def start_expiry(self, seat: Seat, now_ms: int) -> None:
        if seat.grace:
            self._grace_expiries[seat] = now_ms + OFFLINE_GRACE_SEAT_MS
        else:
            self._expiries[seat] = now_ms + OFFLINE_SEAT_MS
        self._find_deadline()

    def forget(self, seat: Seat) -> None:
        """The seat is back, or gone for good."""
        for clocks in (self._offline_since_ms, self._blinks, self._expiries, self._grace_expiries):
            clocks.pop(seat, None)
        self._find_deadline()

    def note_empty(self, now_ms: int) -> None:
        kept = [since + OFFLINE_GRACE_SEAT_MS for seat, since in self._offline_since_ms.items() if seat.grace]
        self.abandon_ms = max([now_ms + EMPTY_ROOM_MS, *kept])
        self._find_deadline()

    def note_occupied(self) -> None:
        self.abandon_ms = None
        self._find_deadline()

    def is_blinking(self, seat: Seat) -> bool:
        return seat in self._blinks

    def is_expiring(self, seat: Seat) -> bool:
        return seat in self._expiries or seat in self._grace_expiries

    def last_disconnection_ms(self, seats: Iterable[Seat]) -> int | None:
        """Find when the last of these seats that might still resume went offline."""
        return max([self._offline_since_ms[s] for s in seats if s in self._offline_since_ms], default=None)

    def overdue_blink(self, now_ms: int) -> Seat | None:
        return _overdue(self._blinks, now_ms)

    def overdue_expiry(self, now_ms: int) -> Seat | None:
        return _overdue(self._expiries, now_ms) or _overdue(self._grace_expiries, now_ms)

    def _find_deadline(self) -> None:
        queues = self._blinks, self._expiries, self._grace_expiries
        deadlines = [next(iter(queue.values())) for queue in queues if queue]
        self.deadline_ms = min(
            deadlines + ([] if self.abandon_ms is None else [self.abandon_ms]), default=None
        )


def _overdue(queue: _Queue, now_ms: int) -> Seat | None:
    seat = next(iter(queue), None)
    return seat if seat and queue[seat] <= now_ms else None
