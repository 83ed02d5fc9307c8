"""The game's clock on a real machine. It skips a stall, such as a laptop's sleep or a paused VM."""

import heapq
import logging
from collections.abc import Callable
from itertools import count
from math import inf

from minepot.runtime.clock import Clock
from minepot.runtime.pending import PendingAction
from minepot.runtime.timer import Timer

from .counts import log_fault

HEARTBEAT_S = 0.5
STALL_S = 2

_FEWEST_TO_SWEEP = 1_000

log = logging.getLogger(__name__)


class SteadyClock:
    """A heartbeat reads it, so a long gap between readings is a stall. Call `stop` at the end.

    It keeps its own timers behind one of the reactor's, so that a stall delays them all alike.
    """

    def __init__(self, clock: Clock) -> None:
        self._real_seconds = clock.seconds
        self._read_at = clock.seconds()
        self._skipped_s = 0.0
        self._calls: list[tuple[float, int, PendingAction]] = []  # a heap
        self._order = count()
        self._sweep_at = _FEWEST_TO_SWEEP
        self._timer = Timer(clock)
        self._wakes_at = inf
        self._fire_due()

    def seconds(self) -> float:
        before = self._read_at
        self._read_at = now = self._real_seconds()
        if now - before > STALL_S:
            self._skipped_s += now - before
            log.warning("the server stood still for %.1f s, and its clocks skip that", now - before)
        return now - self._skipped_s

    def callLater(self, delay_s: float, action: Callable[[], object]) -> PendingAction:
        call, due = PendingAction(action), self.seconds() + delay_s
        heapq.heappush(self._calls, (due, next(self._order), call))
        if due < self._wakes_at:
            self._wakes_at = due
            self._timer.set(delay_s, self._fire_due)
        return call

    def stop(self) -> None:
        self._timer.cancel()
        self._calls.clear()
        self._wakes_at = -inf

    def _fire_due(self) -> None:
        """What these calls set waits for the next turn of the reactor, so that sockets are read between."""
        calls, now, due = self._calls, self.seconds(), []
        self._wakes_at = now  # nothing is sooner, so the reactor's timer is set only once, below
        while calls and calls[0][0] <= now:
            due.append(heapq.heappop(calls)[-1])
        for call in due:
            try:
                call.fire()
            except Exception:
                log_fault("a fault in a timer")
        if len(calls) > self._sweep_at:
            self._sweep()
        if self._wakes_at > -inf:
            self._wakes_at = min(calls[0][0] if calls else inf, now + HEARTBEAT_S)
            self._timer.set(self._wakes_at - self.seconds(), self._fire_due)

    def _sweep(self) -> None:
        """Cancelled calls may be due a day from now."""
        self._calls[:] = [entry for entry in self._calls if entry[-1].active()]
        heapq.heapify(self._calls)
        self._sweep_at = max(2 * len(self._calls), _FEWEST_TO_SWEEP)
