"""What happened in a room, for its log, its storage and its metrics. Facts never change, and hold secrets."""

from typing import Literal, NamedTuple

from attrs import frozen

from minepot.protocol.codes import StopCause
from minepot.protocol.events import EndReason, Rows
from minepot.protocol.requests import Span
from minepot.protocol.settings import Settings

from .match import Match, Result, ScoredPick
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
    first_round: int
    time_ms: int | None

    @classmethod
    def of(cls, seat: Seat, rank: int) -> "Placing":
        return cls(Who.of(seat), rank, seat.score, seat.total, seat.kick, seat.first_round, seat.time_ms)


@frozen
class Fact:
    """Wherever a fact has `by`, None stands for the operator or the server itself."""


@frozen
class SeatChanged(Fact):
    seat: Who
    change: SeatChange
    by: Who | None = None  # of a kick
    banned: bool = False


@frozen
class SeatRemoved(Fact):
    """The seat is out of the list. A player who departs from a match stays in it until the end."""

    seat: Who


@frozen
class HostAppointed(Fact):
    seat: Who
    by: Who | None = None


@frozen
class MembersChanged(Fact):
    """These members are new, changed or forgotten. The room's state says which."""

    ids: tuple[int, ...]


@frozen
class OwnerArrived(Fact):
    """A member has become an owner, by creating the room or with the host key."""

    seat: Who


@frozen
class MembersMerged(Fact):
    seat: Who
    into: str  # the name of their old self
    by: Who


@frozen
class PlayerRenamed(Fact):
    """The host has renamed a player, also in the matches that they played on these seats."""

    seat: Who
    seat_ids: frozenset[int]
    name: str
    by: Who
    has_played: bool  # a match to its end, so that the history may name them


@frozen
class PlayerErased(Fact):
    name: str
    seat_ids: frozenset[int]
    by: Who
    has_played: bool


@frozen
class TotalsReset(Fact):
    """Without `by`, the time was up."""

    span: Span
    by: Who | None


@frozen
class RoomUsed(Fact):
    """The room has noted the date on which somebody was there."""


@frozen
class Configured(Fact):
    settings: Settings
    by: Who | None


@frozen
class AccessChanged(Fact):
    closed: bool
    locked: bool
    by: Who | None
    lifted_bans: int = 0


@frozen
class StandingConfigChanged(Fact):
    """The operator has changed a standing room. A room without a host has no bans."""

    hosted: bool


@frozen
class MatchStarted(Fact):
    number: int
    settings: Settings
    players: int


@frozen
class PauseChanged(Fact):
    paused: bool
    by: Who | None


@frozen
class RoundScored(Fact):
    round: int
    calls: tuple[ScoredCall, ...]
    match_ms: int  # left
    offline: tuple[int, ...]  # players who were not connected at the reveal
    departed: tuple[int, ...]  # those of them who had left or been kicked
    length_ms: int
    took_ms: tuple[int, ...]  # for each of the calls, in a match with a tiebreak

    @classmethod
    def of(cls, match: Match, scored: list[ScoredPick], now_ms: int, *, tiebreak: bool) -> "RoundScored":
        calls = [ScoredCall(seat.id, *choice, seat.score, seat.total) for seat, choice, _, _ in scored]
        offline = [seat for seat in match.players if not seat.connected]
        return cls(
            round=match.round.number,
            calls=tuple(calls),
            match_ms=max(match.ends_ms - now_ms, 0),
            offline=tuple([seat.id for seat in offline]),
            departed=tuple([seat.id for seat in offline if seat.departed]),
            length_ms=match.round.length_ms,
            took_ms=tuple([match.round.took_ms[pick.seat] for pick in scored]) if tiebreak else (),
        )


@frozen
class MatchEnded(Fact):
    number: int
    reason: EndReason
    by: Who | None  # of a stop
    settings: Settings
    layout: Rows
    rounds: int
    scored_picks: int
    placings: tuple[Placing, ...]  # best first
    cause: StopCause | None
    erased: tuple[Placing, ...]  # unranked, but the others' points depend on their picks

    @classmethod
    def of(cls, match: Match, result: Result, settings: Settings, by: Who | None) -> "MatchEnded":
        return cls(
            number=match.number,
            reason=result.reason,
            by=by,
            settings=settings,
            layout=match.layout,
            rounds=match.round.number,
            scored_picks=match.scored_picks,
            placings=tuple([Placing.of(seat, rank) for seat, rank in result.ranks.items()]),
            cause=result.cause,
            erased=tuple([Placing.of(seat, 0) for seat in match.erased.values()]),
        )


@frozen
class RoomEmptied(Fact):
    """This is what the store is told of a room that closes and is kept, beside what is left of that room."""


@frozen
class RoomClosed(Fact):
    """The room is over, with all its seats. A server that shuts down closes no room."""

    kept: bool = False  # its members stay, for whoever opens it next
