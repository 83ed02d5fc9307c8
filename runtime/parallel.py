"""Runs independent jobs on all cores, and leaves no process behind."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import islice
from typing import TypeVar

from .workers import WorkerPool

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_PROCESSES = 256
_BATCHES_AHEAD = 8  # for each process, so that one slow batch idles nobody


def usable_cores() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return min(cores, MAX_PROCESSES)


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    on_result: Callable[[Result], None],
    *,
    processes: int | None = None,
    batch_size: int = 1,
) -> None:
    """Call `on_result(work(job))` for each job, in the order of the jobs, with `work` in other processes.

    `work`, jobs and results must pickle. Any exception, Ctrl-C included, ends the workers at once and is
    raised here. With `processes=1`, everything runs in this process.
    """
    processes = processes or usable_cores()
    if processes == 1:
        for job in jobs:
            on_result(work(job))
        return
    remaining = iter(jobs)
    running: deque[Future[list[Result]]] = deque()
    with WorkerPool(processes, low_priority=False) as pool:
        while True:
            while len(running) < processes * _BATCHES_AHEAD and (
                batch := list(islice(remaining, batch_size))
            ):
                running.append(pool.submit(_run_batch, work, batch))
            if not running:
                return
            for result in running.popleft().result():
                on_result(result)


def _run_batch(work: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    return [work(job) for job in batch]
