"""Finds the strategy that a user names on the command line. Never give it a name from the network."""

import runpy
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import cast

from .builtin import STRATEGIES
from .failures import describe_failure
from .home import Home
from .programs.as_strategy import program_strategy
from .programs.launch import MANIFEST, PYTHON_FUNCTION, main_file
from .programs.program import Allowance
from .strategy import Strategy, WithOdds
from .watchdog import watchdog

FORMS = f"{', '.join(STRATEGIES)}, module:object, file.py:object, or a contest entry's file or folder"


class CannotLoad(ValueError):
    def __init__(self, source: object, reason: str) -> None:
        super().__init__(f"cannot load {source}: {reason}")
        self.reason = reason

    def __reduce__(self) -> tuple[type[ValueError], tuple[str]]:
        return ValueError, (str(self),)  # it may come back from a worker process


def load_strategy(name: str, allowance: Allowance | None = None, *, watched: bool = True) -> Strategy:
    """The strategy that `name` gives in one of the `FORMS`. Raises ValueError with the cause.

    `allowance` is for a program. `watched` names a file that does not finish loading.
    """
    if name.lower() in STRATEGIES:
        return STRATEGIES[name.lower()]
    source, _, attribute = name.rpartition(":")
    if not source or not attribute.isidentifier():
        file = _entrys_file(name)
        if file.name.lower() == MANIFEST:
            try:
                return program_strategy(file, allowance or Allowance())
            except ValueError as error:
                raise CannotLoad(name, str(error)) from None
        source, attribute = str(file), PYTHON_FUNCTION
    with watchdog.watching(f"loading {source}") if watched else nullcontext():
        return _load_python(source, attribute)


def _entrys_file(name: str) -> Path:
    try:
        file = main_file(Path(name)) if name else None
    except OSError as error:
        raise CannotLoad(name, str(error.strerror)) from None
    if file is None:
        raise ValueError(f"no strategy {name!r}: use {FORMS}")
    return file


def _load_python(source: str, attribute: str) -> Strategy:
    home = Home(Path(source).resolve().parent) if source.lower().endswith(".py") else None
    try:
        names = _run_file(source, home) if home else _import(source)
    except (Exception, SystemExit) as error:
        raise CannotLoad(source, _why_not(error)) from error
    strategy = names.get(attribute)
    if not (isinstance(strategy, WithOdds) or callable(strategy)):
        raise CannotLoad(source, f"it has no function or class called {attribute!r}")
    found = cast(Strategy, strategy)
    return home.wrap(found) if home else found


def _run_file(file: str, home: Home) -> dict[str, object]:
    with home.entered():
        return runpy.run_path(str(Path(file).resolve()))


def _import(module: str) -> dict[str, object]:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return vars(import_module(module))


def _why_not(error: BaseException) -> str:
    failure = describe_failure(error, authors_only=True)
    return f"it exits as it is loaded, with {failure}" if isinstance(error, SystemExit) else failure
