"""All that waits for the disk. Once it is made, only the store's thread commits.

Python's sqlite3 gives up the GIL around every statement, and can wait 5 ms for a busy reactor to return it.
So a batch of any size is one statement, which SQLite itself takes apart: see `changes.sql`.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from . import backup, database
from .changes import Change

_APPLY = """
    INSERT INTO changes
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),
        CAST(json_extract(value, '$[3]') AS BLOB)
    FROM json_each(CAST(? AS TEXT))"""

_TRIM = """
    WITH RECURSIVE tries (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM tries WHERE number < :tries)
    INSERT INTO trims SELECT :matches, :megabytes * 1000000 FROM tries"""


@frozen
class Retention:
    """Past either bound, the address with the most stored matches has its oldest one deleted."""

    matches: int = 10_000
    megabytes: int = 1_000


class Writer:
    def __init__(self, folder: Path, retention: Retention, *, syncs: bool) -> None:
        self._db = database.open_for_writing(folder, syncs=syncs)
        self._retention = retention
        self.flag = SpoiledFlag(folder, syncs=syncs)
        self.found_spoiled = self.flag.is_raised or backup.is_marked(self._db)
        self.flag.set(self.found_spoiled)
        if self.flag.is_raised:  # raising the flag can fail, and the mark then stands in
            with suppress(sqlite3.Error):  # at worst, the next start stops its matches too
                backup.remove_mark(self._db)

    def commit(self, changes: list[Change], *, matches: int, lowers_flag: bool) -> None:
        """Store all the changes or none. A failure raises the flag."""
        batch = (b"[%b]" % b",".join(changes),)
        try:
            if matches:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE")
                    self._db.execute(_APPLY, batch)
                    self._trim(matches)
            else:
                self._db.execute(_APPLY, batch)
        except Exception:
            self.flag.set(True)
            raise
        if lowers_flag:
            self.flag.set(False)

    def close(self) -> None:
        self._db.close()

    def _trim(self, tries: int) -> None:
        """Each new match usually pushes out one old one, so the first statement does nearly all."""
        before = None
        while before != self._db.total_changes:
            before = self._db.total_changes
            self._db.execute(_TRIM, asdict(self._retention) | {"tries": tries})
            tries = 1


class SpoiledFlag:
    """The flag is the name of an empty file, because renaming one works even on a full disk."""

    def __init__(self, folder: Path, *, syncs: bool) -> None:
        self._folder, self._syncs = folder, syncs
        self._raised, self._lowered = folder / "matches.spoiled", folder / "matches.sound"
        self.is_raised = self._synced_as_raised = self._raised.exists()
        with suppress(OSError):
            if not self.is_raised:
                self._lowered.touch(0o600)

    def set(self, raised: bool) -> None:
        self.set_without_a_sync(raised)
        if self._syncs and self._synced_as_raised != self.is_raised:
            self._synced_as_raised = self.is_raised
            database.sync_folder(self._folder)

    def set_without_a_sync(self, raised: bool) -> None:
        """This much outlasts a crash of the server, though not a power cut."""
        old, new = (self._lowered, self._raised) if raised else (self._raised, self._lowered)
        if raised != self.is_raised:
            with suppress(OSError):
                old.replace(new)
                self.is_raised = raised
