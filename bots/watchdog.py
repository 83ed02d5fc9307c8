"""Names a strategy that does not return, and gets a command out of one.

A strategy runs on its caller's thread, so only another thread, or a signal handler, can notice.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import frozen

from minepot.protocol.names import printable

from .failures import is_authors, place_of

PATIENCE_S = 3.0
_LOOK_EVERY_S = 0.25
_LAST_RESORT_S = 3.0


class Interrupted(BaseException):
    """The command is ending. It is no `Exception`, so that a strategy's own handlers let it through."""


@frozen(eq=False)
class _Call:
    name: str
    thread: int
    started_at: float


class _Watchdog:
    def __init__(self) -> None:
        self._call: _Call | None = None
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
            self._call = _Call(name, threading.get_ident(), time.monotonic())
            yield
        finally:
            self._call = None

    def interrupt(self) -> None:
        """For a signal handler: break out of the strategy that is running, and run no other."""
        self._interrupted = True
        if self._call:
            last_resort = threading.Timer(_LAST_RESORT_S, self._exit_if_still_running)
            last_resort.daemon = True
            last_resort.start()
            raise Interrupted

    def _exit_if_still_running(self) -> None:
        if self._call:  # a bare `except:` swallowed the interruption
            os._exit(0)

    def _keep_watch(self) -> None:
        reported: set[str] = set()
        while True:
            time.sleep(_LOOK_EVERY_S)
            call = self._call
            if call and call.name not in reported and time.monotonic() - call.started_at > PATIENCE_S:
                reported.add(call.name)
                line = f"{call.name} has not returned after {PATIENCE_S:g} s{_whereabouts(call.thread)}"
                print(f"minepot: {printable(line)}. Ctrl-C stops it.", file=sys.stderr, flush=True)


def _whereabouts(thread: int) -> str:
    for frame, line in traceback.walk_stack(sys._current_frames().get(thread)):
        if frame.f_globals.get("__package__") == __package__:
            break  # what lies beyond called the strategy
        if is_authors(frame):
            return f" (at {place_of(traceback.FrameSummary(frame.f_code.co_filename, line, ''))})"
    return ""


watchdog = _Watchdog()
