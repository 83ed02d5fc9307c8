"""A host's erasures and renames, as they apply to the history.

Rewriting a room's past matches could hold up every other room's commit. So each amendment is one small row,
and is applied whenever a match is read.
"""

import sqlite3

from attrs import evolve

from ..room.match import rank
from ..room.seats import ERASED_NAME
from .database import version_of
from .records import FinishedMatch, Standing, load

_SINCE_THE_MATCH = "SELECT seat, name FROM amendments WHERE room = ? AND opened_ms = ? AND last_match >= ?"


def load_match(database: sqlite3.Connection, room: str, match_id: int, data: bytes) -> FinishedMatch:
    """Return a match of the history as it is to be shown."""
    match = load(data, FinishedMatch)
    if match.opened_ms is None or version_of(database) < 4:
        return match
    names = dict(database.execute(_SINCE_THE_MATCH, (room, match.opened_ms, match_id)))
    new_names = {each.name: names[each.id] or ERASED_NAME for each in match.players if each.id in names}
    if not new_names:
        return match

    def renamed(player: Standing) -> Standing:
        kick = player.kick and evolve(player.kick, by=new_names.get(player.kick.by or "", player.kick.by))
        return evolve(player, name=new_names.get(player.name, player.name), kick=kick)

    erased = {seat_id for seat_id, name in names.items() if name is None}
    ranks = rank([renamed(each) for each in match.players if each.id not in erased])
    return evolve(
        match,
        players=tuple([evolve(each, rank=place) for each, place in ranks.items()]),
        erased=tuple(
            [renamed(each) for each in (*match.erased, *match.players) if each.id in erased or not each.rank]
        ),
        stopped_by=new_names.get(match.stopped_by or "", match.stopped_by),
    )
