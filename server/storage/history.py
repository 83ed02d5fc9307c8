"""Finished matches are read without a lock, so that this works while the server runs."""

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from .amendments import load_match
from .database import StorageError, reading
from .records import FinishedMatch, RoundRecord, load

_BATCH = 100  # matches


@frozen
class HistoryEntry:
    id: int
    room: str
    match: FinishedMatch


def iter_matches(folder: Path, *, room: str | None = None, last: int | None = None) -> Iterator[HistoryEntry]:
    """Yield the matches that had ended when it began, oldest first.

    Each batch is a query of its own. One long query would keep the server from emptying its -wal file
    for as long as a pager stood still.
    """
    in_room = "FROM history WHERE room = coalesce(?, room)"
    span = f"SELECT min(id), max(id) FROM (SELECT id {in_room} ORDER BY id DESC LIMIT ?)"
    batch = f"SELECT id, room, record {in_room} AND id BETWEEN ? AND ? ORDER BY id LIMIT {_BATCH}"
    with reading(folder) as database:
        [(first, newest)] = database.execute(span, (room, last or -1)).fetchall()
        while rows := database.execute(batch, (room, first, newest)).fetchall():
            for match_id, name, data in rows:
                yield HistoryEntry(match_id, name, load_match(database, name, match_id, data))
            first = rows[-1][0] + 1


def read_match(folder: Path, match_id: int) -> tuple[HistoryEntry, tuple[RoundRecord, ...]]:
    """Return a match, and every round of it in which a pick was scored."""
    with reading(folder) as database:
        row = database.execute(
            "SELECT room, record, rounds FROM history WHERE id = ?", (match_id,)
        ).fetchone()
        if row is None:
            raise StorageError(f"No stored match has the id {match_id}. `minepot history` lists them.")
        entry = HistoryEntry(match_id, row[0], load_match(database, row[0], match_id, row[1]))
        rounds = load(row[2], tuple[RoundRecord, ...])
    if sum(len(each.picks) for each in rounds) != entry.match.scored_picks:
        raise StorageError(
            f"Match {match_id} cannot be replayed: storage failed while it ran. Choose another."
        )
    return entry, rounds
