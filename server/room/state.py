"""Everything that a room knows. Only `Room` changes it; what shows or stores a room reads it."""

from attrs import Factory, define, field, frozen

from minepot.engine.review.record import MatchRecord, RoundLog
from minepot.protocol.codes import Refusal
from minepot.protocol.settings import Settings

from ..addresses import address_group
from .match import Match, Result
from .members import Member, Members
from .seats import Seat, Seats
from .setup import Setup
from .totals import Totals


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
    settings: Settings
    bots: tuple[str, ...] = ()
    password_hash: str | None = field(default=None, repr=False)
    hosted: bool = True


@frozen(kw_only=True)
class HouseRules:
    """What the server's configuration says about a room. The defaults are for a room without a server."""

    strategies: tuple[str, ...] = ()  # that a host may add a bot with
    default_strategy: str = ""
    allow_layout: bool = False
    operators_settings: frozenset[str] = frozenset()  # the names of those that the operator has set
    most_absent: int = 0  # members without a seat
    hides_addresses: bool = False  # on a public server, the players of its own network are nobody's business


@define
class RoomState:
    name: str
    setup: Setup
    password_hash: str | None = field(default=None, repr=False)
    seats: Seats = Factory(Seats)
    members: Members = Factory(Members)
    phase: Phase = Factory(Lobby)
    last_seat_id: int = 0
    last_match_number: int = 0
    closed: bool = False  # to newcomers
    banned: set[str] = Factory(set)  # address groups
    standing: StandingRoomConfig | None = None  # as far as it has been applied
    creator: str | None = None  # an address
    sponsor: str | None = None  # the address that last set the room going, and so pays for its time
    draining: bool = False
    rules: HouseRules = Factory(HouseRules)
    stored_match: RoundLog | MatchRecord | None = None  # after a restart, until it is taken for the review
    chosen: set[str] = Factory(set)  # those of the friendlier settings that have been decided
    shelved: bool = False  # kept, but not open
    opened_ms: int = 0  # a Unix time, which tells it from earlier rooms of its name
    # These two are Unix times, and are noted only in a room with members.
    last_used: float | None = None
    last_person: float | None = None  # None between two evenings
    totals: Totals = field(init=False, default=Factory(lambda self: Totals(self.members), takes_self=True))

    @property
    def match(self) -> Match | None:
        """Return the running match."""
        return None if isinstance(self.phase, Lobby) else self.phase.match

    @property
    def result(self) -> Result | None:
        """Return the last match's result, until the next match starts."""
        return self.phase.result if isinstance(self.phase, Lobby) else None

    def require_lobby(self) -> None:
        if self.match:
            raise Refusal("match_running", "Wait until the match has ended.")

    def require_match(self) -> Match:
        if isinstance(self.phase, Lobby):
            raise Refusal("no_match", "No match is running.")
        return self.phase.match

    def free_name(self, wanted: str, member: Member | None = None, seat: Seat | None = None) -> str:
        """Return the name for that member or seat, with a number added if it is someone else's."""
        own = member.seats if member else [seat] if seat else []
        return self.seats.free_name(
            wanted, own, lambda name: self.members.with_name(name) not in (None, member)
        )

    def refresh_total(self, seat: Seat) -> None:
        """Set a seat's `total` from its member's evening, and their score in the running match."""
        if (member := self.members.with_seat_id(seat.id)) and not seat.is_spectator:
            running = [each.score for each in member.seats if self.match and each.role == "player"]
            seat.total = member.evening.points + sum(running)

    def forget_members(self, member_ids: list[int]) -> None:
        """Forget those of these members who have no seat, to keep their address within its share."""
        for member_id in member_ids:
            if (member := self.members.with_id(member_id)) and member.is_absent:
                self.members.forget(member)
        self.totals.changed()

    def waives_the_door(self, key_hash: str | None, *, spectator: bool) -> bool:
        """An owner needs no password and minds no ban. Nor does a member who takes over their own seat."""
        member = self.members.with_key_hash(key_hash)
        seat = member.playing_seat if member and not spectator else None
        return bool(member and member.owner) or bool(seat and not seat.departed)

    def require_welcome(self, address: str | None, key_hash: str | None) -> None:
        """Refuse someone whom the host keeps out. A member whose seat expired this evening is no newcomer."""
        if address and address_group(address) in self.banned:
            raise Refusal("banned", "The host has banned your address from this room.", "by_host")
        member = self.members.with_key_hash(key_hash)
        if self.closed and not (member and member.expected):
            raise Refusal("room_closed", "The host has closed this room to newcomers.")
