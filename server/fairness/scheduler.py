"""Decides whose work the server does next: whoever has had the least of its time lately goes first.

The server has one thread, so one client's flood of cheap requests, or a few dear ones, would delay everybody.
Counting requests cannot prevent that, because they differ a thousandfold in cost. So a stopwatch times each
piece of work, and adds the time to a `Usage`, which fades over a few seconds. Each address has one.

An address is in one of two states. It is light, and its work is done at once, until its usage is over
`LIGHT_S`. Then it is waiting: its work goes into a queue of its own, in order. On each turn of the reactor
the lightest waiting address gets `SLICE_S` for its queue, and then sockets are read again. Once its queue is
empty it stops waiting.

So a light address waits for one slice at most, and a server with time to spare holds nobody back for long.
Work cannot be interrupted, so the callers keep each piece small.
"""

import heapq
from collections import deque
from collections.abc import Callable
from itertools import count
from math import exp, log

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..counts import log_fault

Work = Callable[[], object]

MEMORY_S = 2.0  # what was used this long ago counts for about a third
LIGHT_S = 0.010  # a steady half percent of a core, or a burst of this length
SLICE_S = 0.002


class Usage:
    """This is how much time one address has had lately."""

    __slots__ = ("_seconds", "_when")

    def __init__(self) -> None:
        self._seconds = 0.0
        self._when = 0.0

    def recent_s(self, now: float) -> float:
        return self._seconds * exp((self._when - now) / MEMORY_S)

    def add(self, seconds: float, now: float) -> None:
        self._seconds, self._when = self.recent_s(now) + seconds, now

    def rank(self) -> float:
        """Lower is lighter. All usage fades alike, so ranks taken at different times can be compared."""
        return log(self._seconds) + self._when / MEMORY_S


class FairScheduler:
    """`stopwatch` times the work. On a virtual clock it stands still, so nothing waits and runs repeat."""

    def __init__(self, clock: Clock, stopwatch: Callable[[], float]) -> None:
        self._clock = clock
        self._stopwatch = stopwatch
        self._queues: dict[Usage, deque[Work]] = {}
        self._lightest_first: list[tuple[float, int, Usage]] = []
        self._order = count()
        self._timer = Timer(clock)
        self._charged_s = 0.0  # in all, so that work inside other work is charged once

    @property
    def waiting_count(self) -> int:
        """This many addresses have work waiting."""
        return len(self._queues)

    def has_waiting(self, usage: Usage) -> bool:
        return usage in self._queues

    def take(self, usage: Usage, work: Work, *, for_others: bool) -> None:
        """Do the work now, or in that address's turn.

        Work `for_others` is in a room where other addresses play, so it jumps the queue. It goes second and
        not first, so that the rest of the queue is not always passed over.
        """
        if usage in self._queues:
            queue = self._queues[usage]
            queue.insert(1 if for_others else len(queue), work)
        elif usage.recent_s(self._clock.seconds()) < LIGHT_S:
            self.spend(usage, work)
        else:
            self._queues[usage] = deque([work])
            self._line_up(usage)

    def spend(self, usage: Usage, work: Work) -> None:
        """Do the work now."""
        began, charged_before = self._stopwatch(), self._charged_s
        try:
            work()
        finally:
            own_s = self._stopwatch() - began - (self._charged_s - charged_before)
            self._charged_s += own_s
            usage.add(max(own_s, 0), self._clock.seconds())

    def stop(self) -> None:
        self._timer.cancel()

    def _line_up(self, usage: Usage) -> None:
        heapq.heappush(self._lightest_first, (usage.rank(), next(self._order), usage))
        if not self._timer.active:
            self._timer.set(0, self._serve_a_slice)

    def _serve_a_slice(self) -> None:
        usage = heapq.heappop(self._lightest_first)[-1]
        queue, until = self._queues[usage], self._stopwatch() + SLICE_S
        while queue and self._stopwatch() < until:
            try:
                self.spend(usage, queue.popleft())
            except Exception:
                log_fault("a fault in waiting work")
        if queue:
            self._line_up(usage)
        else:
            del self._queues[usage]
        if self._lightest_first and not self._timer.active:
            self._timer.set(0, self._serve_a_slice)
