"""A server sends these events. They are immutable throughout, so one object can serve many readers."""

from typing import ClassVar, Literal

from attrs import field, frozen

from .requests import Order, Span
from .settings import Settings

LISTED_PLAYERS = 100  # a broadcast names no more, so that big rooms cost the same per player

Role = Literal["player", "waiting", "spectator"]
EndReason = Literal["cleared", "time", "stopped"]

Rows = tuple[str, ...]  # "." hidden, "0" to "8" a number, "*" a revealed mine
Cell = tuple[int, int, str]  # row, col, board character
Tally = tuple[int, int, int, int]  # row, col, calls of "not a mine", calls of "mine"
Call = tuple[int, int, int, bool]  # player, row, col, mine
Score = tuple[int, int, int, int]  # player, delta, score, total


@frozen
class Player:
    id: int
    name: str
    address: str | None
    bot: bool
    connected: bool
    role: Role
    score: int
    total: int
    rank: int | None
    idle: bool = False
    strategy: str | None = None  # set only for the server's own bots
    first_round: int | None = None  # set only for a player who came in after round 1
    enters: str | None = None  # when a waiting player starts to play: the next "round", or the next "match"
    time_ms: int | None = None  # taken over their picks; set only beside a rank, and with `tiebreak`
    owner: bool | None = None  # has all of a host's rights, even while the roster names another host
    kicked: bool | None = None  # is listed only for the points that they made before
    member: bool | None = None  # joined with a key, and so can own the room or be merged


@frozen
class TotalsRow:
    name: str
    points: int
    matches: int
    wins: int
    rank: int
    player: int | None = None  # the id of their latest seat, by which the host can still name them
    bot: bool | None = None
    strategy: str | None = None  # set only for the server's own bots


@frozen
class RoomSummary:
    room: str
    players: int
    playing: bool
    locked: bool
    closed: bool = False


@frozen
class Welcome:
    type: ClassVar[str] = "welcome"
    version: int
    room: str
    token: str = field(repr=False)
    you: Player


@frozen
class Ready:
    type: ClassVar[str] = "ready"


@frozen
class You:
    type: ClassVar[str] = "you"
    player: Player


@frozen
class NewSettings:
    type: ClassVar[str] = "settings"
    settings: Settings


@frozen
class Roster:
    type: ClassVar[str] = "roster"
    host: int | None
    total: int
    players: tuple[Player, ...] | None = None
    stands_in: bool | None = None  # the host has only a stand-in's rights


@frozen
class Countdown:
    type: ClassVar[str] = "countdown"
    start_ms: int | None  # None once it is called off


@frozen
class Match:
    type: ClassVar[str] = "match"
    match: int
    mines: int
    board: Rows


@frozen
class Round:
    type: ClassVar[str] = "round"
    match: int
    round: int
    pot: int
    round_ms: int
    match_ms: int


@frozen
class Picked:
    type: ClassVar[str] = "picked"
    match: int
    round: int
    row: int
    col: int
    mine: bool


@frozen
class Picks:
    type: ClassVar[str] = "picks"
    round: int
    tallies: tuple[Tally, ...]
    calls: tuple[Call, ...] | None = None


@frozen
class Undecided:
    type: ClassVar[str] = "undecided"
    round: int
    count: int
    players: tuple[int, ...]  # the ids of the listed ones
    picked: int | None = None  # how many have picked, for a seat that joined with `progress`


@frozen
class Odds:
    type: ClassVar[str] = "odds"
    match: int
    round: int
    # The chance of a mine by row and column: -1 where revealed, and 0 or 100 only where certain.
    percents: tuple[tuple[int, ...], ...] | None  # None if they could not be worked out in time


@frozen
class Hold:
    type: ClassVar[str] = "hold"
    round: int
    reveal_ms: int


@frozen
class Paused:
    type: ClassVar[str] = "paused"
    paused: bool
    round_ms: int
    match_ms: int
    reveal_ms: int | None = None  # set during a hold
    pause_ms: int | None = None  # until the pause ends by itself
    by: str | None = None  # the host's name


@frozen
class Reveal:
    type: ClassVar[str] = "reveal"
    round: int
    pot: int
    cells: tuple[Cell, ...]
    tallies: tuple[Tally, ...]
    calls: tuple[Call, ...]
    scores: tuple[Score, ...]


@frozen
class Outcome:
    type: ClassVar[str] = "outcome"
    round: int
    correct: bool
    delta: int
    score: int
    total: int


@frozen
class Standings:
    type: ClassVar[str] = "standings"
    match: int
    reason: EndReason
    board: Rows
    total: int
    players: tuple[Player, ...]
    you: Player | None
    stopped_by: str | None = None  # the host's name
    cause: str | None = None  # a StopCause, where the server stopped the match


