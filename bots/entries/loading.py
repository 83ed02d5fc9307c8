"""Every command finds and loads here the strategy that a user names. Never pass a name from the network."""

import re
import sys
from contextlib import nullcontext
from importlib import import_module
from os.path import exists
from pathlib import Path
from typing import cast

from attrs import frozen

from ..builtin import STRATEGIES
from ..failures import describe_failure
from ..programs.as_strategy import program_strategy
from ..programs.launch import launch_for
from ..programs.program import ProgramLimits
from ..strategy import Strategy, WithOdds
from ..watchdog import watchdog
from .finding import MANIFEST, PYTHON_FUNCTION, entry_name, is_attempt, main_file
from .isolation import IsolatedFile

FORMS = f"{', '.join(STRATEGIES)}, module:object, file.py:object, or an entry's file, folder or zip"


class CannotLoad(ValueError):
    def __init__(self, source: object, reason: str) -> None:
        super().__init__(f"cannot load {source}: {reason}")
        self.reason = reason

    def __reduce__(self) -> tuple[type[ValueError], tuple[str]]:
        return ValueError, (str(self),)  # it may come back from a worker process


@frozen
class Source:
    """This is where a strategy was found. Another process can load from it, and need not search or unzip."""

    given: str  # what the user wrote
    name: str  # the name of the entry, the object or the built-in strategy
    place: Path | str | None = None  # a file or a module; None for a built-in strategy
    is_entry: bool = False


def find_strategy(given: str) -> Source:
    """Find a strategy that is given in one of the `FORMS`, or raise ValueError with the cause."""
    if given.lower() in STRATEGIES:
        return Source(given, given.lower())
    place, _, attribute = given.rpartition(":")
    if place and attribute.isidentifier() and not exists(given):  # noqa: PTH110 (it never raises)
        return Source(given, attribute, Path(place).resolve() if place.lower().endswith(".py") else place)
    try:
        if given and is_attempt(Path(given)):
            return Source(given, entry_name(Path(given)), main_file(Path(given)).resolve(), is_entry=True)
    except (ValueError, OSError) as error:
        raise CannotLoad(given, str(error)) from None
    raise ValueError(f"no strategy {given!r}: use {FORMS}")


def load_strategy(
    source: Source | str,
    limits: ProgramLimits | None = None,
    *,
    watched: bool = True,
    as_program: bool = False,
) -> Strategy:
    """Return the strategy, or raise ValueError with the cause.

    The `limits` apply to a program, which with `as_program` a Python entry is too, as in a contest. If
    `watched`, a file that does not finish loading is named.
    """
    source = find_strategy(source) if isinstance(source, str) else source
    place = source.place
    if place is None:
        return STRATEGIES[source.name]
    if isinstance(place, Path) and (place.name.lower() == MANIFEST or (as_program and source.is_entry)):
        try:
            return program_strategy(launch_for(place), limits or ProgramLimits())
        except ValueError as error:
            raise CannotLoad(source.given, str(error)) from None
    with watchdog.watching(f"loading {source.given}") if watched else nullcontext():
        return _load_python(source, place)


def _load_python(source: Source, place: Path | str) -> Strategy:
    if isinstance(place, Path) and not place.exists():
        raise CannotLoad(source.given, "there is no such file")
    file = IsolatedFile(place, is_entry=source.is_entry) if isinstance(place, Path) else None
    try:
        names = file.load() if file else _import(str(place))
    except (Exception, SystemExit) as error:
        raise CannotLoad(source.given, _why_not(error)) from error
    attribute = PYTHON_FUNCTION if source.is_entry else source.name
    strategy = names.get(attribute)
    if not (isinstance(strategy, WithOdds) or callable(strategy)):
        reason = f"it has no function or class called {attribute!r}: add def {attribute}(view, rng)"
        raise CannotLoad(source.given, reason)
    found = cast(Strategy, strategy)
    return file.wrap(found) if file else found


def _import(module: str) -> dict[str, object]:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return vars(import_module(module))


def _why_not(error: BaseException) -> str:
    failure = describe_failure(error, authors_only=True)
    if re.search("cannot contain null bytes|codec can't decode", failure):
        return f"{failure}. Save the file as UTF-8"
    return f"it exits as it is loaded, with {failure}" if isinstance(error, SystemExit) else failure
