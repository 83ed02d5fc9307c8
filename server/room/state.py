"""Everything that a room knows. Only `Room` changes it; what shows or stores a room reads it."""

from attrs import Factory, define, field, frozen

from .match import Match, Result
from .seats import Seats
from .setup import Setup


@frozen
class Lobby:
    result: Result | None = None  # of the last match
    auto_start_from_ms: int = 0


@frozen
class Picking:
    match: Match


@frozen
class Holding:
    match: Match
    reveal_ms: int


Phase = Lobby | Picking | Holding


@define
class RoomState:
    name: str
    setup: Setup
    password_hash: str | None = field(default=None, repr=False)
    seats: Seats = Factory(Seats)
    phase: Phase = Factory(Lobby)
    last_seat_id: int = 0
    last_match_number: int = 0

    @property
    def match(self) -> Match | None:
        """The running match."""
        return None if isinstance(self.phase, Lobby) else self.phase.match
