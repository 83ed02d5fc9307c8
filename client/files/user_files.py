"""The user's small JSON files are versioned, written atomically, and never lost."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from attrs import frozen
from filelock import FileLock

_LOCK_TIMEOUT_S = 2

Content = TypeVar("Content")


@frozen
class DamagedFile:
    path: Path
    moved_to: Path

    def __str__(self) -> str:
        return f"{self.path} was damaged; it is kept as {self.moved_to.name}, and a new one is started"


class NewerFileError(OSError):
    """A later Minepot wrote the file. It is left as it is."""


Trouble = DamagedFile | OSError


@contextmanager
def reporting(on_trouble: Callable[[OSError], object]) -> Iterator[None]:
    """Trouble with a file ends the block, but never a game."""
    try:
        yield
    except OSError as trouble:
        on_trouble(trouble)


@frozen
class JsonFile(Generic[Content]):
    """The file holds one object with a `version`. Both methods raise `OSError` if the folder is unusable.

    `parse` turns the other fields into content, and `{}` into the content of a missing file. If it trips
    over a value or raises `ValueError`, the file is set aside and `on_damaged` is told.
    """

    path: Path
    version: int
    parse: Callable[[dict[str, Any]], Content]
    unparse: Callable[[Content], dict[str, Any]]
    on_damaged: Callable[[DamagedFile], None]

    def load(self) -> Content:
        if not self.path.exists():
            return self.parse({})
        with self._locked():
            return self._read()

    def update(self, change: Callable[[Content], Content]) -> Content:
        """Read, change and write under a lock, so that two windows keep each other's changes."""
        with self._locked():
            content = change(self._read())
            self._write({"version": self.version, **self.unparse(content)})
        return content

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._beside("lock"), timeout=_LOCK_TIMEOUT_S):
            yield

    def _read(self) -> Content:
        try:
            fields = json.loads(self.path.read_text(encoding="utf-8-sig"))
            if fields["version"] > self.version:
                raise NewerFileError(f"{self.path} is from a newer Minepot; upgrade to use it")
            del fields["version"]
            return self.parse(fields)
        except FileNotFoundError:
            pass
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            names = (self._beside(f"damaged-{number}") for number in count(1))
            moved_to = self.path.rename(next(name for name in names if not name.exists()))
            self.on_damaged(DamagedFile(self.path, moved_to))
        return self.parse({})

    def _write(self, fields: dict[str, Any]) -> None:
        draft = self._beside("new")
        draft.touch(mode=0o600)  # what a user keeps here is private
        with draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps(fields, indent=2) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{suffix}")
