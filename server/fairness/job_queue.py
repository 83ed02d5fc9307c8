"""Decides whose job the workers do next: whoever has had the least of their time lately goes first.

A job takes anything from a millisecond to several seconds, and nobody knows which beforehand. Taking turns is
therefore not enough, since a few long jobs would keep every worker while a short one waited.

So all workers but one run a job to its end, and the last gives it only `QUICK_S`. A job that needs longer is
stopped, keeps its place in its address's queue, and starts again when another worker is free. Either way the
time is charged to the address. A short job from a light address thus waits about `QUICK_S` at most.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import define

from minepot.runtime.clock import Clock
from minepot.runtime.jobs import WORKERS, Jobs, MakeJob
from minepot.runtime.workers import OutOfTime, call_within

from .scheduler import Usage

QUICK_S = 0.3  # enough for a password's hash


@define(eq=False)
class _Job:
    usage: Usage
    make: MakeJob[Any]
    receiver: Callable[[Any], None]
    is_long: bool = False  # it has run out of time once
    began_at: float = 0


class JobQueue:
    """An address is known here by its `Usage` of the workers. Each of its rooms has two jobs at most."""

    def __init__(self, clock: Clock, workers: Jobs) -> None:
        self.workers = workers
        self._clock = clock
        self._waiting: dict[Usage, deque[_Job]] = {}
        self._running: list[_Job] = []
        self._quick_job: _Job | None = None  # the one among those that has a time limit

    def __len__(self) -> int:
        return len(self._running) + sum(map(len, self._waiting.values()))

    def run(self, usage: Usage, make_job: MakeJob[Any], receiver: Callable[[Any], None]) -> None:
        self._waiting.setdefault(usage, deque()).append(_Job(usage, make_job, receiver))
        self._start_jobs()

    def _start_jobs(self) -> None:
        while len(self._running) < WORKERS:
            quick = self._quick_job is None and len(self._running) == WORKERS - 1
            firsts = [_first_job(queue, quick) for queue in self._waiting.values()]
            job = min(filter(None, firsts), key=self._weight, default=None)
            if job is None:
                return
            self._waiting[job.usage].remove(job)
            if not self._waiting[job.usage]:
                del self._waiting[job.usage]
            self._start(job, quick)

    def _weight(self, job: _Job) -> float:
        """Jobs that wait count too, so that an address with many is known to be heavy from the start."""
        now = self._clock.seconds()
        under_way = [now - other.began_at for other in self._running if other.usage is job.usage]
        return job.usage.recent_s(now) + sum(under_way) + QUICK_S * len(self._waiting[job.usage])

    def _start(self, job: _Job, quick: bool) -> None:
        work = job.make()
        if quick:
            self._quick_job, work = job, partial(call_within, QUICK_S, work)
        job.began_at = self._clock.seconds()
        self._running.append(job)
        self.workers.run(lambda: work, partial(self._finish, job))

    def _finish(self, job: _Job, result: object) -> None:
        now = self._clock.seconds()
        job.usage.add(now - job.began_at, now)
        self._running.remove(job)
        if job is self._quick_job:
            self._quick_job = None
        try:
            if result is OutOfTime:
                job.is_long = True
                self._waiting.setdefault(job.usage, deque()).appendleft(job)
            else:
                job.receiver(result)
        finally:
            self._start_jobs()


def _first_job(queue: deque[_Job], quick: bool) -> _Job | None:
    """Return an address's first job that may start on that kind of worker."""
    return next((job for job in queue if not (quick and job.is_long)), None)
