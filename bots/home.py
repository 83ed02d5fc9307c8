"""Keeps the modules of one strategy's folder apart from those of every other.

Python has one table of modules for the whole process, so two bots' `helper.py` would otherwise be one.
"""

import functools
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from .strategy import Strategy, WithOdds

_NEVER_SHADOWED = sys.stdlib_module_names | {"minepot"}  # a classmate's entry may be called `random.py`


class Home:
    """A folder whose modules can be imported, and are in `sys.modules`, only while it is `entered`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = {module.name for module in pkgutil.iter_modules([str(folder)])} - _NEVER_SHADOWED
        self._modules: dict[str, ModuleType] = {}
        self._path = [*sys.path, str(folder)]

    def wrap(self, strategy: Strategy) -> Strategy:
        """The same strategy, which enters this home for each call: it may import inside a function."""
        if isinstance(strategy, WithOdds):
            return WithOdds(self._wrap_callable(strategy.choose))
        return self._wrap_callable(strategy)

    @contextmanager
    def entered(self) -> Iterator[None]:
        others = {
            name: sys.modules.pop(name) for name in {*self._names, *self._modules} if name in sys.modules
        }
        sys.modules.update(self._modules)
        loaded_before, outer_path = set(sys.modules), sys.path
        sys.path = self._path
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for name in sys.modules.keys() - loaded_before:
                if self._holds(name):
                    self._modules[name] = sys.modules[name]
            self._path, sys.path = sys.path, outer_path
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(others)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """Python asks this first for every import, so the folder wins over any other of that name."""
        return PathFinder.find_spec(name, [str(self._folder)]) if name in self._names else None

    def _holds(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or name.partition(".")[0] in _NEVER_SHADOWED:
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
        return any(self._is_inside(Path(place)) for place in places)

    def _is_inside(self, path: Path) -> bool:
        # A virtual environment in the folder holds libraries, which must be loaded only once.
        return (
            path.is_relative_to(self._folder) and "site-packages" not in path.relative_to(self._folder).parts
        )

    def _wrap_callable(self, function: Any) -> Callable[..., Any]:
        home = self
        if isinstance(function, type):

            class AtHome:
                __wrapped__ = function

                def __new__(cls) -> Any:
                    with home.entered():
                        return home._wrap_callable(function())

            return AtHome

        @functools.wraps(function, updated=())
        def at_home(*arguments: object) -> object:
            with self.entered():
                return function(*arguments)

        return at_home
