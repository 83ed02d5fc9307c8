"""Notices that the computer has slept for long, as a laptop does when its lid is closed for the night.

The game's clock stands still through a sleep, and the calendar can jump without one. So this reads a third.
"""

import sys
import time
from collections.abc import Callable

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

CHECK_S = 1


def seconds_with_sleep() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


class SleepWatch:
    def __init__(self, clock: Clock, longest_s: float, on_waking: Callable[[], object]) -> None:
        self._longest_s, self._on_waking = longest_s, on_waking
        self._read_at = seconds_with_sleep()
        self._timer = Timer(clock)
        self._check()

    def stop(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        before, self._read_at = self._read_at, seconds_with_sleep()
        self._timer.set(CHECK_S, self._check)
        if self._read_at - before > self._longest_s:
            self._on_waking()
