"""A room's totals are read without a lock, so that this works while the server runs."""

from pathlib import Path

from minepot.protocol.events import TotalsRow
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.requests import Span

from ..room.evening import KEPT_S, evening_has_ended, kept_until
from .database import StorageError, reading
from .restore import restore_room
from .snapshot import Moment


def read_totals(folder: Path, room: str, span: Span, date: float) -> tuple[TotalsRow, ...]:
    """Return the rows that a player would be sent on that date, whether or not the server has noticed it."""
    with reading(folder) as database:
        database.execute("BEGIN")  # so that all its queries see one moment
        state = restore_room(database, room, Moment(0, round(date * 1000)))
        names = [name for (name,) in database.execute("SELECT name FROM rooms ORDER BY name LIMIT 10")]
    if state is None:
        if room == MAIN_ROOM:  # it always exists, but is stored only once it has been used
            return ()
        others = f" It has: {', '.join(names)}." if names else ""
        raise StorageError(f"{folder} keeps no room called {room}.{others}")
    if state.last_used is not None:
        if date >= (state.last_used + KEPT_S if state.standing else kept_until(state)):
            return ()
        if evening_has_ended(state, date):
            state.totals.reset("evening")
            state.members.end_evening(seats_stay=False, regulars_stay=True)
    return state.totals.rows(span)
