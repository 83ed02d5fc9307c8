"""Opens a data folder's database, and refuses one that it could harm."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from cattrs.errors import BaseValidationError
from filelock import BaseFileLock, FileLock, Timeout

SCHEMA_VERSION = 3
DATABASE_NAME = "minepot.db"

_APPLICATION_ID = 0x4D504F54  # "MPOT"
_BUSY_TIMEOUT_MS = 50  # if another program holds the write lock, a failed write beats a stalled server
_MIGRATION_WAIT_S = 2
_WAL_BYTES = 8 * 1024 * 1024  # a long reader makes the log grow; afterwards it is cut back to this


class StorageError(Exception):
    """The message names the cause and the remedy."""


class FolderInUse(StorageError):
    pass


def lock_folder(folder: Path) -> BaseFileLock:
    """Create the folder if need be, and claim it. The system frees the lock however the server ends."""
    lock = FileLock(folder / "server.lock", mode=0o600)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise FolderInUse(f"Another server is using {folder}. Stop it, or choose another folder.") from None
    except OSError as error:
        raise StorageError(
            f"Cannot use {folder} for data: {error.strerror}. Choose another folder."
        ) from None
    return lock


def create_if_missing(folder: Path) -> None:
    """Built under another name and then renamed, so that a crash cannot leave half a database."""
    path = folder / DATABASE_NAME
    if path.exists():
        return
    if path.with_name(f"{DATABASE_NAME}-wal").exists():
        raise StorageError(
            f"{path} is missing, but its -wal file is not. Restore it, or move the folder away."
        )
    draft = folder / f"{DATABASE_NAME}.new"
    try:
        os.close(
            os.open(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600)
        )  # -wal and -shm inherit the mode
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(_script("schema.sql"))
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute("PRAGMA user_version = 1")
            database.execute("PRAGMA journal_mode = WAL")
        draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"Cannot create {path}: {error}. Check the folder's space and permissions."
        ) from None


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open it read-only. Whatever in the block shows the file to be damaged becomes a `StorageError`."""
    path = folder / DATABASE_NAME
    if not os.access(path, os.R_OK):
        raise StorageError(
            f"No readable {DATABASE_NAME} in {folder}. Give the server's --data folder, as its user."
        )
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise sqlite3.DatabaseError("it is not a Minepot database")
            version = version_of(database)
            if version > SCHEMA_VERSION:
                raise StorageError(
                    f"{path} has the newer schema version {version}. Upgrade Minepot to open it."
                )
            yield database
    except (sqlite3.Error, BaseValidationError, ValueError, LookupError, TypeError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(
            ("SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")
        ):
            raise StorageError(
                f"Cannot open {path}: {error}. Check the folder's space and permissions."
            ) from None
        cause = " ".join(str(error).split())[:100]
        remedy = "Nothing was changed. Move the whole folder away, and put any backup in a new one."
        raise StorageError(f"{path} is damaged: {cause}. {remedy}") from None


def check_integrity(database: sqlite3.Connection) -> None:
    for table in ("rooms", "seats", "phases", "rounds", "history"):
        database.execute(f"SELECT record FROM {table} LIMIT 0")
    if version_of(database) >= 2:
        database.execute("SELECT 1 FROM bans, holdings, holders LIMIT 0")
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)


def open_for_writing(folder: Path) -> sqlite3.Connection:
    path = folder / DATABASE_NAME
    try:
        for file in folder.glob(f"{DATABASE_NAME}*"):
            file.chmod(0o600)  # a restored backup may be readable by all
        database = sqlite3.connect(path, timeout=_MIGRATION_WAIT_S)
        database.execute("PRAGMA journal_mode = WAL")
        # A commit reaches the system without waiting for the disk: safe from kill -9, not from a power cut.
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
        if versions := range(version_of(database) + 1, SCHEMA_VERSION + 1):
            _migrate(database, versions)
        wait_for_locks(database, patiently=True)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"Cannot write {path}: {error}. Check the folder's space and permissions."
        ) from None
    return database


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def wait_for_locks(database: sqlite3.Connection, *, patiently: bool) -> None:
    database.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_MS if patiently else 0}")


def _migrate(database: sqlite3.Connection, versions: range) -> None:
    """Migrate in one transaction, so that a failure or a crash leaves the older format whole."""
    steps = "\n".join(_script(f"migration-{version}.sql") for version in versions)
    try:
        database.executescript(f"BEGIN IMMEDIATE;\n{steps}\nCOMMIT;")
    except sqlite3.Error:
        database.close()
        raise


def _script(name: str) -> str:
    return files("minepot.server.storage").joinpath(name).read_text("utf-8")
