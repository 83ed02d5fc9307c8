"""A script once it has been read, and the two ways in which one goes wrong."""

from collections.abc import Iterable, Iterator

from attrs import frozen

from minepot.protocol.requests import Configure, Request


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
    subject: tuple[int, int] | str | None = None  # a cell, or a setting


ClientAction = Join | Reconnect | Disconnect | Send | Kick | Pick
Action = SetUp | Seed | Wait | Expect | ClientAction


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
