"""Where bots' odds are worked out: in worker processes on a real clock, inline on a virtual one."""

import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import partial
from typing import TypeVar

from minepot.engine.odds.compact import odds_or_none, with_shared_chances
from minepot.protocol.events import Rows
from minepot.runtime.clock import Reactor
from minepot.runtime.workers import WorkerPool

from .odds import OddsReceiver
from .strategy import Odds

Result = TypeVar("Result")

INLINE_BUDGET_STEPS = 7_500_000  # about the 1.5 s that a worker gets
WORKERS = 4  # started one by one, only as jobs overlap

log = logging.getLogger(__name__)


class InlineOdds:
    """Its budget is counted in steps, not seconds, so that a seed replays on any machine."""

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        receiver(odds_or_none(board, mines, budget_s=None, budget_steps=INLINE_BUDGET_STEPS))

    def call(self, job: Callable[[], Result], receiver: Callable[[Result | None], None]) -> None:
        receiver(job())


class WorkerOdds:
    """Processes, because a thread would hold the GIL against the reactor. Call `close` at the end."""

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._pool = WorkerPool(WORKERS, low_priority=True)
        self._closed = False

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        def receive(odds: Odds | None) -> None:
            receiver(with_shared_chances(odds) if odds else None)  # pickling made a float of each cell

        self.call(partial(odds_or_none, board, mines), receive)

    def call(self, job: Callable[[], Result], receiver: Callable[[Result | None], None]) -> None:
        """Do any job that pickles. `receiver` gets None if it fails, and is not called after `close`."""

        def hand_over(done: Future[Result]) -> None:
            if not self._closed:  # the reactor may have stopped
                self._reactor.callFromThread(_finished, done, receiver)

        if not self._closed:
            self._pool.submit(job).add_done_callback(hand_over)

    def close(self) -> None:
        self._closed = True
        self._pool.close()


def _finished(job: Future[Result], receiver: Callable[[Result | None], None]) -> None:
    error = job.exception()
    if isinstance(error, BrokenExecutor):
        log.warning("an odds worker failed, and will be replaced: %s", error)
    elif error:
        log.warning("an odds worker's job failed: %r", error)
    receiver(None if error else job.result())
