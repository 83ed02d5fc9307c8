"""A drain lets the running matches end and starts no others, so that a server stops between matches."""

import logging
from collections.abc import Callable
from math import inf

from minepot.protocol.events import Notice
from minepot.runtime.timer import Timer

from ..service import Service
from .logs import as_event

CHECK_S = 0.5

_NOTICE = Notice("The server is about to shut down, so no new match can start.", "draining")
_CANCELLED = Notice("The server stays up, so matches can start again.", "drain_cancelled")

log = logging.getLogger(__name__)


class Drain:
    def __init__(self, service: Service, when_drained: Callable[[], None]) -> None:
        self._service = service
        self._when_drained = when_drained
        self._timer = Timer(service.clock)
        self._deadline = inf

    @property
    def matches_left(self) -> int:
        return len([live for live in self._service.rooms.values() if live.state.match])

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - self._service.clock.seconds(), 0)

    def start(self, within_s: float | None) -> None:
        """A second call can only set another deadline."""
        if within_s is not None:
            self._deadline = self._service.clock.seconds() + within_s
        if not self._service.rooms.draining:
            self._service.rooms.drain(_NOTICE)
            self._timer.set(CHECK_S, self._check)

    def cancel(self) -> bool:
        """Return whether there was a drain to call off. It is too late once the server is stopping."""
        if not self._timer.active:
            return False
        self._timer.cancel()
        self._deadline = inf
        self._service.rooms.cancel_drain(_CANCELLED)
        return True

    def stop(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        left = self.matches_left
        if left and self.seconds_left:
            self._timer.set(CHECK_S, self._check)
            return
        log.info("drained; matches still running: %d", left, extra=as_event("drained"))
        self._when_drained()
