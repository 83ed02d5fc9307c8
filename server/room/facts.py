"""What happened in a room, for its log, its storage and its metrics. Facts hold secrets."""

from typing import Literal

from attrs import frozen

from .match import Match, Result, ScoredPick
from .seats import Seat

SeatChange = Literal["joined", "renamed", "disconnected", "resumed", "left", "kicked", "expired"]


@frozen
class SeatChanged:
    seat: Seat
    change: SeatChange


@frozen
class Configured:
    pass


@frozen
class MatchStarted:
    match: Match


@frozen
class RoundScored:
    match: Match
    round: int
    picks: list[ScoredPick]
    match_ms: int  # left


@frozen
class MatchEnded:
    match: Match
    result: Result


@frozen
class RoomClosed:
    """The room is over, with all its seats. A server that shuts down closes no room."""


Fact = SeatChanged | Configured | MatchStarted | RoundScored | MatchEnded | RoomClosed
