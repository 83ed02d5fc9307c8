"""The store keeps each room's facts in SQLite as they happen. If the disk fails, matches go on.

A room hands over its facts before its players hear of them, and they are committed together. So, while the
disk works, whatever a player has been shown survives a crash. The store is in one of three states, and
`failing` is true in the last two.

- Up to date: `keep` commits at once.
- Failing: a write has failed. Nothing is tried until the retry, 2 s later, so that a held lock costs one wait
  in all. Facts are not queued, since they could pile up without limit. The store notes only what it owes:
  which rooms are behind, the leaderboards of the matches that end, and the latest list of bans.
- Catching up: the retry writes what is owed, 5 ms at a time so that no room stalls. A room that is behind is
  written whole, from its present state, and after that its facts are committed as usual. Another error leads
  back to failing. When nothing is owed, the store is up to date.

A stored match is "spoiled" if its mines may have been shown since it was stored. That happens when a match
ends while the store is failing, and when a backup is restored. A flag outside the database records it. A
server that starts with the flag raised stops all the matches that it restores, and then calls `settle`.

Closing makes one last try, and `unsaved` then says what is lost.
"""

import logging
import sqlite3
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..room.facts import Fact, MatchEnded, RoomClosed
from ..room.state import RoomState
from . import backup, database, snapshot
from .records import Ban, FinishedMatch
from .restore import restore_bans, restore_rooms
from .writing import Retention, Writer

__all__ = ["Retention", "Store"]

RETRY_S = 2
UNWRITTEN_MATCHES = 1_000  # leaderboards held in memory while the disk fails; past it the oldest are lost
CATCH_UP_SLICE_S = 0.005  # of a turn of the reactor
_NAMED_ROOMS = 10

log = logging.getLogger(__name__)


