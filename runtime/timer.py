"""A timer that is set and cancelled without asking whether it has fired."""

from collections.abc import Callable

from .clock import Clock, DelayedCall


class Timer:
    __slots__ = ("_call", "_clock")

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._call: DelayedCall | None = None

    @property
    def active(self) -> bool:
        return self._call is not None and self._call.active()

    def set(self, delay_s: float, action: Callable[[], object]) -> None:
        """Replace what was pending. (Twisted's own `reset` searches through all timers.)"""
        self.cancel()
        self._call = self._clock.callLater(max(delay_s, 0), action)

    def cancel(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        self._call = None