# In a review a cell is one number, `row * cols + col`, and a chance is a whole percentage, or -1 if unknown.
ReviewedCall = tuple[int, int, bool, int, int, int]  # round, cell, mine, points, chance, blunder


@frozen
class ReviewedRound:
    round: int
    pot: int
    opened: tuple[int, ...]
    tallies: tuple[tuple[int, int, int], ...]  # cell, calls of "not a mine", calls of "mine"
    best_chance: int
    missed: int | None  # a sure cell that nobody picked
    leaders: tuple[int, ...] | None  # None unless the lead changed
    usual: int  # the chance of a mine in a hidden cell that has none of its own; -1 for no overlay
    odds: tuple[tuple[int, int], ...]  # cell, and its own chance from now on, or -1 for the usual
    better: tuple[int, bool, int] | None = None  # cell, mine, chance: what a poor call should have been


@frozen
class Costs:
    possible: int
    # Each is a number of rounds, and the points that they cost.
    wrong: tuple[int, int]
    shared: tuple[int, int]
    missed: tuple[int, int]
    costliest_round: int | None


@frozen
class ReviewedPlayer:
    id: int
    name: str
    bot: bool
    rank: int
    score: int
    luck: float  # from the calls that have odds
    right: int
    wrong: int
    blunders: int
    calls: tuple[ReviewedCall, ...]
    costs: Costs
    first_round: int = 1
    strategy: str | None = None
    time_ms: int | None = None  # taken over their picks, where that ranks equal scores


@frozen
class Incident:
    round: int
    player: int
    kind: str
    by: str | None


@frozen
class Award:
    kind: str  # "judgement", "luck" or "boldest"; a later server may add others
    player: int
    name: str
    value: float  # expected points, luck, or the chance of the boldest call in percent
    # Only the boldest call has these.
    round: int | None = None
    cell: int | None = None
    mine: bool | None = None


@frozen
class Review:
    type: ClassVar[str] = "review"
    match: int
    reason: EndReason
    stopped_by: str | None
    board: Rows  # solved
    opening: tuple[int, ...]
    total: int
    total_rounds: int
    rounds_without_odds: int
    rounds: tuple[ReviewedRound, ...]
    players: tuple[ReviewedPlayer, ...]
    incidents: tuple[Incident, ...]
    you: ReviewedPlayer | None  # only for a player who is not among `players`
    awards: tuple[Award, ...] = ()


@frozen
class Players:
    type: ClassVar[str] = "players"
    order: Order
    offset: int
    total: int
    players: tuple[Player, ...]
    calls: tuple[Call, ...]


@frozen
class Totals:
    type: ClassVar[str] = "totals"
    span: Span
    offset: int
    total: int
    rows: tuple[TotalsRow, ...]


@frozen
class TotalsChanged:
    """The host has changed the totals, so a table that is on show must be fetched again."""

    type: ClassVar[str] = "totals_changed"


@frozen
class Rooms:
    type: ClassVar[str] = "rooms"
    rooms: tuple[RoomSummary, ...]
    total: int


@frozen
class Access:
    type: ClassVar[str] = "access"
    closed: bool
    locked: bool
    bans: int = 0


@frozen
class Kicked:
    type: ClassVar[str] = "kicked"
    player: int
    name: str
    by: str | None  # the host's name, or None for the operator
    banned: bool
    erased: bool | None = None


@frozen
class BanReach:
    type: ClassVar[str] = "ban_reach"
    player: int
    others: int  # seats in this room that share the player's address
    yours: bool = False  # the host's own seat is among them


@frozen
class Notice:
    type: ClassVar[str] = "notice"
    text: str
    code: str | None = None  # "draining" or "drain_cancelled" for the server's own, to be translated


@frozen
class Pong:
    type: ClassVar[str] = "pong"
    id: int | None


@frozen
class Error:
    type: ClassVar[str] = "error"
    code: str  # an ErrorCode, or one that a later server adds
    message: str
    request: str | None
    id: int | None
    detail: str | None = None  # a Detail, where the code has several causes
    until: int | None = None  # the Unix time at which a ban ends


@frozen
class Bye:
    type: ClassVar[str] = "bye"
    code: str  # a ByeCode, or one that a later server adds
    message: str
    until: int | None = None  # the Unix time at which a ban ends


Event = (
    Welcome
    | Ready
    | You
    | NewSettings
    | Roster
    | Countdown
    | Match
    | Round
    | Picked
    | Picks
    | Undecided
    | Odds
    | Hold
    | Paused
    | Reveal
    | Outcome
    | Standings
    | Review
    | Players
    | Totals
    | TotalsChanged
    | Rooms
    | Access
    | Kicked
    | BanReach
    | Notice
    | Pong
    | Error
    | Bye
)
