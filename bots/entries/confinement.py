"""A confined entry can read the system, write its own copy, and reach nothing else.

`Confinement` puts two programs in front of an entry's command. `unshare` gives it its own processes, network
and mounts, where the system lets a user have those. Then `launcher` applies Landlock, which is always needed.
"""

import json
import os
import shutil
import site
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import landlockpy

from minepot.runtime.children import Child

from . import launcher, readable
from .folders import remove, temporary_folder

_UNSHARE = ("--map-root-user", "--mount", "--net", "--ipc", "--pid", "--fork", "--kill-child")
_KEPT = ("LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "JAVA_HOME", "PYENV_VERSION")
_KEPT_ON_WINDOWS = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT")
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH")


class CannotConfine(Exception):
    """The message says what this system lacks."""


class Confinement:
    """`private` is the class and the results. It raises `CannotConfine`, or ValueError for `allow_read`."""

    def __init__(self, private: Iterable[Path], allow_read: Iterable[Path] = ()) -> None:
        if reason := why_not_confinable():
            raise CannotConfine(reason)
        home, private = Path.home().resolve(), [path.resolve() for path in private]
        self._no_commands_in = [path for path in private if not home.is_relative_to(path)]
        guarded = dict.fromkeys(private, "the hand-ins or the results")
        guarded[Path(tempfile.gettempdir()).resolve()] = "the other entries' copies"
        guarded[home] = "your home folder"
        extra = [path.resolve() for path in allow_read]
        for place in extra:
            for path, what in guarded.items():
                if path.is_relative_to(place):
                    raise ValueError(f"{place} holds {what}: name only the file or folder that is needed")
        self._hidden = {*guarded, *readable.system_secrets()}
        places = [*map(Path, readable.SYSTEM), *readable.python_places(), *extra]
        self._read = readable.without(self._hidden, places)
        # Python lists a folder to import from it, also one that could not be allowed whole.
        self._list = [folder for folder in readable.import_folders() if folder not in self._hidden]
        unshare = shutil.which("unshare", path=_search_path("PATH") or os.defpath)
        self._unshare = [unshare, *_UNSHARE] if unshare else []
        if self._unshare and self._failure():
            self._unshare = []
        if not self._unshare and (failure := self._failure()):
            raise CannotConfine(f"Landlock failed with: {failure}")

    @property
    def has_namespaces(self) -> bool:
        return bool(self._unshare)

    def prefix(self, program: str, copy: Path) -> tuple[str, ...]:
        """Return the words that go before a command, for it to be confined to `copy`."""
        found = readable.without(self._hidden, readable.command_places(program, _search_path("PATH")))
        languages = [place for place in found if not any(map(place.is_relative_to, self._no_commands_in))]
        plan = {
            "library": Path(landlockpy.__file__).parents[1],
            "namespaces": self.has_namespaces,
            "copy": copy,
            "read": sorted({*self._read, *languages}),
            "list": self._list,
        }
        return *self._unshare, sys.executable, "-I", "-S", launcher.__file__, json.dumps(plan, default=str)

    def _failure(self) -> str | None:
        """Only a trial shows what works, since a container or a security policy may forbid any step."""
        copy = temporary_folder()
        command = [*self.prefix("true", copy), "true"]
        try:
            with Child(
                command, folder=copy, environment=clean_environment(copy), ends_with_stdin=True
            ) as child:
                return str(child.failure()) if child.process.wait() else None
        except OSError as error:
            return str(error)
        finally:
            remove(copy)


def why_not_confinable() -> str | None:
    if sys.platform != "linux":
        return "only Linux can confine them"
    try:
        return None if landlockpy.supported() else "this kernel has no Landlock, which came with Linux 5.13"
    except OSError as error:
        return f"Landlock is forbidden here ({error.strerror})"


def clean_environment(home: Path) -> dict[str, str]:
    """Return what a language needs to start, and none of the user's secrets."""
    kept = {name: os.environ[name] for name in (*_KEPT, *_KEPT_ON_WINDOWS) if name in os.environ}
    kept |= {name: path for name in _SEARCH_PATHS if (path := _search_path(name))}
    if site.ENABLE_USER_SITE:
        kept["PYTHONUSERBASE"] = site.getuserbase()  # which Python would otherwise seek in the new home
    return kept | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home))


def _search_path(name: str) -> str:
    """A relative part would mean the entry's folder, and load the entry's code before it is confined."""
    parts = os.environ.get(name, "").split(os.pathsep)
    return os.pathsep.join(part for part in parts if Path(part).is_absolute())
