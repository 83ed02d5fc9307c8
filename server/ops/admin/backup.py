"""Copies a database while its server writes to it. It runs in the operator's process, and takes no lock."""

import os
import sqlite3
import tempfile
from pathlib import Path

from ...storage.database import StorageError, reading


def back_up(folder: Path, target: Path) -> None:
    """`target` appears whole or not at all, readable by its owner alone. Raises `StorageError`."""
    try:
        descriptor, name = tempfile.mkstemp(dir=target.parent, prefix="minepot-backup.")
        os.close(descriptor)
        draft = Path(name)
        try:
            _copy(folder, draft, target)
            with draft.open("r+b") as copy:
                os.fsync(copy)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None


def _copy(folder: Path, draft: Path, target: Path) -> None:
    with reading(folder) as database:
        try:
            # From one snapshot. SQLite's backup call starts again after each write, and so may never end.
            database.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(draft),))
        except sqlite3.OperationalError as error:
            raise StorageError(f"Cannot write {target}: {error}. Choose another place.") from None
