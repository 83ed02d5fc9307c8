"""Tells the operator what happens in the rooms."""

import logging
from itertools import islice

from .room.facts import Fact, MatchEnded, MatchStarted, RoomClosed, SeatChanged
from .room.state import RoomState

_NAMED_LEADERS = 3
_VERBS = {"kicked": "was kicked", "expired": "did not come back", "renamed": "took this name"}

log = logging.getLogger("minepot.rooms")


def log_facts(state: RoomState, facts: list[Fact]) -> None:
    for fact in facts:
        if line := _describe(fact):
            log.info("%s: %s", state.name, line, extra={"fields": {"room": state.name}})


def _describe(fact: Fact) -> str | None:
    match fact:
        case SeatChanged(seat, change):
            arrival = change in ("joined", "resumed")
            origin = f" from {seat.address or 'inside the server'}" if arrival else ""
            role = " to watch" if arrival and seat.is_spectator else ""
            return f"{seat.name} (#{seat.id}) {_VERBS.get(change, change)}{origin}{role}"
        case MatchStarted(match):
            board = f"{match.board.rows}x{match.board.cols} with {match.board.mines} mines"
            return f"match {match.number} started: {len(match.players)} players, {board}"
        case MatchEnded(match, result):
            leaders = islice(result.ranks.items(), _NAMED_LEADERS)
            podium = ", ".join(f"{rank}. {seat.name} {seat.score:+}" for seat, rank in leaders)
            return f"match {match.number} ended ({result.reason}) in round {match.round.number}: {podium}"
        case RoomClosed():
            return "closed"
    return None
