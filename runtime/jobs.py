"""Slow work, such as odds and reviews, is done in worker processes, or inline on a virtual clock."""

import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Protocol, TypeVar

from .clock import Reactor
from .workers import WorkerPool

Result = TypeVar("Result")
MakeJob = Callable[[], Callable[[], Result]]

WORKERS = 2  # each takes 27 MB before its job; started one by one, only as jobs overlap

log = logging.getLogger(__name__)


class Jobs(Protocol):
    repeatable: bool  # a seed must replay on any machine, so a job counts its steps and not its seconds

    def run(self, make_job: MakeJob[Result], receiver: Callable[[Result | None], None]) -> None:
        """Call `receiver` once, now or later, with the job's result, or with None if the job failed.

        A job is a function that pickles. It is made only when its turn has come, so that a queue of jobs
        holds on to none of their data.
        """


class InlineJobs:
    repeatable = True

    def run(self, make_job: MakeJob[Result], receiver: Callable[[Result | None], None]) -> None:
        receiver(make_job()())


class ProcessJobs:
    """Jobs run in processes, because a thread would hold the GIL. After `close` no receiver is called."""

    repeatable = False

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._pool = WorkerPool(WORKERS, low_priority=True)
        self._closed = False

    def run(self, make_job: MakeJob[Result], receiver: Callable[[Result | None], None]) -> None:
        def hand_over(done: Future[Result]) -> None:
            if not self._closed:  # the reactor may have stopped
                self._reactor.callFromThread(_finished, done, receiver)

        if not self._closed:
            self._pool.submit(make_job()).add_done_callback(hand_over)

    def close(self) -> None:
        self._closed = True
        self._pool.close()


def _finished(job: Future[Result], receiver: Callable[[Result | None], None]) -> None:
    error = job.exception()
    if isinstance(error, BrokenExecutor):
        log.warning("a worker failed, and will be replaced: %s", error)
    elif error:
        log.warning("a worker's job failed: %r", error)
    receiver(None if error else job.result())
