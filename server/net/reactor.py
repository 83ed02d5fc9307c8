"""The dedicated server's reactor on Linux: epoll, but a write is tried before epoll is asked about it.

It overrides public methods only. Nothing else depends on it: on any other reactor the server just costs more.
"""

from typing import Any

from twisted.internet import tcp
from twisted.internet.epollreactor import EPollReactor

from ..counts import log_fault

TRIES_PER_TURN = 8  # a producer refills its socket each time that it drains


class ServerReactor(EPollReactor):
    def __init__(self) -> None:
        self._untried_writers: dict[Any, bool] = {}  # whether it has written since we last tried it
        self._polled_writers: set[Any] = set()
        EPollReactor.__init__(self)

    def addWriter(self, writer: Any) -> None:
        """An accepted socket is nearly always writable. Any other may be waiting to connect."""
        if isinstance(writer, tcp.Server) and writer not in self._polled_writers:
            self._untried_writers[writer] = True
        else:
            self._poll(writer)

    def removeWriter(self, writer: Any) -> None:
        self._untried_writers.pop(writer, None)
        if writer in self._polled_writers:
            self._polled_writers.remove(writer)
            EPollReactor.removeWriter(self, writer)

    def getWriters(self) -> list[Any]:
        return [*EPollReactor.getWriters(self), *self._untried_writers]

    def doIteration(self, timeout: float | None) -> None:
        """Writes are tried after the timers and again after the reads, so neither waits for the other."""
        if self._untried_writers:
            self._try_writers()
            timeout = 0  # a producer may have set a timer, or refilled its socket
        EPollReactor.doPoll(self, timeout)
        self._try_writers()

    def _try_writers(self) -> None:
        for writer in list(self._untried_writers):
            try:
                self._try_writing(writer)
            except Exception:
                log_fault("dropped a connection: a fault in writing to it")
                writer.abortConnection()

    def _try_writing(self, writer: Any) -> None:
        for _ in range(TRIES_PER_TURN):
            if not self._untried_writers.get(writer):
                return
            self._untried_writers[writer] = False
            ended = writer.doWrite()  # having sent everything, it removes itself
            if ended or self._untried_writers.get(writer) is False:
                self._untried_writers.pop(writer, None)
                self._poll(writer)  # a full socket waits, and an end is reported again

    def _poll(self, writer: Any) -> None:
        self._polled_writers.add(writer)
        EPollReactor.addWriter(self, writer)
