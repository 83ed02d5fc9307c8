"""The dedicated server's reactor on Linux: epoll, with two economies for a server of many small messages.

It overrides public methods only. Nothing else depends on it: on any other reactor the server just costs more.
"""

import time
from typing import Any

from twisted.internet.epollreactor import EPollReactor

# Waking up for one message costs more than handling it. So after a turn that served several sockets,
# the next starts no sooner than this after it began. A lone client's request is never held up.
BUSY_TURN_S = 0.012
TRIES_PER_TURN = 8  # a producer refills its socket each time that it drains


class ServerReactor(EPollReactor):
    def __init__(self) -> None:
        self._untried_writers: dict[Any, bool] = {}  # whether it has written since we last tried it
        self._polled_writers: set[Any] = set()
        self._turn_began = 0.0
        EPollReactor.__init__(self)

    def addWriter(self, writer: Any) -> None:
        """A socket is nearly always writable, so try it at the end of the turn before asking epoll."""
        self._untried_writers[writer] = True

    def removeWriter(self, writer: Any) -> None:
        self._untried_writers.pop(writer, None)
        if writer in self._polled_writers:
            self._polled_writers.remove(writer)
            EPollReactor.removeWriter(self, writer)

    def doIteration(self, timeout: float | None) -> None:
        writers = list(self._untried_writers)
        for writer in writers:
            self._try_writing(writer)
        if self._untried_writers:
            timeout = 0
        if len(writers) > 1 and timeout != 0:
            time.sleep(max(self._turn_began + BUSY_TURN_S - time.monotonic(), 0))
            timeout = 0
        self._turn_began = time.monotonic()
        EPollReactor.doPoll(self, timeout)

    def _try_writing(self, writer: Any) -> None:
        for _ in range(TRIES_PER_TURN):
            if not self._untried_writers.get(writer):
                return
            self._untried_writers[writer] = False
            ended = writer.doWrite()  # having sent everything, it removes itself
            if ended or self._untried_writers.get(writer) is False:
                self._untried_writers.pop(writer, None)
                self._polled_writers.add(writer)
                EPollReactor.addWriter(self, writer)  # a full socket waits, and an end is reported again
