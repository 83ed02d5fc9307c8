"""Opens a data folder's database, and refuses one that it could harm."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from errno import ENOLCK
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from cattrs.errors import BaseValidationError
from filelock import BaseFileLock, FileLock, Timeout

SCHEMA_VERSION = 4
DATABASE_NAME = "minepot.db"

_LOG_NAME = f"{DATABASE_NAME}-wal"
_NOT_IN_WAL_MODE = b"\1\1"  # in the header
_APPLICATION_ID = 0x4D504F54  # "MPOT"
_BUSY_TIMEOUT_MS = 50  # if another program holds the write lock, a failed write beats waiting rooms
_LOCK_WAIT_S = 2  # when opening
_WAL_BYTES = 8 * 1024 * 1024  # a long reader makes the log grow; afterwards it is cut back to this
BAD_RECORD = (BaseValidationError, ValueError, LookupError, TypeError)  # what loading one can raise
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last is a missing table
_SIGNS_OF_A_SHARE = (
    "SQLITE_PROTOCOL",
    "SQLITE_IOERR_LOCK",
    "SQLITE_IOERR_RDLOCK",
    "SQLITE_IOERR_SHMLOCK",
    "SQLITE_IOERR_SHMMAP",
)


class StorageError(Exception):
    """The message names the cause and the remedy."""


class FolderInUse(StorageError):
    """Another server or program has it locked, so a later try may work."""


def lock_folder(folder: Path) -> BaseFileLock:
    """Create the folder if need be, and claim it. The system frees the lock however the server ends."""
    lock = FileLock(folder / "server.lock", mode=0o600)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise FolderInUse(f"Another server is using {folder}. Stop it, or choose another folder.") from None
    except OSError as error:
        cause = (
            "its disk cannot lock files, as on a network share" if error.errno == ENOLCK else error.strerror
        )
        remedy = "Give --data another folder, or store nothing with --no-data."
        raise StorageError(f"Cannot use {folder} for data: {cause}. {remedy}") from None
    return lock


def create_if_missing(folder: Path, *, syncs: bool) -> None:
    """Built under another name and then renamed, so that a crash cannot leave half a database."""
    path = folder / DATABASE_NAME
    if path.exists():
        return
    if (folder / _LOG_NAME).exists():
        raise StorageError(
            f"{path} is missing, but its -wal file is not. Restore it, or move the folder away."
        )
    draft = folder / f"{DATABASE_NAME}.new"
    try:
        # The -wal and -shm files inherit this mode.
        os.close(os.open(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600))
        with closing(sqlite3.connect(draft)) as database:
            database.execute(f"PRAGMA synchronous = {'FULL' if syncs else 'OFF'}")
            database.executescript(f"BEGIN;\n{_script('schema.sql')}\nCOMMIT;")
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute("PRAGMA user_version = 1")
            database.execute("PRAGMA journal_mode = WAL")
        draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        raise _unusable(path, "create", error) from None


def open_for_reading(folder: Path) -> sqlite3.Connection:
    database = _connect(folder, "mode=ro")
    try:
        version_of(database)
    except sqlite3.Error as error:
        database.close()
        # Reading makes files beside the database. Where it cannot, no server is running either.
        if not _name_of(error).startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise
        return _read_a_copy(folder) if (folder / _LOG_NAME).exists() else _connect(folder, "immutable=1")
    return database


def _connect(folder: Path, mode: str) -> sqlite3.Connection:
    # Not `as_uri`: SQLite refuses the host that it gives to a network share. It takes `file:////host/…`.
    path = (folder / DATABASE_NAME).resolve().as_posix().removeprefix("/")
    return sqlite3.connect(f"file:///{quote(os.fsencode(path))}?{mode}", uri=True, timeout=_LOCK_WAIT_S)


def _has_anothers_log(folder: Path) -> bool:
    """A backup has no -wal file. One beside it is the replaced database's, and SQLite would mix the two.

    Call this only with no connection open, since closing the file drops the process's locks on it.
    """
    if not (folder / _LOG_NAME).exists():
        return False
    with (folder / DATABASE_NAME).open("rb") as file:
        return file.read(20)[18:] == _NOT_IN_WAL_MODE


def _read_a_copy(folder: Path) -> sqlite3.Connection:
    """After a crash the latest commits are in the -wal file, which an `immutable` database would ignore."""
    with TemporaryDirectory(prefix="minepot-") as copy:
        try:
            for name in (DATABASE_NAME, _LOG_NAME):
                shutil.copyfile(folder / name, Path(copy, name))
        except OSError as error:
            raise StorageError(f"Cannot copy the read-only {folder} to read it: {error.strerror}.") from None
        database = sqlite3.connect("")  # a temporary file, which goes when it is closed
        with closing(sqlite3.connect(Path(copy, DATABASE_NAME))) as recovered:
            recovered.backup(database)
    return database


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open it read-only. Whatever in the block shows the file to be damaged becomes a `StorageError`."""
    path = folder / DATABASE_NAME
    if not os.access(path, os.R_OK):
        raise StorageError(
            f"No readable {DATABASE_NAME} in {folder}. Give the server's --data folder, as its user."
        )
    try:
        database = _connect(folder, "immutable=1") if _has_anothers_log(folder) else open_for_reading(folder)
        with closing(database):
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise sqlite3.DatabaseError("it is not a Minepot database")
            version = version_of(database)
            if version > SCHEMA_VERSION:
                raise StorageError(
                    f"{path} has the newer schema version {version}. Upgrade Minepot to open it."
                )
            yield database
    except (sqlite3.Error, *BAD_RECORD) as error:
        if not _name_of(error).startswith(_SIGNS_OF_DAMAGE):
            raise _unusable(path, "open", error) from None
        cause = " ".join(str(error).split())[:100]
        remedy = "Nothing was changed. Move the whole folder away, and put any backup in a new one."
        raise StorageError(f"{path} is damaged: {cause}. {remedy}") from None


