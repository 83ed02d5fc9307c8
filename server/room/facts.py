"""What happened in a room, for its log, its storage and its metrics. Facts never change, and hold secrets."""

from typing import Literal, NamedTuple

from attrs import frozen

from minepot.protocol.codes import StopCause
from minepot.protocol.events import EndReason, Rows
from minepot.protocol.requests import Span
from minepot.protocol.settings import Settings

from .seats import Kick, Seat

# A seat has `entered` a match that was running, or `returned` from being idle.
SeatChange = Literal[
    "joined",
    "renamed",
    "disconnected",
    "resumed",
    "left",
    "kicked",
    "expired",
    "entered",
    "idled",
    "returned",
]


class Who(NamedTuple):
    """This is a seat as it was at that moment."""

    id: int
    name: str
    address: str | None
    origin: str | None
    bot: bool
    in_server: bool
    spectator: bool
    strategy: str | None = None

    @classmethod
    def of(cls, seat: Seat) -> "Who":
        return cls(
            seat.id,
            seat.name,
            seat.address,
            seat.origin,
            seat.bot,
            seat.in_server,
            seat.is_spectator,
            seat.strategy,
        )


class ScoredCall(NamedTuple):
    """A scored pick, with its player's score and total after it."""

    player: int
    cell: int
    mine: bool
    score: int
    total: int


class Placing(NamedTuple):
    seat: Who
    rank: int
    score: int
    total: int
    kick: Kick | None
    first_round: int = 1
    time_ms: int | None = None


# Wherever a fact has `by`, None stands for the operator or the server itself.


@frozen
class SeatChanged:
    seat: Who
    change: SeatChange
    by: Who | None = None  # of a kick
    banned: bool = False


@frozen
class SeatRemoved:
    """The seat is out of the list. A player who departs from a match stays in it until the end."""

    seat: Who


@frozen
class HostAppointed:
    seat: Who
    by: Who | None = None


@frozen
class MembersChanged:
    """These members are new, changed or forgotten. The room's state says which."""

    ids: tuple[int, ...]


@frozen
class OwnerArrived:
    """A member has become an owner, by creating the room or with the host key."""

    seat: Who


@frozen
class MembersMerged:
    seat: Who
    into: str  # the name of their old self
    by: Who


@frozen
class PlayerRenamed:
    """The host has renamed a player, also in the matches that they played on these seats."""

    seat: Who
    seat_ids: frozenset[int]
    name: str
    by: Who
    has_played: bool  # a match to its end, so that the history may name them


@frozen
class PlayerErased:
    name: str
    seat_ids: frozenset[int]
    by: Who
    has_played: bool


@frozen
class TotalsReset:
    """Without `by`, the time was up."""

    span: Span
    by: Who | None


@frozen
class RoomUsed:
    """The room has noted the date on which somebody was there."""


@frozen
class Configured:
    settings: Settings
    by: Who | None


@frozen
class AccessChanged:
    closed: bool
    locked: bool
    by: Who | None
    lifted_bans: int = 0


@frozen
class StandingConfigChanged:
    """The operator has changed a standing room. A room without a host has no bans."""

    hosted: bool


@frozen
class MatchStarted:
    number: int
    settings: Settings
    players: int


@frozen
class PauseChanged:
    paused: bool
    by: Who | None


@frozen
class RoundScored:
    round: int
    calls: tuple[ScoredCall, ...]
    match_ms: int  # left
    offline: tuple[int, ...]  # players who were not connected at the reveal
    departed: tuple[int, ...]  # those of them who had left or been kicked
    length_ms: int = 0
    took_ms: tuple[int, ...] = ()  # for each of the calls, in a match with a tiebreak


@frozen
class MatchEnded:
    number: int
    reason: EndReason
    by: Who | None  # of a stop
    settings: Settings
    layout: Rows
    rounds: int
    scored_picks: int
    placings: tuple[Placing, ...]  # best first
    cause: StopCause | None = None
    erased: tuple[Placing, ...] = ()  # unranked, but the others' points depend on their picks


@frozen
class RoomEmptied:
    """This is what the store is told of a room that closes and is kept, beside what is left of that room."""


@frozen
class RoomClosed:
    """The room is over, with all its seats. A server that shuts down closes no room."""

    kept: bool = False  # its members stay, for whoever opens it next


Fact = (
    SeatChanged
    | SeatRemoved
    | HostAppointed
    | MembersChanged
    | OwnerArrived
    | MembersMerged
    | PlayerRenamed
    | PlayerErased
    | TotalsReset
    | RoomUsed
    | Configured
    | AccessChanged
    | StandingConfigChanged
    | MatchStarted
    | PauseChanged
    | RoundScored
    | MatchEnded
    | RoomEmptied
    | RoomClosed
)
