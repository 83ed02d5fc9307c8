"""Odds, hints and no-guess boards are slow, so they are worked out in another process.

A thread would do for the waiting, but every Tk call gives up the GIL and would then queue for it again, so a
busy thread makes one repaint take seconds.
"""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from minepot.runtime.workers import WorkerPool

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")


class Worker:
    """A worker's process starts with its first job. `on_done` is called after each, on another thread."""

    def __init__(self, on_done: Callable[[], object]) -> None:
        self._on_done = on_done
        self._pool = WorkerPool(1, low_priority=True)

    def submit(self, work: Callable[[Subject], Answer], subject: Subject) -> Future[Answer]:
        job = self._pool.submit(work, subject)
        job.add_done_callback(lambda _: self._on_done())
        return job

    def close(self) -> None:
        self._pool.close()


class Question(Generic[Subject, Answer]):
    """A question is asked again and again about a subject that changes. It has one job out at a time."""

    def __init__(self, worker: Worker, work: Callable[[Subject], Answer]) -> None:
        self._worker = worker
        self._work = work
        self._asked: tuple[Subject, Future[Answer]] | None = None

    def about(self, subject: Subject) -> Answer | BaseException | None:
        """Return the answer for this very subject, or what the work raised. None means ask again later."""
        if self._asked:
            asked_about, job = self._asked
            if not job.done():
                return None
            if asked_about == subject:
                return job.exception() or job.result()
        self._asked = subject, self._worker.submit(self._work, subject)
        return None
