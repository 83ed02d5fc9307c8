"""Prepares a process for many sockets: its reactor, its clock and its open-file limit."""

import sys
import time
from importlib import import_module
from importlib.util import find_spec
from typing import Any, cast

from .clock import Reactor

_WINDOWS_SELECT_LIMIT = 512
_WANTED_FILES = (1_048_576, 65_536, 10_240)  # macOS reports no hard limit, yet refuses the larger ones


def get_reactor() -> Reactor:
    """Return this platform's best reactor, on a monotonic clock. Call this instead of importing one."""
    if "twisted.internet.reactor" not in sys.modules:
        import_module(f"twisted.internet.{_best_reactor_name()}").install()
    reactor: Any = sys.modules["twisted.internet.reactor"]
    if not (reactor.running or reactor.getDelayedCalls()):  # timers that exist are bound to their clock
        # On the wall clock, a jump of an hour fires or stalls every round. And on Windows before Python 3.13,
        # `time.monotonic` ticks only every 15.6 ms.
        reactor.seconds = time.perf_counter
    return cast(Reactor, reactor)


def _best_reactor_name() -> str:
    """On macOS and Windows the default is `select`, which stops at 1,024 and 512 sockets."""
    if sys.platform == "darwin":
        return "kqreactor"
    if sys.platform == "win32" and find_spec("twisted_iocpsupport"):
        return "iocpreactor"
    return "default"


def raise_open_file_limit() -> int:
    """Raise the limit as far as the system allows, and return how many files and sockets may be open."""
    if sys.platform == "win32":
        return _WANTED_FILES[1] if _best_reactor_name() == "iocpreactor" else _WINDOWS_SELECT_LIMIT
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _WANTED_FILES:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return limit
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
        except (ValueError, OSError):
            continue
        return limit
    return soft
