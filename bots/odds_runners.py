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
        self._pool = WorkerPool(WORKERS, low_priority=True)
        self._closed = False

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        """After `close`, nobody waits for odds any more, and `receiver` is not called."""

        def hand_over(job: Future[Odds | None]) -> None:
            if not self._closed:  # the reactor may have stopped
                self._reactor.callFromThread(self._finished, job, receiver)

        if not self._closed:
            self._pool.submit(_odds_or_none, board, mines).add_done_callback(hand_over)

    def close(self) -> None:
        self._closed = True
        self._pool.close()

    def _finished(self, job: Future[Odds | None], receiver: OddsReceiver) -> None:
        error = job.exception()
        if isinstance(error, BrokenExecutor):
            log.warning("an odds worker failed, and will be replaced: %s", error)
        elif error:
            log.warning("no odds for this board: %s", error)
        receiver(None if error else job.result())


def _odds_or_none(
    board: Rows, mines: int, budget_s: float | None = DEFAULT_BUDGET_S, budget_steps: int | None = None
) -> Odds | None:
    try:
        return tuple(map(tuple, mine_odds(board, mines, budget_s, budget_steps=budget_steps)))
    except TimeoutError:
        return None
