"""From records back to rooms: every seat offline, and the interrupted round open again without picks."""

import sqlite3

from attrs import asdict

from minepot.protocol.settings import Settings

from ..room.match import Match, Result, Round
from ..room.play import AUTO_START_PAUSE_MS
from ..room.seats import Kick, Seat
from ..room.setup import Setup, board_from_layout
from ..room.state import Lobby, Picking, RoomState, StandingRoomConfig
from . import records
from .database import version_of
from .records import load


def restore_rooms(database: sqlite3.Connection, now_ms: int) -> list[RoomState]:
    rows = database.execute("SELECT name, record FROM rooms").fetchall()
    return [_room(database, name, load(data, records.RoomRecord), now_ms) for name, data in rows]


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
    elif phase.result:
        state.phase = Lobby(_result(state, phase.result), auto_start_from_ms=now_ms + AUTO_START_PAUSE_MS)
    return state


def _seat(record: records.SeatRecord) -> Seat:
    fields = asdict(record)
    fields["owner"] = record.owner or record.address  # format 1 had no owners
    fields["kick"] = record.kick and Kick(**fields["kick"])
    return Seat(role="spectator" if fields.pop("spectator") else "player", **fields)


def _match(
    state: RoomState, record: records.RunningMatchRecord, played: list[records.RoundRecord], now_ms: int
) -> Match:
    seats = {seat.id: seat for seat in state.seats}
    players = {seat_id: seats.pop(seat_id) for seat_id in record.players}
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
    open_round = Round(round_number, now_ms + min(state.setup.settings.round_ms, match_ms))
    return Match(
        record.number,
        board,
        opening,
        list(players.values()),
        now_ms + match_ms,
        open_round,
        scored_picks=scored_picks,
    )


def _result(state: RoomState, record: records.ResultRecord) -> Result:
    ranks = {}
    for each in record.players:
        gone = Seat(
            id=each.id, name=each.name, role="player", bot=each.bot, score=each.score, total=each.total
        )
        ranks[state.seats.with_id(each.id) or gone] = each.rank
    return Result(record.number, record.reason, record.solution, ranks, record.stopped_by)
