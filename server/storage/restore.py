"""From records back to rooms: every seat offline, and the interrupted round open again.

That round starts afresh, unless a pause or a clean stop stored its clock and its picks.
"""

import sqlite3
from collections import Counter

from attrs import asdict

from minepot.engine.review.record import MatchRecord
from minepot.protocol.settings import Settings

from ..room.evening import Label
from ..room.match import Choice, Match, Pause, Result, Round
from ..room.play import AUTO_START_PAUSE_MS
from ..room.seats import Kick, Seat
from ..room.setup import Setup, board_from_layout
from ..room.state import Lobby, Picking, RoomState, StandingRoomConfig
from . import records
from .amendments import load_match
from .database import version_of
from .members import restore_members
from .records import load
from .reviewing import round_log, stored_record
from .snapshot import Moment


def restore_rooms(database: sqlite3.Connection, now: Moment) -> tuple[list[RoomState], list[Label]]:
    """Return the rooms that were open, and the labels of those that are kept."""
    states, labels = [], []
    for name, data in database.execute("SELECT name, record FROM rooms").fetchall():
        record = load(data, records.RoomRecord)
        if record.kept_until_ms is None:
            states.append(_room(database, name, record, now))
        else:
            labels.append(
                Label(name, record.creator, record.last_match_number > 0, record.kept_until_ms / 1000)
            )
    return states, labels


def restore_room(database: sqlite3.Connection, name: str, now: Moment) -> RoomState | None:
    row = database.execute("SELECT record FROM rooms WHERE name = ?", (name,)).fetchone()
    return _room(database, name, load(row[0], records.RoomRecord), now) if row else None


def alive_at(database: sqlite3.Connection) -> int | None:
    if version_of(database) < 4:
        return None
    row = database.execute("SELECT record FROM server WHERE name = 'alive_at'").fetchone()
    return load(row[0], int) if row else None


def restore_bans(database: sqlite3.Connection) -> list[records.Ban]:
    if version_of(database) < 2:
        return []
    return [load(data, records.Ban) for (data,) in database.execute("SELECT record FROM bans")]


def _room(database: sqlite3.Connection, name: str, record: records.RoomRecord, now: Moment) -> RoomState:
    settings = Settings(**asdict(record.settings), fixed=record.layout is not None)
    state = RoomState(name, Setup(settings, record.layout), record.password_hash)
    state.last_seat_id, state.last_match_number = record.last_seat_id, record.last_match_number
    state.closed, state.banned = record.closed, set(record.banned)
    state.creator, state.sponsor = record.creator, record.sponsor
    state.chosen, state.opened_ms = set(record.chosen), record.opened_ms
    state.last_used, state.last_person = _date(record.last_used_ms), _date(record.last_person_ms)
    if standing := record.terms:
        state.standing = StandingRoomConfig(
            Settings(**asdict(standing.settings)), standing.bots, standing.password_hash, standing.hosted
        )
        state.seats.set_hosted(standing.hosted)
    rows = database.execute("SELECT record FROM seats WHERE room = ? ORDER BY id", (name,))
    seats = [_seat(load(data, records.SeatRecord)) for (data,) in rows]
    for seat in seats:
        if not seat.erased:
            state.seats.add(seat)
    state.seats.appoint(state.seats.with_id(record.appointed_host or 0))

    row = database.execute("SELECT record FROM phases WHERE room = ?", (name,)).fetchone()
    phase = load(row[0], records.PhaseRecord) if row else records.PhaseRecord()
    if phase.match:
        rounds = database.execute("SELECT record FROM rounds WHERE room = ?", (name,))
        played = sorted((load(data, records.RoundRecord) for (data,) in rounds), key=lambda each: each.number)
        state.phase = Picking(_match(state, seats, phase.match, played, now.ms))
        _reopen_round(database, name, state.phase.match, now)
        if not phase.match.scored_picks:  # or else rounds were lost while storage failed
            state.stored_match = round_log(played)
    elif phase.result:
        state.phase = Lobby(_result(state, phase.result), auto_start_from_ms=now.ms + AUTO_START_PAUSE_MS)
        state.stored_match = _last_match(database, name, phase.result)
    restore_members(database, state)
    return state


def _date(unix_ms: int | None) -> float | None:
    return None if unix_ms is None else unix_ms / 1000


