"""The watchdog names a strategy that does not return, and gets a command out of one.

A strategy runs on its caller's thread, so only another thread, or a signal handler, can notice.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import frozen

from minepot.protocol.names import printable

from .failures import place_of, running_frames

PATIENCE_S = 3.0
_LOOK_EVERY_S = 0.25
_LAST_RESORT_S = 3.0


class Interrupted(BaseException):
    """The command is ending. It is no `Exception`, so that a strategy's own handlers let it through."""


@frozen(eq=False)
class _Watched:
    name: str
    thread: int
    started_at: float


class _Watchdog:
    def __init__(self) -> None:
        self._watched: _Watched | None = None
        self._thread: threading.Thread | None = None
        self._interrupted = False

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """Run a user's code in this block."""
        if self._interrupted:
            raise Interrupted
        if self._thread is None:
            self._thread = threading.Thread(target=self._keep_watch, name="watchdog", daemon=True)
            self._thread.start()
        try:
            self._watched = _Watched(name, threading.get_ident(), time.monotonic())
            yield
        finally:
            self._watched = None

    def interrupt(self) -> None:
        """Break out of the strategy that is running, and run no other. A signal handler calls this."""
        self._interrupted = True
        if self._watched:
            last_resort = threading.Timer(_LAST_RESORT_S, self._exit_if_still_running)
            last_resort.daemon = True
            last_resort.start()
            raise Interrupted

    def _exit_if_still_running(self) -> None:
        if self._watched:  # a bare `except:` swallowed the interruption
            os._exit(0)

    def _keep_watch(self) -> None:
        reported: set[str] = set()
        while True:
            time.sleep(_LOOK_EVERY_S)
            watched = self._watched
            if (
                watched
                and watched.name not in reported
                and time.monotonic() - watched.started_at > PATIENCE_S
            ):
                reported.add(watched.name)
                line = f"{watched.name} has not returned after {PATIENCE_S:g} s{_whereabouts(watched.thread)}"
                print(f"minepot: {printable(line)}. Ctrl-C stops it.", file=sys.stderr, flush=True)


def _whereabouts(thread: int) -> str:
    frames = running_frames(thread)
    return f" (at {place_of(frames[-1])})" if frames else ""


watchdog = _Watchdog()
