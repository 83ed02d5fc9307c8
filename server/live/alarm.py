"""Wakes a room no later than its next deadline."""

from collections.abc import Callable

from minepot.runtime.clock import Clock, DelayedCall

_MOST_TIMERS = 4


class Alarm:
    """A room's deadline moves with every pick, and a needless wake-up costs less than moving a timer.

    So a timer is added only for a deadline sooner than all that are set, and the later ones stay.
    """

    __slots__ = ("_clock", "_set", "_wake")

    def __init__(self, clock: Clock, wake: Callable[[], object]) -> None:
        self._clock = clock
        self._wake = wake
        self._set: list[tuple[int, DelayedCall]] = []  # soonest last

    def ring_by(self, deadline_ms: int | None) -> None:
        if deadline_ms is None:
            self.cancel()
        elif not self._set or deadline_ms < self._set[-1][0]:
            if len(self._set) >= _MOST_TIMERS:
                self.cancel()
            delay_s = max(deadline_ms / 1000 - self._clock.seconds(), 0)
            self._set.append((deadline_ms, self._clock.callLater(delay_s, self._ring)))

    def cancel(self) -> None:
        for _, call in self._set:
            if call.active():
                call.cancel()
        self._set.clear()

    def _ring(self) -> None:
        self._set = [(due_ms, call) for due_ms, call in self._set if call.active()]
        self._wake()