def _last_match(database: sqlite3.Connection, name: str, result: records.ResultRecord) -> MatchRecord | None:
    """The history's last match under a room's name may be an older room's, or may lack rounds."""
    last = "SELECT record, rounds, id FROM history WHERE room = ? ORDER BY id DESC LIMIT 1"
    if (row := database.execute(last, (name,)).fetchone()) is None:
        return None
    match, rounds = load_match(database, name, row[2], row[0]), load(row[1], tuple[records.RoundRecord, ...])
    solution = tuple(board_from_layout(match.layout)[0].solution_rows())
    is_whole = sum(len(each.picks) for each in rounds) == match.scored_picks
    is_it = (match.number, solution) == (result.number, result.solution)
    return stored_record(match, rounds) if is_it and is_whole else None


def _seat(record: records.SeatRecord) -> Seat:
    fields = asdict(record)
    fields["origin"] = fields.pop("owner") or record.address  # format 1 had none
    fields["kick"] = record.kick and Kick(**fields["kick"])
    return Seat(role="spectator" if fields.pop("spectator") else "player", **fields)


def _match(
    state: RoomState,
    stored: list[Seat],
    record: records.RunningMatchRecord,
    played: list[records.RoundRecord],
    now_ms: int,
) -> Match:
    seats = {seat.id: seat for seat in stored}
    latecomers = [seat.id for seat in stored if seat.first_round > 1]
    players = {seat_id: seats.pop(seat_id) for seat_id in sorted({*record.players, *latecomers})}
    for seat in seats.values():
        if not seat.is_spectator:
            seat.role = "waiting"
    board, opening = board_from_layout(record.layout)
    board.reveal(record.revealed)
    round_number, match_ms = record.round, record.match_ms
    scored_picks = record.scored_picks + sum(len(scored.picks) for scored in played)
    for scored in played:
        round_number, match_ms = scored.number + 1, scored.match_ms
        for seat_id, cell, _, score, total in scored.picks:
            board.reveal([cell])
            players[seat_id].score, players[seat_id].total = score, total
    length_ms = min(state.setup.settings.round_ms, match_ms)
    open_round = Round(round_number, now_ms + length_ms, length_ms)
    match = Match(
        record.number,
        board,
        opening,
        list(players.values()),
        now_ms + match_ms,
        open_round,
        scored_picks=scored_picks,
        last_seat_id=record.last_seat_id,
        erased={seat.id: seat for seat in stored if seat.erased},
        offered_ms=played[-1].offered_ms if played else record.offered_ms,
    )
    if state.setup.settings.tiebreak:
        _count_times(match, record, played)
    return match


def _count_times(match: Match, record: records.RunningMatchRecord, played: list[records.RoundRecord]) -> None:
    """A player has taken all the time that was offered, apart from what their picks left of their rounds."""
    spared_ms = Counter[int]()
    for seat_id, time_ms in zip(record.players, record.times_ms, strict=True):
        spared_ms[seat_id] = record.offered_ms - time_ms
    for scored in played:
        for pick, took_ms in zip(scored.picks, scored.took_ms, strict=True):
            spared_ms[pick[0]] += scored.length_ms - took_ms
    for seat in match.players:
        seat.time_ms = match.offered_ms - spared_ms[seat.id]


def _reopen_round(database: sqlite3.Connection, name: str, match: Match, now: Moment) -> None:
    if version_of(database) < 4:
        return
    row = database.execute("SELECT record FROM open_rounds WHERE room = ?", (name,)).fetchone()
    record = load(row[0], records.OpenRoundRecord) if row else None
    if record is None or record.number != match.round.number:
        return
    match.round = Round(record.number, now.ms + record.round_ms, record.length_ms)
    match.ends_ms = now.ms + record.match_ms
    players = {seat.id: seat for seat in match.players}
    for seat_id, cell, mine, took_ms in record.picks:
        seat = players[seat_id]
        match.round.took_ms[seat] = took_ms
        match.round.add(seat, Choice(cell, mine))
        match.round.suspend(seat)  # until its player is back
    if pause := record.pause:
        match.pause = Pause(now.ms, now.ms + max(pause.until_ms - now.unix_ms, 0), pause.by)


def _result(state: RoomState, record: records.ResultRecord) -> Result:
    ranks = {}
    for each in record.players:
        fields = asdict(each)
        rank = fields.pop("rank")
        fields["kick"] = each.kick and Kick(**fields["kick"])
        ranks[state.seats.with_id(each.id) or Seat(role="player", **fields)] = rank
    return Result(
        record.number, record.reason, record.solution, ranks, record.stopped_by, record.cause, record.scored
    )
