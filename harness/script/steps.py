"""A script once it has been read, and the two ways in which one goes wrong."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import field, frozen

from minepot.protocol.requests import Configure, Request

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class ScriptError(ValueError):
    """A script cannot be read or run as written. The message is one line, and starts with `file:line`."""


class ScriptFailure(AssertionError):
    """A step did not go as its script says. The message is the whole report."""


@frozen
class Crowd:
    """The names of a range such as `p1..p200`, made only as they are needed."""

    prefix: str
    numbers: range
    width: int

    def __iter__(self) -> Iterator[str]:
        return (f"{self.prefix}{number:0{self.width}}" for number in self.numbers)


@frozen
class SetUp:
    request: Configure


@frozen
class Seed:
    number: int


@frozen
class Wait:
    seconds: float


@frozen
class Join:
    bot: bool = False
    spectator: bool = False
    source: str | None = None  # the IP address that the client comes from
    password: str | None = field(default=None, repr=False)
    grace: bool = False
    presenter: bool = False


@frozen
class Reconnect:
    pass


@frozen
class Disconnect:
    pass


@frozen
class Send:
    message: Request | bytes


@frozen
class Kick:
    names: Iterable[str]
    ban: bool = False


@frozen
class CheckBan:
    names: Iterable[str]


@frozen
class AskOdds:
    pass


@frozen
class Pick:
    row: int
    col: int
    mine: bool


@frozen
class Expect:
    """About each of its step's names, or with none about the room."""

    fact: str
    value: str  # spelled as `facts` spells what it finds
    subject: tuple[int, int] | str | None = None  # a cell, a setting, or what is seen
    comparison: str = "="
    by: str | None = None  # who kicked, or stopped


@frozen
class Condition:
    path: tuple[str, ...]  # a field of an event, then a field of that
    comparison: str
    value: object


@frozen
class ExpectEvent:
    kind: str
    conditions: tuple[Condition, ...]
    wanted: bool


ClientAction = Join | Reconnect | Disconnect | Send | Kick | CheckBan | AskOdds | Pick
Action = SetUp | Seed | Wait | Expect | ExpectEvent | ClientAction


@frozen
class Step:
    source: str
    line: int
    text: str
    action: Action
    names: Iterable[str] = ()
    fails: str | None = None

    @property
    def where(self) -> str:
        return f"{self.source}:{self.line}"

    @property
    def may_add_clients(self) -> bool:
        is_raw = isinstance(self.action, Send) and isinstance(self.action.message, bytes)
        return is_raw or isinstance(self.action, Join) or self.fails == "not_joined"
