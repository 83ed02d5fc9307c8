"""Every file that a user asks for is written here, so that a slip of the hand cannot destroy stored data.

A refusal is an `OSError` like any other failure to write, and its `strerror` says why.
"""

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from .home import config_folder, data_folder

_DATABASE_START = b"SQLite format 3\0"
BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")
_SIGNS_OF_A_SERVER = ("server.lock", "matches.sound", "matches.spoiled", "minepot.db-wal")
_USER_FILE_START = b'{"version":'


class ProtectedFile(PermissionError):
    def __init__(self, path: Path, why: str) -> None:
        super().__init__(errno.EACCES, why, str(path))


def write_output(path: Path, content: bytes | str | Iterable[str], *, append: bool = False) -> None:
    """Text is written as UTF-8, piece by piece as it comes. An earlier report is replaced."""
    check_output(path)
    with path.open("ab" if append else "wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            for piece in [content] if isinstance(content, str) else content:
                file.write(piece.encode(errors="backslashreplace"))


def check_output(path: Path) -> None:
    """Raise `ProtectedFile` if `write_output` would. A long command calls this before it starts."""
    real = Path(os.path.realpath(path))
    if _is_a_database(real):
        raise ProtectedFile(path, "it is a database")
    if real.name.lower().endswith(BESIDE_A_DATABASE) and _is_a_database(Path(str(real).rpartition("-")[0])):
        raise ProtectedFile(path, "it belongs to a database")
    if _is_a_servers(real.parent) or _is_a_servers(path.parent):  # a link may lead into one, or out of it
        raise ProtectedFile(path, "it is in a server's data folder")
    homes = {Path(os.path.realpath(folder)) for folder in (data_folder(), config_folder())}
    if b"".join(_start_of(real).split()).startswith(_USER_FILE_START) and homes.intersection(real.parents):
        raise ProtectedFile(path, "Minepot keeps your own data in it")


def _is_a_database(path: Path) -> bool:
    return _start_of(path).startswith(_DATABASE_START)


def _is_a_servers(folder: Path) -> bool:
    """A backup alone does not make one: only a server puts the database into WAL mode."""
    in_wal_mode = _start_of(folder / "minepot.db")[18:19] == b"\2"
    return in_wal_mode or any(os.path.lexists(folder / name) for name in _SIGNS_OF_A_SERVER)


def _start_of(path: Path) -> bytes:
    try:
        if not path.is_file():  # reading a pipe or a terminal would block
            return b""
        with path.open("rb") as file:
            return file.read(32)
    except OSError:
        return b""
