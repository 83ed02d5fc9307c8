"""A clock that moves only when told to."""

import heapq
from collections.abc import Callable
from itertools import count

from minepot.runtime.pending import PendingAction

_TICKS_PER_SECOND = 1_000_000  # whole microseconds, so that 0.1 s and 0.2 s make exactly 0.3 s


class VirtualClock:
    """Stands in for the reactor's timers.

    Twisted's own `Clock` jumps to the end of an advance before it fires anything, and sorts all timers for
    each new one. Here each timer fires at its own time, so one that sets another behaves as in real life.
    """

    def __init__(self) -> None:
        self._now = 0
        self._calls: list[tuple[int, int, PendingAction]] = []
        self._order = count()

    def seconds(self) -> float:
        return self._now / _TICKS_PER_SECOND

    def callLater(self, delay_s: float, action: Callable[[], object]) -> PendingAction:
        call = PendingAction(action)
        heapq.heappush(self._calls, (self._now + round(delay_s * _TICKS_PER_SECOND), next(self._order), call))
        return call

    def advance(self, seconds: float = 0) -> None:
        """Fire all that is due up to and including the end. With no time given, only what is due now."""
        end = self._now + round(seconds * _TICKS_PER_SECOND)
        while self._calls and self._calls[0][0] <= max(end, self._now):
            due, _, call = heapq.heappop(self._calls)
            self._now = max(self._now, due)
            call.fire()
        self._now = max(self._now, end)

    def advance_to_next_timer(self, at_most_s: float) -> None:
        while self._calls and not self._calls[0][2].active():
            heapq.heappop(self._calls)
        wait_s = (self._calls[0][0] - self._now) / _TICKS_PER_SECOND if self._calls else at_most_s
        self.advance(max(min(wait_s, at_most_s), 0))

    def stall(self, seconds: float) -> None:
        """Let time pass with nothing fired, as in a process that is busy or paused."""
        self._now += round(seconds * _TICKS_PER_SECOND)

    def pending(self) -> list[Callable[[], object]]:
        return [call.action for _, _, call in self._calls if call.action]
