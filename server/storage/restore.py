"""From records back to rooms: every seat offline, and the interrupted round open again without picks."""

import sqlite3

from attrs import asdict

from minepot.engine.review.record import MatchRecord
from minepot.protocol.settings import Settings

from ..room.match import Match, Result, Round
from ..room.play import AUTO_START_PAUSE_MS
from ..room.seats import Kick, Seat
from ..room.setup import Setup, board_from_layout
from ..room.state import Lobby, Picking, RoomState, StandingRoomConfig
from . import records
from .database import version_of
from .records import load
from .reviewing import round_log, stored_record


def restore_rooms(database: sqlite3.Connection, now_ms: int) -> list[RoomState]:
    rows = database.execute("SELECT name, record FROM rooms").fetchall()
    rooms = {name: _room(database, name, load(data, records.RoomRecord), now_ms) for name, data in rows}
    for name, match_id in database.execute("SELECT room, max(id) FROM history GROUP BY room").fetchall():
        state = rooms.get(name)
        if state and isinstance(state.phase, Lobby) and state.phase.result:
            state.stored_match = _last_match(database, match_id, state.phase.result)
    return list(rooms.values())


def restore_bans(database: sqlite3.Connection) -> list[records.Ban]:
    if version_of(database) < 2:
        return []
    return [load(data, records.Ban) for (data,) in database.execute("SELECT record FROM bans")]


def _room(database: sqlite3.Connection, name: str, record: records.RoomRecord, now_ms: int) -> RoomState:
    settings = Settings(**asdict(record.settings), fixed=record.layout is not None)
    state = RoomState(name, Setup(settings, record.layout), record.password_hash)
    state.last_seat_id, state.last_match_number = record.last_seat_id, record.last_match_number
    state.closed, state.banned = record.closed, set(record.banned)
    state.creator, state.sponsor = record.creator, record.sponsor
    if standing := record.terms:
        state.standing = StandingRoomConfig(
            Settings(**asdict(standing.settings)), standing.bots, standing.password_hash, standing.hosted
        )
        state.seats.set_hosted(standing.hosted)
    for (data,) in database.execute("SELECT record FROM seats WHERE room = ? ORDER BY id", (name,)):
        state.seats.add(_seat(load(data, records.SeatRecord)))
    state.seats.appoint(state.seats.with_id(record.appointed_host or 0))

    row = database.execute("SELECT record FROM phases WHERE room = ?", (name,)).fetchone()
    phase = load(row[0], records.PhaseRecord) if row else records.PhaseRecord()
    if phase.match:
        rounds = database.execute("SELECT record FROM rounds WHERE room = ?", (name,))
        played = sorted((load(data, records.RoundRecord) for (data,) in rounds), key=lambda each: each.number)
        state.phase = Picking(_match(state, phase.match, played, now_ms))
        if not phase.match.scored_picks:  # or else rounds were lost while storage failed
            state.stored_match = round_log(played)
    elif phase.result:
        state.phase = Lobby(_result(state, phase.result), auto_start_from_ms=now_ms + AUTO_START_PAUSE_MS)
    return state


def _last_match(database: sqlite3.Connection, match_id: int, result: Result) -> MatchRecord | None:
    """The history's last match under a room's name may be an older room's, or may lack rounds."""
    row = database.execute("SELECT record, rounds FROM history WHERE id = ?", (match_id,)).fetchone()
    match, rounds = load(row[0], records.FinishedMatch), load(row[1], tuple[records.RoundRecord, ...])
    solution = tuple(board_from_layout(match.layout)[0].solution_rows())
    is_whole = sum(len(each.picks) for each in rounds) == match.scored_picks
    is_it = (match.number, solution) == (result.match, result.solution)
    return stored_record(match, rounds) if is_it and is_whole else None


def _seat(record: records.SeatRecord) -> Seat:
    fields = asdict(record)
    fields["owner"] = record.owner or record.address  # format 1 had no owners
    fields["kick"] = record.kick and Kick(**fields["kick"])
    return Seat(role="spectator" if fields.pop("spectator") else "player", **fields)


def _match(
    state: RoomState, record: records.RunningMatchRecord, played: list[records.RoundRecord], now_ms: int
) -> Match:
    seats = {seat.id: seat for seat in state.seats}
    latecomers = [seat.id for seat in state.seats if seat.first_round > 1]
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
    return Match(
        record.number,
        board,
        opening,
        list(players.values()),
        now_ms + match_ms,
        open_round,
        scored_picks=scored_picks,
        last_seat_id=record.last_seat_id,
    )


def _result(state: RoomState, record: records.ResultRecord) -> Result:
    ranks = {}
    for each in record.players:
        gone = Seat(
            id=each.id,
            name=each.name,
            role="player",
            bot=each.bot,
            score=each.score,
            total=each.total,
            first_round=each.first_round,
            strategy=each.strategy,
        )
        ranks[state.seats.with_id(each.id) or gone] = each.rank
    return Result(record.number, record.reason, record.solution, ranks, record.stopped_by)
