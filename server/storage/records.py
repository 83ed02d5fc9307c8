"""The stored format. Changing a field here means a new schema version and a migration.
A field that a later format added has a default, so that older records are read as they are.

So that nothing else changes it by accident, records hold no class of the running room or of the protocol.
"""

from typing import Literal, TypeVar

import orjson
from attrs import frozen

from minepot.protocol.strict import strict_converter

Record = TypeVar("Record")
Reason = Literal["cleared", "time", "stopped"]
Cause = Literal["newcomer", "drain", "empty", "interrupted", "closed"]

_converter = strict_converter()


@frozen
class SettingsRecord:
    rows: int
    cols: int
    mines: int
    match_ms: int
    round_ms: int
    hold_ms: int
    odds: bool
    auto_start: int
    gather_ms: int = 0
    drop_in: bool = False
    idle_rounds: int = 0
    tiebreak: bool = False


@frozen
class StandingConfigRecord:
    settings: SettingsRecord
    bots: tuple[str, ...]
    password_hash: str | None
    hosted: bool


@frozen
class KickRecord:
    round: int
    by: str | None  # None for the operator
    banned: bool


@frozen
class RoomRecord:
    settings: SettingsRecord
    layout: tuple[str, ...] | None
    password_hash: str | None
    last_seat_id: int
    last_match_number: int
    closed: bool = False
    banned: tuple[str, ...] = ()
    terms: StandingConfigRecord | None = None  # of a standing room
    appointed_host: int | None = None
    creator: str | None = None
    sponsor: str | None = None
    chosen: tuple[str, ...] = ()  # those of the friendlier settings that have been decided
    # These are Unix times.
    opened_ms: int = 0
    last_used_ms: int | None = None
    last_person_ms: int | None = None
    kept_until_ms: int | None = None  # set while nobody is in it, and the server leaves it on the disk


@frozen
class MemberRecord:
    id: int
    name: str
    key_hashes: tuple[str, ...]
    bot: bool
    address: str | None
    owner: bool
    has_played: bool
    name_locked: bool
    expected: bool
    evening: tuple[int, int, int]  # points, matches, wins
    season: tuple[int, int, int]
    seats: tuple[int, ...]
    past_seats: tuple[int, ...]
    strategy: str | None = None
    erased: bool = False


@frozen
class Amendment:
    opened_ms: int  # the room's
    name: str | None  # None for an erasure


@frozen
class SeatRecord:
    id: int
    name: str
    spectator: bool
    bot: bool
    strategy: str | None
    token_hash: str | None
    address: str | None
    departed: bool
    score: int
    total: int
    owner: str | None = None  # the address that took it, whether or not its member owns the room
    kick: KickRecord | None = None
    grace: bool = False
    presenter: bool = False
    progress: bool = False
    idle: bool = False
    first_round: int = 1
    time_ms: int | None = None
    erased: bool = False  # only the running match still knows it


@frozen
class RunningMatchRecord:
    number: int
    layout: tuple[str, ...]  # "*" a mine, "o" the opening, "." the rest
    revealed: tuple[int, ...]  # cells, as row * cols + col
    players: tuple[int, ...]
    round: int
    match_ms: int  # left
    scored_picks: int
    last_seat_id: int = 0
    offered_ms: int = 0  # with a tiebreak: the full length of the rounds so far
    times_ms: tuple[int, ...] = ()  # with a tiebreak: what each of the players has taken of that


@frozen
class RoundRecord:
    number: int
    match_ms: int  # left after it
    picks: tuple[tuple[int, int, bool, int, int], ...]  # player, cell, mine, score, total
    offline: tuple[int, ...]  # players not connected at the reveal
    departed: tuple[int, ...]  # those of them who had left or been kicked
    length_ms: int = 0
    took_ms: tuple[int, ...] = ()  # with a tiebreak: for each of the picks
    offered_ms: int = 0  # with a tiebreak: the full length of the rounds so far, unless this ended the match


@frozen
class PauseRecord:
    by: str
    until_ms: int  # Unix time


@frozen
class OpenRoundRecord:
    number: int
    length_ms: int
    round_ms: int  # left
    match_ms: int  # left
    picks: tuple[tuple[int, int, bool, int], ...]  # player, cell, mine, the time that it took
    pause: PauseRecord | None


@frozen
class Standing:
    id: int
    name: str
    bot: bool
    rank: int
    score: int
    total: int
    kick: KickRecord | None = None
    first_round: int = 1
    strategy: str | None = None  # of one of the server's bots
    time_ms: int | None = None  # with a tiebreak


@frozen
class FinishedMatch:
    number: int
    ended_at: int  # Unix time
    reason: Reason
    rounds: int
    scored_picks: int  # more than its rounds hold, if storage failed while it ran
    settings: SettingsRecord
    layout: tuple[str, ...]
    players: tuple[Standing, ...]  # best first
    stopped_by: str | None = None  # the host's name
    cause: Cause | None = None  # of a stop by the server
    erased: tuple[Standing, ...] = ()  # not to be shown, but the others' points depend on their picks
    opened_ms: int | None = None  # the room's, which tells it from earlier rooms of its name


@frozen
class ResultRecord:
    number: int
    reason: Reason
    solution: tuple[str, ...]
    players: tuple[Standing, ...]
    stopped_by: str | None = None
    cause: Cause | None = None
    scored: bool = True  # whether any pick was


@frozen
class PhaseRecord:
    match: RunningMatchRecord | None = None
    result: ResultRecord | None = None


@frozen
class Ban:
    network: str
    since: int  # Unix time
    until: int | None
    reason: str | None


def dump(record: object) -> bytes:
    return orjson.dumps(_converter.unstructure(record))


def load(data: bytes, kind: type[Record]) -> Record:
    return _converter.structure(orjson.loads(data), kind)
