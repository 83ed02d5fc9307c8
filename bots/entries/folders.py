"""A hand-in's files are listed within limits, and copied to a temporary folder that is removed afterwards.

Nothing in a hand-in is trusted. A link is never followed, so it cannot bring in a file from elsewhere.
"""

import atexit
import hashlib
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from attrs import frozen

DEEPEST = 30  # folders

# These differ from one machine to the next, or work only where they were made.
_LEFT_OUT = {".git", ".DS_Store", "__pycache__", "__MACOSX", ".venv", "venv"}


@frozen
class Bounds:
    mb: int
    items: int  # files and folders

    def check(self, *, size: int, items: int, depth: int = 0) -> None:
        """Raise ValueError, with words that follow the name of what is too large."""
        if depth > DEEPEST:
            raise ValueError(f"has folders over {DEEPEST} deep: move its files further up")
        if size > self.mb * 1024 * 1024 or items > self.items:
            limit = f"{self.mb:,} MB or {self.items:,} files and folders"
            raise ValueError(f"is over {limit}: leave out libraries and whatever is not needed")


FOLDER = Bounds(mb=200, items=20_000)


def temporary_folder() -> Path:
    """It lasts until `remove`, or until this process ends."""
    folder = Path(tempfile.mkdtemp(prefix="minepot-entry-")).resolve()
    atexit.register(remove, folder)
    return folder


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32" and folder.exists():  # an entry left folders that are locked, or very deep
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def list_files(sources: Sequence[tuple[str, Path]]) -> dict[PurePath, Path]:
    """Return all that is in the sources, by its place in a copy, or raise OSError or ValueError.

    Each source comes with its own place, which is `.` for the copy's top.
    """
    found: dict[PurePath, Path] = {}
    folders = [path.resolve() for _, path in sources if not path.is_symlink() and path.is_dir()]
    waiting, size, items = [(PurePath(place), path) for place, path in sources], 0, 0
    while waiting:
        place, path = waiting.pop()
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            inside = [item for item in path.iterdir() if item.name not in _LEFT_OUT]
            waiting += [(place / item.name, item) for item in inside]
            items += len(inside)
        elif stat.S_ISLNK(status.st_mode):
            if not _stays_inside(path, folders):
                raise ValueError(
                    f"{path.name} is a link that leads out of the hand-in: put the file itself there"
                )
        elif stat.S_ISREG(status.st_mode):
            size += status.st_size
        else:
            continue  # reading a pipe or a device may never end
        try:
            FOLDER.check(size=size, items=items, depth=len(place.parts) - 1)
        except ValueError as error:
            raise ValueError(f"it {error}") from None
        if found.setdefault(place, path) != path and place.parts:
            raise ValueError(f"it holds two files called {place}: keep one")
    return dict(sorted(found.items()))


def copy_files(files: Mapping[PurePath, Path], folder: Path) -> None:
    """Copy what `list_files` gave. A hard link becomes a file of its own."""
    for place, path in files.items():
        copy = folder / place
        if path.is_symlink():
            copy.symlink_to(_link_target(path))
        elif path.is_dir():
            copy.mkdir(exist_ok=True)
        else:
            shutil.copyfile(path, copy)
            copy.chmod(0o700 if os.access(path, os.X_OK) else 0o600)


def digest_of(files: Mapping[PurePath, Path]) -> bytes:
    digest = hashlib.sha256()
    for place, path in files.items():
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                digest.update(os.fsencode(place.as_posix()) + hashlib.file_digest(file, "sha256").digest())
    return digest.digest()


def _link_target(link: Path) -> str:
    """Return the straight way to what it means, which no other link can bend."""
    return os.path.relpath(os.path.realpath(link), os.path.realpath(link.parent))


def _stays_inside(link: Path, folders: list[Path]) -> bool:
    ends = link.parent.resolve(), Path(os.path.realpath(link))
    return any(all(end.is_relative_to(folder) for end in ends) for folder in folders)
