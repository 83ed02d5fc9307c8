"""Finds the strategy that a user names on the command line. Never give it a name from the network."""

import runpy
import sys
from importlib import import_module
from pathlib import Path

from .builtin import STRATEGIES
from .strategy import Strategy, WithOdds


def load_strategy(name: str) -> Strategy:
    """A built-in name, `module:object` or `file.py:object`. Raises ValueError with the cause."""
    if name.lower() in STRATEGIES:
        return STRATEGIES[name.lower()]
    source, _, attribute = name.rpartition(":")
    if not source or not attribute.isidentifier():
        raise ValueError(
            f"no strategy {name!r}: use {', '.join(STRATEGIES)}, module:object or file.py:object"
        )
    try:
        names = _run_file(Path(source)) if source.lower().endswith(".py") else _import(source)
    except Exception as error:
        raise ValueError(f"cannot load {source}: {type(error).__name__}: {error}") from None
    strategy = names.get(attribute)
    if not (isinstance(strategy, WithOdds) or callable(strategy)):
        raise ValueError(f"{source} has no function or class called {attribute!r}")
    return strategy


def _run_file(path: Path) -> dict[str, object]:
    _also_import_from(path.resolve().parent)  # as `python file.py` would, for the file's own imports
    return runpy.run_path(str(path))


def _import(module: str) -> dict[str, object]:
    _also_import_from(Path.cwd())
    return vars(import_module(module))


def _also_import_from(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
