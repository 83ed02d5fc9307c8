"""Reads finished matches. It takes no lock, so it works while the server runs."""

from pathlib import Path

from attrs import frozen

from .database import StorageError, reading
from .records import FinishedMatch, RoundRecord, load


@frozen
class HistoryEntry:
    id: int
    room: str
    match: FinishedMatch


def list_matches(folder: Path, *, room: str | None = None, last: int | None = None) -> list[HistoryEntry]:
    """Oldest first."""
    query = "SELECT id, room, record FROM history WHERE room = coalesce(?, room) ORDER BY id DESC LIMIT ?"
    with reading(folder) as database:
        rows = database.execute(query, (room, last or -1)).fetchall()
        return [
            HistoryEntry(match_id, name, load(data, FinishedMatch)) for match_id, name, data in reversed(rows)
        ]


def read_match(folder: Path, match_id: int) -> tuple[HistoryEntry, tuple[RoundRecord, ...]]:
    """A match, and every round of it in which a pick was scored."""
    with reading(folder) as database:
        row = database.execute(
            "SELECT room, record, rounds FROM history WHERE id = ?", (match_id,)
        ).fetchone()
        if row is None:
            raise StorageError(f"No stored match has the id {match_id}. `minepot history` lists them.")
        entry = HistoryEntry(match_id, row[0], load(row[1], FinishedMatch))
        rounds = load(row[2], tuple[RoundRecord, ...])
    if sum(len(each.picks) for each in rounds) != entry.match.scored_picks:
        raise StorageError(
            f"Match {match_id} cannot be replayed: storage failed while it ran. Choose another."
        )
    return entry, rounds
