"""Where the store's writes run: on a thread beside the reactor, or at once on a virtual clock."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from minepot.runtime.clock import Reactor

Write = Callable[[], object]
Receiver = Callable[[BaseException | None], None]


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
    """Writes run in order. Each one's receiver is then called on the reactor's thread, with any error."""

    syncs = True  # its writes wait for the disk
    # The least time between commits. Each takes the GIL from the reactor, so a fast disk must not get many.
    rest_s = 0.03

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._executor = ThreadPoolExecutor(1, "storage")
        self._unreported: deque[tuple[Future[object], Receiver]] = deque()

    def run(self, write: Write, receiver: Receiver) -> None:
        future = self._executor.submit(write)
        self._unreported.append((future, receiver))
        future.add_done_callback(lambda done: self._reactor.callFromThread(self._report))

    def finish(self) -> None:
        """Wait for every write, and call its receiver now."""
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
