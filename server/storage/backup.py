"""A backup is a copy of the database, made in the operator's process whether or not a server is writing.

The matches that it holds as running go on after it is made, and show their mines when they end. So the copy
is marked with an empty table, and a server that finds the mark stops those matches with their scores. The
copy is not migrated, so the release that wrote the database can still open it.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from .database import StorageError, reading
from .private_file import private_draft

_MARK = "restored_from_backup"


def back_up(folder: Path, target: Path) -> None:
    """`target` appears whole or not at all, readable by its owner alone. A failure is a `StorageError`."""
    try:
        with private_draft(target) as draft, reading(folder) as database:
            try:
                # This reads one snapshot. SQLite's backup call restarts after each write, and may never end.
                database.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(draft),))
                with closing(sqlite3.connect(draft)) as copy:
                    copy.execute(f"CREATE TABLE IF NOT EXISTS {_MARK} (unused)")
            except sqlite3.OperationalError as error:
                raise StorageError(f"Cannot write {target}: {error}. Choose another place.") from None
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None


def is_marked(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (_MARK,)).fetchone())


def remove_mark(database: sqlite3.Connection) -> None:
    database.execute(f"DROP TABLE IF EXISTS {_MARK}")