def _name_of(error: Exception) -> str:
    """An error that is not SQLite's own was raised over what the database holds."""
    return getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")


def _unusable(path: Path, verb: str, error: Exception) -> StorageError:
    name = _name_of(error)
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return FolderInUse(f"{path} is locked by another program. Close that program, and try again.")
    if name.startswith(_SIGNS_OF_A_SHARE):
        return StorageError(
            f"Cannot {verb} {path}: its disk cannot lock or share files as SQLite needs ({name}). "
            "If it is a network share, give --data a folder on a local disk."
        )
    return StorageError(f"Cannot {verb} {path}: {error}. Check the folder's space and permissions.")


def check_integrity(database: sqlite3.Connection) -> None:
    for table in ("rooms", "seats", "phases", "rounds", "history"):
        database.execute(f"SELECT record FROM {table} LIMIT 0")
    if version_of(database) >= 2:
        database.execute("SELECT 1 FROM bans, holdings, holders LIMIT 0")
    if version_of(database) >= 4:
        database.execute("SELECT 1 FROM server, open_rounds LIMIT 0")
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)


def open_for_writing(folder: Path, *, syncs: bool) -> sqlite3.Connection:
    """Each statement is a transaction, unless one is begun. Any one thread at a time may use it."""
    path = folder / DATABASE_NAME
    try:
        with ExitStack() as opened:
            if _has_anothers_log(folder):
                (folder / _LOG_NAME).replace(folder / f"{_LOG_NAME}.replaced")
            for file in folder.glob(f"{DATABASE_NAME}*"):
                file.chmod(0o600)  # a restored backup may be readable by all
            database = sqlite3.connect(
                path, timeout=_LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
            opened.callback(database.close)
            database.execute(f"PRAGMA synchronous = {'FULL' if syncs else 'OFF'}")
            database.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
            database.execute("PRAGMA journal_mode = WAL")
            database.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
            database.execute("PRAGMA temp_store = MEMORY")
            versions = range(version_of(database) + 1, SCHEMA_VERSION + 1)
            # One transaction, so that a failure or a crash leaves the older format whole.
            steps = "\n".join(_script(f"migration-{version}.sql") for version in versions)
            database.executescript(f"BEGIN IMMEDIATE;\n{steps}\n{_script('changes.sql')}\nCOMMIT;")
            database.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_MS}")
            if syncs:
                sync_folder(folder)
            opened.pop_all()
    except (OSError, sqlite3.Error) as error:
        raise _unusable(path, "write", error) from None
    return database


def sync_folder(folder: Path) -> None:
    """A file's new name outlasts a power cut only after this. Windows and some file systems lack it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _script(name: str) -> str:
    return files("minepot.server.storage").joinpath(name).read_text("utf-8")
