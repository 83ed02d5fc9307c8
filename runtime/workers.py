"""Processes for slow work, which leave Ctrl-C to their parent and never outlive it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class WorkerPool(ProcessPoolExecutor):
    """Closing the other end of `lifeline` ends the workers at once, even in the middle of a job."""

    def __init__(self, workers: int, *, low_priority: bool, lifeline: Connection | None = None) -> None:
        # Spawned, because a fork would hold on to the parent's sockets, pipes and locks.
        context = multiprocessing.get_context("spawn")
        super().__init__(workers, context, _become_worker, (low_priority, lifeline))

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        with _ctrl_c_held_back():  # this is when processes start
            return super().submit(work, *args, **kwargs)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker started meanwhile inherits this, so Ctrl-C cannot make it print a traceback as it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker(low_priority: bool, lifeline: Connection | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if low_priority and hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_once_abandoned, args=(lifeline,), daemon=True).start()


def _exit_once_abandoned(lifeline: Connection | None) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel, lifeline] if lifeline else [parent.sentinel])
    os._exit(1)
