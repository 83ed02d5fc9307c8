"""Writes each room's facts as they happen. If the disk fails, matches go on and it catches up later."""

import logging
import sqlite3
import time
from collections import deque
from pathlib import Path

from attrs import frozen

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..room.facts import (
    Configured,
    Fact,
    MatchEnded,
    MatchStarted,
    RoomClosed,
    RoundScored,
    SeatChanged,
)
from ..room.seats import Seat
from ..room.state import RoomState
from . import database, snapshot
from .records import FinishedMatch, dump
from .restore import restore_rooms

RETRY_S = 2
UNWRITTEN_MATCHES = 1_000  # leaderboards held in memory while the disk fails; past it the oldest are lost

log = logging.getLogger(__name__)


@frozen
class Retention:
    """The oldest finished matches are deleted past either bound."""

    matches: int = 10_000
    megabytes: int = 1_000


class Store:
    """Opening raises `StorageError`, and writes nothing to a database until all of it has been read."""

    def __init__(self, folder: Path, clock: Clock, retention: Retention) -> None:
        self.failures = 0
        self._clock = clock
        self._retention = retention
        self._lock = database.lock_folder(folder)
        try:
            database.create_if_missing(folder)
            with database.reading(folder) as stored:
                database.check_integrity(stored)
                self._restored = restore_rooms(stored, self._now_ms())
            self._db = database.open_for_writing(folder)
        except database.StorageError:
            self._lock.release()
            raise
        self._stored_names = {state.name for state in self._restored}
        self._behind: dict[str, RoomState | None] = {}  # rooms whose writes were missed; None once closed
        self._unwritten_matches: deque[tuple[str, FinishedMatch]] = deque(maxlen=UNWRITTEN_MATCHES)
        self._retry_timer = Timer(clock)

    @property
    def failing(self) -> bool:
        return self._retry_timer.active

    def take_restored_rooms(self) -> list[RoomState]:
        rooms, self._restored = self._restored, []
        return rooms

    def observe(self, state: RoomState, facts: list[Fact]) -> None:
        """Commit the facts together, so that a crash leaves all of them or none."""
        if state.name in self._behind:
            self._fall_behind(state, facts)
            return
        try:
            with self._db:
                for fact in facts:
                    self._write(state, fact)
        except sqlite3.Error as error:
            if not self.failing:
                log.error("storage failed, so a restart would lose progress; matches go on: %s", error)
                self._retry_timer.set(RETRY_S, self._catch_up)
            self._fall_behind(state, facts)
        else:
            (self._stored_names.discard if _closes(facts) else self._stored_names.add)(state.name)

    def close(self) -> None:
        if self.failing:
            self._catch_up()
        self._retry_timer.cancel()
        self._db.close()
        self._lock.release()

    # Writing

    def _write(self, state: RoomState, fact: Fact) -> None:
        match fact:
            case RoundScored():
                row = (state.name, fact.round if fact.picks else 0, dump(snapshot.scored_round(fact)))
                self._db.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?, ?)", row)
            case SeatChanged(seat, change) if change != "disconnected":  # a restart has everyone offline
                if change == "joined":
                    self._write_settings(state)
                self._write_seat(state, seat)
            case Configured():
                self._write_settings(state)
            case MatchStarted():
                self._write_snapshot(state)
            case MatchEnded():
                rounds = "SELECT record FROM rounds WHERE room = ? AND slot > 0 ORDER BY slot"
                played = [data for (data,) in self._db.execute(rounds, (state.name,))]
                self._write_history(
                    state.name, snapshot.finished_match(state, fact, int(time.time())), played
                )
                self._write_snapshot(state)
            case RoomClosed():
                self._delete_room(state.name)

    def _write_settings(self, state: RoomState) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO rooms VALUES (?, ?)", (state.name, dump(snapshot.room(state)))
        )

    def _write_seat(self, state: RoomState, seat: Seat) -> None:
        if state.seats.with_id(seat.id):
            row = (state.name, seat.id, dump(snapshot.seat(seat)))
            self._db.execute("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", row)
        else:
            self._db.execute("DELETE FROM seats WHERE room = ? AND id = ?", (state.name, seat.id))

    def _write_snapshot(self, state: RoomState) -> None:
        self._write_settings(state)
        self._delete(state.name, "seats", "rounds")
        seats = [(state.name, seat.id, dump(snapshot.seat(seat))) for seat in state.seats]
        self._db.executemany("INSERT INTO seats VALUES (?, ?, ?)", seats)
        phase = dump(snapshot.phase(state, self._now_ms()))
        self._db.execute("INSERT OR REPLACE INTO phases VALUES (?, ?)", (state.name, phase))

    def _write_history(self, room: str, match: FinishedMatch, rounds: list[bytes]) -> None:
        row = (room, dump(match), b"[" + b",".join(rounds) + b"]")
        newest = self._db.execute(
            "INSERT INTO history (room, record, rounds) VALUES (?, ?, ?)", row
        ).lastrowid
        self._db.execute("DELETE FROM history WHERE id <= ? - ?", (newest, self._retention.matches))
        delete_oldest = "DELETE FROM history WHERE id = (SELECT min(id) FROM history) AND id < ?"
        while self._used_bytes() > self._retention.megabytes * 1_000_000:
            if not self._db.execute(delete_oldest, (newest,)).rowcount:
                break

    def _delete_room(self, name: str) -> None:
        self._db.execute("DELETE FROM rooms WHERE name = ?", (name,))
        self._delete(name, "seats", "phases", "rounds")

    def _delete(self, room: str, *tables: str) -> None:
        for table in tables:
            self._db.execute(f"DELETE FROM {table} WHERE room = ?", (room,))

    def _used_bytes(self) -> int:
        pragmas = ("page_count", "freelist_count", "page_size")
        pages, free, size = (int(self._db.execute(f"PRAGMA {name}").fetchone()[0]) for name in pragmas)
        return (pages - free) * size

    def _now_ms(self) -> int:
        return round(float(self._clock.seconds()) * 1000)

    # While the disk fails

    def _fall_behind(self, state: RoomState, facts: list[Fact]) -> None:
        self.failures += 1
        for fact in facts:
            if isinstance(fact, MatchEnded):
                self._unwritten_matches.append(
                    (state.name, snapshot.finished_match(state, fact, int(time.time())))
                )
        self._behind[state.name] = None if _closes(facts) else state
        if _closes(facts) and state.name not in self._stored_names:
            del self._behind[state.name]

    def _catch_up(self) -> None:
        try:
            while self._unwritten_matches:
                with self._db:
                    self._write_history(*self._unwritten_matches[0], rounds=[])
                self._unwritten_matches.popleft()
            for name, state in list(self._behind.items()):
                with self._db:
                    self._delete_room(name)
                    if state:
                        self._write_snapshot(state)
                (self._stored_names.add if state else self._stored_names.discard)(name)
                del self._behind[name]
        except sqlite3.Error:
            self.failures += 1
            self._retry_timer.set(RETRY_S, self._catch_up)
        else:
            log.info("storage works again, and has caught up")


def _closes(facts: list[Fact]) -> bool:
    return isinstance(facts[-1], RoomClosed)
