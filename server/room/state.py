"""Everything that a room knows. Only `Room` changes it; what shows or stores a room reads it."""

from attrs import Factory, define, field, frozen

from minepot.engine.review.record import MatchRecord, RoundLog
from minepot.protocol.codes import Refusal
from minepot.protocol.settings import Settings

from ..addresses import address_group
from .match import Match, Result
from .seats import Seat, Seats
from .setup import Setup


@frozen
class Lobby:
    result: Result | None = None  # of the last match
    auto_start_from_ms: int = 0  # the end of the pause after it
    gathering_since_ms: int | None = None  # since when there have been enough players for an auto-start
    start_ms: int | None = None  # of that auto-start


@frozen
class Picking:
    match: Match


@frozen
class Holding:
    match: Match
    reveal_ms: int


Phase = Lobby | Picking | Holding


@frozen
class StandingRoomConfig:
    """This is what the operator's configuration gives a standing room."""

    settings: Settings
    bots: tuple[str, ...] = ()
    password_hash: str | None = field(default=None, repr=False)
    hosted: bool = True


@define
class RoomState:
    name: str
    setup: Setup
    password_hash: str | None = field(default=None, repr=False)
    seats: Seats = Factory(Seats)
    phase: Phase = Factory(Lobby)
    last_seat_id: int = 0
    last_match_number: int = 0
    closed: bool = False  # to newcomers
    banned: set[str] = Factory(set)  # address groups
    standing: StandingRoomConfig | None = None  # as far as it has been applied
    creator: str | None = None  # an address
    sponsor: str | None = None  # the address that last set the room going, and so pays for its time
    draining: bool = False
    stored_match: RoundLog | MatchRecord | None = None  # after a restart, until it is taken for the review

    @property
    def match(self) -> Match | None:
        """Return the running match."""
        return None if isinstance(self.phase, Lobby) else self.phase.match

    def require_host(self, seat: Seat) -> None:
        host = self.seats.host
        if host is None:
            raise Refusal("not_host", "Only a host can do that, and this room has none.")
        if seat is not host:
            raise Refusal("not_host", f"Only the host, {host.name}, can do that.")

    def require_welcome(self, address: str | None) -> None:
        """Refuse a newcomer whom the host keeps out."""
        if address and address_group(address) in self.banned:
            raise Refusal("banned", "The host has banned your address from this room.", "by_host")
        if self.closed:
            raise Refusal("room_closed", "The host has closed this room to newcomers.")
