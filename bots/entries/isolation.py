"""Several Python strategies can share a process, each as if it had the process to itself.

Python has one table of modules and one working folder for the whole process. So both are swapped in for the
length of each call, and swapped out after it.

- Modules. Two bots may each have a `bot.py` and a `helper.py`. During a call, `sys.modules` holds only the
  caller's, under their plain names, which is where `pickle` and `multiprocessing` look for them. Libraries
  are loaded once, and shared.
- The working folder. An entry runs in its own folder, as in a contest.
"""

import functools
import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, nullcontext
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from ..strategy import Strategy, WithOdds

_NEVER_SHADOWED = sys.stdlib_module_names | {"minepot"}  # a classmate's entry may be called `random.py`


class IsolatedFile:
    """This is a strategy's file. It runs in its own folder if `is_entry`, and else in the current one."""

    def __init__(self, file: Path, *, is_entry: bool) -> None:
        self._file = file
        self._imports = IsolatedImports(file.parent)
        self._is_entry = is_entry

    def load(self) -> dict[str, object]:
        """Run the file, and return the names that it defines."""
        names: dict[str, object] = self._run(self._execute)
        return names

    def wrap(self, strategy: Strategy) -> Strategy:
        """Return the same strategy, isolated for each call: it may import or open a file in a function."""
        if isinstance(strategy, WithOdds):
            return WithOdds(self._wrap_callable(strategy.choose))
        return self._wrap_callable(strategy)

    def _execute(self) -> dict[str, object]:
        name = self._file.stem
        if name in _NEVER_SHADOWED or "." in name or name == "__main__":
            name = f"entry_{name.replace('.', '_')}"
        spec = spec_from_file_location(name, self._file.with_suffix(".py"))
        assert spec
        module = self._imports.add(module_from_spec(spec))
        module.__file__ = str(self._file)
        importlib.invalidate_caches()  # a relative folder in `sys.path` has a new meaning here
        # An import would write bytecode into the entry's folder, and could miss an edit made just now.
        exec(compile(self._file.read_bytes(), self._file, "exec"), vars(module))
        return vars(module)

    def _run(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._imports.entered(), chdir(self._file.parent) if self._is_entry else nullcontext():
            return function(*arguments)

    def _wrap_callable(self, function: Any) -> Callable[..., Any]:
        file = self
        if isinstance(function, type):

            class Isolated:
                __wrapped__ = function

                def __new__(cls) -> Any:
                    return file._wrap_callable(file._run(function))

            return Isolated
        return functools.wraps(function, updated=())(functools.partial(self._run, function))


class IsolatedImports:
    """This is a folder whose modules can be imported, and are in `sys.modules`, only while `entered`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = {module.name for module in pkgutil.iter_modules([str(folder)])} - _NEVER_SHADOWED
        self._modules: dict[str, ModuleType] = {}
        self._path = [*sys.path, str(folder)]

    def add(self, module: ModuleType) -> ModuleType:
        """Count `module` among the folder's own. Call this while `entered`."""
        self._modules[module.__name__] = sys.modules[module.__name__] = module
        return module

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
