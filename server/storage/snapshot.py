"""From a running room to records."""

from minepot.engine.board import MINE
from minepot.protocol.settings import Settings

from ..room.facts import MatchEnded, RoundScored
from ..room.match import Match, Result
from ..room.seats import Seat
from ..room.setup import OPENING
from ..room.state import Lobby, RoomState
from . import records


def room(state: RoomState) -> records.RoomRecord:
    settings, layout = _settings(state.setup.settings), state.setup.layout
    return records.RoomRecord(
        settings, layout, state.password_hash, state.last_seat_id, state.last_match_number
    )


def seat(seat: Seat) -> records.SeatRecord:
    return records.SeatRecord(
        id=seat.id,
        name=seat.name,
        spectator=seat.is_spectator,
        bot=seat.bot,
        strategy=seat.strategy,
        token_hash=seat.token_hash,
        address=seat.address,
        departed=seat.departed,
        score=seat.score,
        total=seat.total,
    )


def phase(state: RoomState, now_ms: int) -> records.PhaseRecord:
    if not isinstance(state.phase, Lobby):
        return records.PhaseRecord(match=_match(state.phase.match, now_ms))
    if result := state.phase.result:
        return records.PhaseRecord(
            result=records.ResultRecord(result.match, result.reason, result.solution, _standings(result))
        )
    return records.PhaseRecord()


def scored_round(fact: RoundScored) -> records.RoundRecord:
    picks = [(seat.id, cell, mine, seat.score, seat.total) for seat, (cell, mine), _, _ in fact.picks]
    offline = [seat for seat in fact.match.players if not seat.connected]
    return records.RoundRecord(
        number=fact.round,
        match_ms=fact.match_ms,
        picks=tuple(picks),
        offline=tuple([seat.id for seat in offline]),
        departed=tuple([seat.id for seat in offline if seat.departed]),
    )


def finished_match(state: RoomState, fact: MatchEnded, ended_at: int) -> records.FinishedMatch:
    return records.FinishedMatch(
        number=fact.match.number,
        ended_at=ended_at,
        reason=fact.result.reason,
        rounds=fact.match.round.number,
        scored_picks=fact.match.scored_picks,
        settings=_settings(state.setup.settings),
        layout=_layout(fact.match),
        players=_standings(fact.result),
    )


def _settings(s: Settings) -> records.SettingsRecord:
    return records.SettingsRecord(
        s.rows, s.cols, s.mines, s.match_ms, s.round_ms, s.hold_ms, s.odds, s.auto_start
    )


def _match(match: Match, now_ms: int) -> records.MatchRecord:
    board = match.board
    return records.MatchRecord(
        number=match.number,
        layout=_layout(match),
        revealed=tuple([cell for cell in range(board.rows * board.cols) if not board.is_hidden(cell)]),
        players=tuple([seat.id for seat in match.players]),
        round=match.round.number,
        match_ms=max(match.ends_ms - now_ms, 0),
        scored_picks=match.scored_picks,
    )


def _layout(match: Match) -> tuple[str, ...]:
    cells = [MINE if char == MINE else "." for char in match.board.solution]
    cells[match.opening] = OPENING
    cols = match.board.cols
    return tuple(["".join(cells[start : start + cols]) for start in range(0, len(cells), cols)])


def _standings(result: Result) -> tuple[records.Standing, ...]:
    ranks = result.ranks.items()
    return tuple([records.Standing(s.id, s.name, s.bot, rank, s.score, s.total) for s, rank in ranks])
