"""From a running room to records. Each field is spelled out, so that mypy checks what is stored."""

import time
from typing import NamedTuple

from attrs import asdict
from attrs.filters import exclude

from minepot.engine.board import HIDDEN
from minepot.protocol.settings import Settings

from ..addresses import address_group
from ..room.evening import kept_until
from ..room.facts import MatchEnded, Placing, RoundScored
from ..room.match import Match, Result
from ..room.seats import Kick, Seat
from ..room.state import RoomState, StandingRoomConfig
from . import records


class Moment(NamedTuple):
    ms: int  # on the game's clock, which means nothing after a restart
    unix_ms: int


def room(state: RoomState) -> records.RoomRecord:
    standing, appointed = state.standing, state.seats.appointed
    return records.RoomRecord(
        settings=_settings(state.setup.settings),
        layout=state.setup.layout,
        password_hash=state.password_hash,
        last_seat_id=state.last_seat_id,
        last_match_number=state.last_match_number,
        closed=state.closed,
        banned=tuple(sorted(state.banned)),
        terms=_standing(standing) if standing else None,
        appointed_host=appointed.id if appointed else None,
        creator=state.creator,
        sponsor=state.sponsor,
        chosen=tuple(sorted(state.chosen)),
        opened_ms=state.opened_ms,
        last_used_ms=_in_ms(state.last_used),
        last_person_ms=_in_ms(state.last_person),
        kept_until_ms=_in_ms(kept_until(state)) if state.shelved else None,
    )


def _in_ms(date: float | None) -> int | None:
    return None if date is None else round(date * 1000)


def holder(state: RoomState) -> str:
    """Whose share of the history the room's matches take."""
    return address_group(state.sponsor) if state.sponsor else f"room {state.name}"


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
        owner=seat.origin,
        kick=_kick(seat.kick),
        grace=seat.grace,
        presenter=seat.presenter,
        progress=seat.progress,
        idle=seat.idle,
        first_round=seat.first_round,
        time_ms=seat.time_ms,
        erased=seat.erased,
    )


def phase(state: RoomState, now_ms: int) -> records.PhaseRecord:
    if state.match:
        return records.PhaseRecord(match=_match(state.match, now_ms))
    return records.PhaseRecord(result=_result(state.result) if state.result else None)


def scored_round(fact: RoundScored, match: Match | None = None) -> records.RoundRecord:
    picks = tuple([(call.player, call.cell, call.mine, call.score, call.total) for call in fact.calls])
    offered_ms = match.offered_ms if match else 0
    return records.RoundRecord(
        fact.round,
        fact.match_ms,
        picks,
        fact.offline,
        fact.departed,
        fact.length_ms,
        fact.took_ms,
        offered_ms,
    )


def open_round(match: Match, now: Moment) -> records.OpenRoundRecord:
    opened, pause, clock_ms = match.round, match.pause, match.clock_ms(now.ms)
    picks = [(seat.id, cell, mine, opened.took_ms[seat]) for seat, (cell, mine) in opened.all_picks.items()]
    return records.OpenRoundRecord(
        number=opened.number,
        length_ms=opened.length_ms,
        round_ms=max(opened.ends_ms - clock_ms, 0),
        match_ms=max(match.ends_ms - clock_ms, 0),
        picks=tuple(picks),
        pause=records.PauseRecord(pause.by, now.unix_ms + pause.until_ms - now.ms) if pause else None,
    )


def finished_match(
    fact: MatchEnded, ended_at: int | None = None, opened_ms: int | None = None
) -> records.FinishedMatch:
    return records.FinishedMatch(
        number=fact.number,
        ended_at=int(time.time()) if ended_at is None else ended_at,
        reason=fact.reason,
        rounds=fact.rounds,
        scored_picks=fact.scored_picks,
        settings=_settings(fact.settings),
        layout=fact.layout,
        players=tuple(map(_placed, fact.placings)),
        stopped_by=fact.by.name if fact.by else None,
        cause=fact.cause,
        erased=tuple(map(_placed, fact.erased)),
        opened_ms=opened_ms,
    )


def _placed(placing: Placing) -> records.Standing:
    seat, rank, score, total, kick, first_round, time_ms = placing
    return records.Standing(
        seat.id, seat.name, seat.bot, rank, score, total, _kick(kick), first_round, seat.strategy, time_ms
    )


def _kick(kick: Kick | None) -> records.KickRecord | None:
    return records.KickRecord(kick.round, kick.by, kick.banned) if kick else None


def _standing(config: StandingRoomConfig) -> records.StandingConfigRecord:
    return records.StandingConfigRecord(
        _settings(config.settings), config.bots, config.password_hash, config.hosted
    )


def _settings(settings: Settings) -> records.SettingsRecord:
    return records.SettingsRecord(**asdict(settings, filter=exclude("fixed")))


def _match(match: Match, now_ms: int) -> records.RunningMatchRecord:
    board = match.board
    return records.RunningMatchRecord(
        number=match.number,
        layout=match.layout,
        revealed=tuple([cell for cell, char in enumerate("".join(board.visible_rows())) if char != HIDDEN]),
        players=tuple([seat.id for seat in match.players]),
        round=match.round.number,
        match_ms=max(match.ends_ms - match.clock_ms(now_ms), 0),
        scored_picks=match.scored_picks,
        last_seat_id=match.last_seat_id,
        offered_ms=match.offered_ms,
        times_ms=tuple([seat.time_ms for seat in match.players if seat.time_ms is not None]),
    )


def _result(result: Result) -> records.ResultRecord:
    players = tuple([_placed(Placing.of(seat, rank)) for seat, rank in result.ranks.items()])
    return records.ResultRecord(
        result.match, result.reason, result.solution, players, result.stopped_by, result.cause, result.scored
    )
