"""Where the store's writes run: on a thread beside the reactor, or at once on a virtual clock."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from minepot.runtime.clock import Reactor

Write = Callable[[], object]
Receiver = Callable[[BaseException | None], None]


class Thread(Protocol):
    syncs: bool  # whether its writes wait for the disk
    rest_s: float  # the least time from one commit to the next

    def run(self, write: Write, receiver: Receiver) -> None:
        """Writes run in order. The receiver is then called on the caller's thread, with any error."""

    def finish(self) -> None:
        """Wait for every write, and call its receiver now."""


class InlineThread:
    """A virtual clock has no power to lose, so nothing is synced."""

    syncs = False
    rest_s = 0.0

    def run(self, write: Write, receiver: Receiver) -> None:
        try:
            write()
        except Exception as error:
            receiver(error)
        else:
            receiver(None)

    def finish(self) -> None:
        pass


class DiskThread:
    syncs = True
    rest_s = 0.03  # each commit takes the GIL from the reactor a few times, so a fast disk must not get many

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._executor = ThreadPoolExecutor(1, "storage")
        self._unreported: deque[tuple[Future[object], Receiver]] = deque()

    def run(self, write: Write, receiver: Receiver) -> None:
        future = self._executor.submit(write)
        self._unreported.append((future, receiver))
        future.add_done_callback(lambda done: self._reactor.callFromThread(self._report))

    def finish(self) -> None:
        while self._unreported:
            self._report_next()

    def close(self) -> None:
        self._executor.shutdown()

    def _report(self) -> None:
        while self._unreported and self._unreported[0][0].done():
            self._report_next()

    def _report_next(self) -> None:
        future, receiver = self._unreported.popleft()
        receiver(future.exception())