class Store:
    """Opening raises `StorageError`, and writes nothing to a database until all of it has been read."""

    def __init__(self, folder: Path, clock: Clock, retention: Retention) -> None:
        self.failures = 0
        self._clock = clock
        self._lock = database.lock_folder(folder)
        try:
            database.create_if_missing(folder)
            with database.reading(folder) as stored:
                database.check_integrity(stored)
                self._restored = restore_rooms(stored, self._now_ms())
                self.restored_bans = restore_bans(stored)
                from_backup = backup.is_marked(stored)
            self._db = database.open_for_writing(folder)
            self._flag = _SpoiledFlag(folder)
        except database.StorageError:
            self._lock.release()
            raise
        self.restored_count = len(self._restored)
        self.matches_were_spoiled = self._flag.is_raised or from_backup
        self._flag.set(self.matches_were_spoiled)
        if from_backup and self._flag.is_raised:  # raising the flag can fail, and the mark then stands in
            with suppress(sqlite3.Error):  # at worst, the next start stops its matches too
                backup.remove_mark(self._db)
        self._writer = Writer(self._db, retention)
        self._stored_names = {state.name for state in self._restored}
        self._behind: dict[str, RoomState | None] = {}  # rooms whose writes were missed; None once closed
        self._unwritten_matches: deque[tuple[str, str, FinishedMatch]] = deque(maxlen=UNWRITTEN_MATCHES)
        self._unwritten_bans: list[Ban] | None = None
        self._writable = True  # as far as the last try showed
        self._retry_timer = Timer(clock)

    @property
    def failing(self) -> bool:
        return self._retry_timer.active

    @property
    def unsaved(self) -> str:
        """This names what the database lacks, and is empty if it lacks nothing."""
        owed = []
        if self._behind:
            more = (
                f" and {len(self._behind) - _NAMED_ROOMS:,} more" if len(self._behind) > _NAMED_ROOMS else ""
            )
            owed.append(f"the latest changes in {', '.join(list(self._behind)[:_NAMED_ROOMS])}{more}")
        if self._unwritten_matches:
            owed.append(f"the results of finished matches ({len(self._unwritten_matches):,})")
        if self._unwritten_bans is not None:
            owed.append("the latest changes to the bans")
        return "; ".join(owed)

    def take_restored_rooms(self) -> list[RoomState]:
        rooms, self._restored = self._restored, []
        return rooms

    def keep(self, state: RoomState, facts: list[Fact]) -> None:
        """Commit the facts together, so that a crash leaves all of them or none."""
        if self._writable and state.name not in self._behind:
            try:
                with self._db:
                    for fact in facts:
                        self._writer.fact(state, fact, self._now_ms())
            except sqlite3.Error as error:
                self._fail(error)
            else:
                self._note_stored(state.name, stored=not _closes(facts))
                return
        self._fall_behind(state, facts)

    def keep_bans(self, bans: list[Ban]) -> None:
        self._unwritten_bans = bans
        if not self.failing:
            try:
                self._write_next()
            except sqlite3.Error as error:
                self._fail(error)

    def settle(self) -> None:
        """Call this once the matches that were spoiled have been stopped."""
        if not self.failing:
            self._flag.set(False)

    def close(self) -> None:
        if self.failing:
            with suppress(sqlite3.Error):
                while self._write_next():
                    pass
                self._flag.set(False)
        self._retry_timer.cancel()
        self._db.close()
        self._lock.release()

    def _note_stored(self, name: str, *, stored: bool) -> None:
        if stored:
            self._stored_names.add(name)
        else:
            self._stored_names.discard(name)

    def _now_ms(self) -> int:
        return round(self._clock.seconds() * 1000)

    # While the disk fails

    def _fail(self, error: sqlite3.Error) -> None:
        was_failing, self._writable = self.failing, False
        self._retry_timer.set(RETRY_S, self._catch_up)
        if not was_failing:
            database.wait_for_locks(self._db, patiently=False)
            log.error("storage failed, so a restart would lose progress; matches go on: %s", error)

    def _fall_behind(self, state: RoomState, facts: list[Fact]) -> None:
        self.failures += 1
        for fact in facts:
            if isinstance(fact, MatchEnded):
                self._flag.set(True)
                self._unwritten_matches.append(
                    (state.name, snapshot.holder(state), snapshot.finished_match(fact))
                )
        self._behind[state.name] = None if _closes(facts) else state
        if _closes(facts) and state.name not in self._stored_names:
            del self._behind[state.name]

    def _catch_up(self) -> None:
        until, self._writable = time.perf_counter() + CATCH_UP_SLICE_S, True
        try:
            while self._write_next():
                if time.perf_counter() > until:
                    self._retry_timer.set(0, self._catch_up)
                    return
        except sqlite3.Error:
            self.failures += 1
            self._writable = False
            self._retry_timer.set(RETRY_S, self._catch_up)
            return
        self._flag.set(False)
        database.wait_for_locks(self._db, patiently=True)
        log.info("storage works again, and has caught up")

    def _write_next(self) -> bool:
        """Write one of the things that are owed, and return whether there was any."""
        if self._unwritten_bans is not None:
            with self._db:
                self._writer.bans(self._unwritten_bans)
            self._unwritten_bans = None
        elif self._unwritten_matches:
            with self._db:
                self._writer.history(*self._unwritten_matches[0], rounds=[])
            self._unwritten_matches.popleft()
        elif self._behind:
            name, state = next(iter(self._behind.items()))
            with self._db:
                self._writer.delete_room(name)
                if state:
                    self._writer.room(state, self._now_ms())
            self._note_stored(name, stored=state is not None)
            del self._behind[name]
        else:
            return False
        return True


class _SpoiledFlag:
    """The flag is the name of an empty file, because renaming one works even on a full disk."""

    def __init__(self, folder: Path) -> None:
        self._raised, self._lowered = folder / "matches.spoiled", folder / "matches.sound"
        self.is_raised = self._raised.exists()
        with suppress(OSError):
            if not self.is_raised:
                self._lowered.touch(0o600)

    def set(self, raised: bool) -> None:
        old, new = (self._lowered, self._raised) if raised else (self._raised, self._lowered)
        if raised != self.is_raised:
            with suppress(OSError):
                old.replace(new)
                self.is_raised = raised


def _closes(facts: list[Fact]) -> bool:
    return isinstance(facts[-1], RoomClosed)
