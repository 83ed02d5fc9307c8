"""The statements that write rooms, history and bans. The caller holds the transaction."""

import sqlite3

from attrs import frozen

from ..room import facts
from ..room.state import RoomState
from . import snapshot
from .records import Ban, FinishedMatch, dump

_OLDEST_OF_THE_LARGEST_HOLDER = """
    DELETE FROM history WHERE id = (SELECT min(id) FROM holdings WHERE holder = (
        SELECT holder FROM holders WHERE holder != :newest OR matches > 1
        ORDER BY {measure} DESC, rowid LIMIT 1
    ))"""


@frozen
class Retention:
    """Past either bound, whoever holds the most of the history loses their oldest match."""

    matches: int = 10_000
    megabytes: int = 1_000


class Writer:
    def __init__(self, database: sqlite3.Connection, retention: Retention) -> None:
        self._db = database
        self._retention = retention

    def fact(self, state: RoomState, fact: facts.Fact, now_ms: int) -> None:
        match fact:
            case facts.RoundScored():
                row = (state.name, fact.round if fact.calls else 0, dump(snapshot.scored_round(fact)))
                self._db.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?, ?)", row)
            case facts.SeatChanged() if fact.change != "disconnected":  # a restart has everyone offline
                if fact.change in ("joined", "kicked"):  # for the last id, and the bans
                    self._settings(state)
                self._seat(state, fact.seat.id)
            case (
                facts.Configured()
                | facts.AccessChanged()
                | facts.HostAppointed()
                | facts.StandingConfigChanged()
            ):
                self._settings(state)
            case facts.MatchStarted():
                self.room(state, now_ms)
            case facts.MatchEnded():
                rounds = "SELECT record FROM rounds WHERE room = ? AND slot > 0 ORDER BY slot"
                played = [data for (data,) in self._db.execute(rounds, (state.name,))]
                self.history(state.name, snapshot.holder(state), snapshot.finished_match(fact), played)
                self.room(state, now_ms)
            case facts.RoomClosed():
                self.delete_room(state.name)

    def room(self, state: RoomState, now_ms: int) -> None:
        self._settings(state)
        self._delete(state.name, "seats", "rounds")
        seats = [(state.name, seat.id, dump(snapshot.seat(seat))) for seat in state.seats]
        self._db.executemany("INSERT INTO seats VALUES (?, ?, ?)", seats)
        phase = dump(snapshot.phase(state, now_ms))
        self._db.execute("INSERT OR REPLACE INTO phases VALUES (?, ?)", (state.name, phase))

    def delete_room(self, name: str) -> None:
        self._db.execute("DELETE FROM rooms WHERE name = ?", (name,))
        self._delete(name, "seats", "phases", "rounds")

    def history(self, room: str, holder: str, match: FinishedMatch, rounds: list[bytes]) -> None:
        record, played = dump(match), b"[" + b",".join(rounds) + b"]"
        insert = "INSERT INTO history (room, record, rounds) VALUES (?, ?, ?)"
        match_id = self._db.execute(insert, (room, record, played)).lastrowid
        self._db.execute(
            "INSERT INTO holdings VALUES (?, ?, ?)", (match_id, holder, len(record) + len(played))
        )
        while measure := self._exceeded_measure():
            statement = _OLDEST_OF_THE_LARGEST_HOLDER.format(measure=measure)
            if not self._db.execute(statement, {"newest": holder}).rowcount:
                break

    def bans(self, bans: list[Ban]) -> None:
        self._db.execute("DELETE FROM bans")
        self._db.executemany("INSERT INTO bans VALUES (?, ?)", [(ban.network, dump(ban)) for ban in bans])

    def _settings(self, state: RoomState) -> None:
        row = (state.name, dump(snapshot.room(state)))
        self._db.execute("INSERT OR REPLACE INTO rooms VALUES (?, ?)", row)

    def _seat(self, state: RoomState, seat_id: int) -> None:
        if seat := state.seats.with_id(seat_id):
            row = (state.name, seat.id, dump(snapshot.seat(seat)))
            self._db.execute("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", row)
        else:
            self._db.execute("DELETE FROM seats WHERE room = ? AND id = ?", (state.name, seat_id))

    def _delete(self, room: str, *tables: str) -> None:
        for table in tables:
            self._db.execute(f"DELETE FROM {table} WHERE room = ?", (room,))

    def _exceeded_measure(self) -> str | None:
        if self._number("SELECT sum(matches) FROM holders") > self._retention.matches:
            return "matches"
        pages = self._number("PRAGMA page_count") - self._number("PRAGMA freelist_count")
        return (
            "bytes" if pages * self._number("PRAGMA page_size") > self._retention.megabytes * 10**6 else None
        )

    def _number(self, query: str) -> int:
        return int(self._db.execute(query).fetchone()[0])
