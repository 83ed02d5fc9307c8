"""What drives servers and bots: scripts, the arena, load tests and the demo.

Each name is imported on its first use, so that a command which needs one part does not load them all.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .arena import ArenaScore, StrategyFailed, run_arena
    from .script.steps import ScriptError, ScriptFailure
    from .script.table import Table, run_script

__all__ = ["ArenaScore", "ScriptError", "ScriptFailure", "StrategyFailed", "Table", "run_arena", "run_script"]

_MODULES = {
    "ArenaScore": "arena",
    "StrategyFailed": "arena",
    "run_arena": "arena",
    "ScriptError": "script.steps",
    "ScriptFailure": "script.steps",
    "Table": "script.table",
    "run_script": "script.table",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
