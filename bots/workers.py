"""Low-priority processes for slow thinking, which never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager


def worker_pool(workers: int) -> ProcessPoolExecutor:
    """Submit to it inside `ctrl_c_held_back`, since that is when its processes start."""
    # Spawned, because a fork would hold on to the parent's sockets and locks.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _become_worker)


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A worker started meanwhile inherits this, so Ctrl-C cannot make it print a traceback as it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
