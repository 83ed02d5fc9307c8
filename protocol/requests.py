"""What a client sends. A field that defaults to None may be absent or null on the wire."""

from typing import ClassVar, Literal

from attrs import field, frozen

VERSION = 1
MAX_PAGE = 500

Order = Literal["list", "rank"]
Span = Literal["evening", "season"]


@frozen
class _Request:
    id: int | None = field(default=None, kw_only=True)


@frozen
class Join(_Request):
    type: ClassVar[str] = "join"
    version: int
    name: str | None = None
    room: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    bot: bool | None = None
    spectator: bool | None = None
    grace: bool | None = None
    presenter: bool | None = None
    progress: bool | None = None
    key: str | None = field(default=None, repr=False)
    host_key: str | None = field(default=None, repr=False)
    if_free: bool | None = None  # with `key`: leave the member's seat alone while it is connected


@frozen
class ListRooms(_Request):
    type: ClassVar[str] = "list_rooms"
    password: str | None = field(default=None, repr=False)


@frozen
class ListPlayers(_Request):
    type: ClassVar[str] = "list_players"
    offset: int
    limit: int
    order: Order | None = None

    def __attrs_post_init__(self) -> None:
        _check_page(self.offset, self.limit)


@frozen
class ListTotals(_Request):
    type: ClassVar[str] = "list_totals"
    span: Span
    offset: int
    limit: int

    def __attrs_post_init__(self) -> None:
        _check_page(self.offset, self.limit)


def _check_page(offset: int, limit: int) -> None:
    if offset < 0 or not 1 <= limit <= MAX_PAGE:
        raise ValueError(f"offset must be 0 or more, and limit 1 to {MAX_PAGE}")


@frozen
class Rename(_Request):
    type: ClassVar[str] = "rename"
    name: str
    player: int | None = None  # someone else, whom the host renames


@frozen(kw_only=True)
class Configure(_Request):
    type: ClassVar[str] = "configure"
    size: str | None = None
    layout: tuple[str, ...] | None = None
    rows: int | None = None
    cols: int | None = None
    mines: int | None = None
    match_ms: int | None = None
    round_ms: int | None = None
    hold_ms: int | None = None
    odds: bool | None = None
    auto_start: int | None = None
    gather_ms: int | None = None
    drop_in: bool | None = None
    idle_rounds: int | None = None
    tiebreak: bool | None = None


@frozen
class Start(_Request):
    type: ClassVar[str] = "start"


@frozen
class Stop(_Request):
    type: ClassVar[str] = "stop"


@frozen
class Pause(_Request):
    type: ClassVar[str] = "pause"
    paused: bool


@frozen
class AddBot(_Request):
    type: ClassVar[str] = "add_bot"
    strategy: str | None = None


@frozen
class Kick(_Request):
    type: ClassVar[str] = "kick"
    player: int
    ban: bool | None = None
    erase: bool | None = None


@frozen
class Appoint(_Request):
    type: ClassVar[str] = "appoint"
    player: int


@frozen
class Merge(_Request):
    type: ClassVar[str] = "merge"
    player: int
    name: str  # their old self, as the season's totals name it


@frozen
class ResetTotals(_Request):
    type: ClassVar[str] = "reset_totals"
    span: Span


@frozen
class CheckBan(_Request):
    type: ClassVar[str] = "check_ban"
    player: int


@frozen(kw_only=True)
class SetAccess(_Request):
    type: ClassVar[str] = "set_access"
    closed: bool | None = None
    password: str | None = field(default=None, repr=False)  # an empty one removes it
    lift_bans: bool | None = None


@frozen
class GetOdds(_Request):
    type: ClassVar[str] = "get_odds"


@frozen
class GetReview(_Request):
    type: ClassVar[str] = "get_review"


@frozen
class Pick(_Request):
    type: ClassVar[str] = "pick"
    match: int
    round: int
    row: int
    col: int
    mine: bool


@frozen
class Back(_Request):
    type: ClassVar[str] = "back"


@frozen
class Leave(_Request):
    type: ClassVar[str] = "leave"


@frozen
class Ping(_Request):
    type: ClassVar[str] = "ping"


HostRequest = (
    Configure | Start | Stop | Pause | AddBot | Kick | CheckBan | SetAccess | Appoint | Merge | ResetTotals
)
SeatRequest = (
    Pick | Ping | ListPlayers | ListTotals | Rename | Back | Leave | GetOdds | GetReview | HostRequest
)
Request = Join | ListRooms | SeatRequest
