"""The game's clock on a real machine. It skips a stall, such as a laptop's sleep or a paused VM."""

import logging
from collections.abc import Callable

from minepot.runtime.clock import Clock, DelayedCall
from minepot.runtime.timer import Timer

HEARTBEAT_S = 0.5
STALL_S = 2

log = logging.getLogger(__name__)


class SteadyClock:
    """A heartbeat reads it, so a long gap between readings is a stall. Call `stop` at the end.

    Timers that a stall overran fire at once, and so early by this clock: read it when one does.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._read_at = clock.seconds()
        self._skipped_s = 0.0
        self._heartbeat = Timer(clock)
        self._beat()

    def seconds(self) -> float:
        before = self._read_at
        self._read_at = now = self._clock.seconds()
        if now - before > STALL_S:
            self._skipped_s += now - before
            log.warning("the server stood still for %.1f s, and its clocks skip that", now - before)
        return now - self._skipped_s

    def callLater(self, delay_s: float, action: Callable[[], object]) -> DelayedCall:
        return self._clock.callLater(delay_s, action)

    def stop(self) -> None:
        self._heartbeat.cancel()

    def _beat(self) -> None:
        self.seconds()
        self._heartbeat.set(HEARTBEAT_S, self._beat)
