"""Where bots' odds are worked out: in worker processes on a real clock, inline on a virtual one."""

import logging
from concurrent.futures import BrokenExecutor, Future

from minepot.engine import mine_odds
from minepot.engine.odds import DEFAULT_BUDGET_S
from minepot.protocol.events import Rows
from minepot.runtime.clock import Reactor
from minepot.runtime.workers import WorkerPool

from .odds import OddsReceiver
from .strategy import Odds

INLINE_BUDGET_STEPS = 7_500_000  # about the 1.5 s that a worker gets
WORKERS = 4  # started one by one, only as jobs overlap

log = logging.getLogger(__name__)


class InlineOdds:
    """Its budget is counted in steps, not seconds, so that a seed replays on any machine."""

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        receiver(_odds_or_none(board, mines, budget_s=None, budget_steps=INLINE_BUDGET_STEPS))


class WorkerOdds:
    """Processes, because a thread would hold the GIL against the reactor. Call `close` at the end."""

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._pool: WorkerPool | None = None

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        if self._pool is None:
            self._pool = WorkerPool(WORKERS, low_priority=True)
        pool = self._pool
        try:
            job = pool.submit(_odds_or_none, board, mines)
        except (BrokenExecutor, OSError) as error:
            job = Future()
            job.set_exception(error)
        job.add_done_callback(lambda _: self._reactor.callFromThread(self._finished, pool, job, receiver))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

    def _finished(self, pool: WorkerPool, job: Future[Odds | None], receiver: OddsReceiver) -> None:
        if job.cancelled():
            return
        error = job.exception()
        if error and pool is self._pool:
            log.warning("an odds worker failed, and will be replaced: %r", error)
            self._pool = None
            pool.shutdown(wait=False)
        receiver(None if error else job.result())


def _odds_or_none(
    board: Rows, mines: int, budget_s: float | None = DEFAULT_BUDGET_S, budget_steps: int | None = None
) -> Odds | None:
    try:
        return tuple(map(tuple, mine_odds(board, mines, budget_s, budget_steps=budget_steps)))
    except TimeoutError:
        return None
