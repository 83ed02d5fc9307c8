"""A script once it has been read, and the two ways in which one goes wrong."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import field, frozen

from minepot.protocol import requests
from minepot.protocol.requests import Configure, Request
from minepot.server.ops.admin.messages import Instruction

LOST = "lost"  # stands for a refusal's code where the connection broke before any answer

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
class Room:
    name: str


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
    nickname: str | None = None  # if that is not the client's name
    has_key: bool = False
    key_of: str | None = None  # the client whose key it shows, if not its own
    key: str | None = field(default=None, repr=False)  # as typed
    with_host_key: bool = False
    if_free: bool = False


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
class AboutPlayers:
    """A request that is sent once for each of some players, whose ids are not known until then."""

    request: requests.Kick | requests.CheckBan | requests.Appoint | requests.Merge | requests.Rename
    names: Iterable[str]


@frozen
class Network:
    """A change to a client's network. What is None stays as it is."""

    frozen: bool | None = None
    lag_s: float | None = None


@frozen
class Restart:
    crashes: bool
    downtime_s: float


@frozen
class Order:
    """The operator's instruction, once for each name if there are any."""

    instruction: Instruction
    names: Iterable[str] = ()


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
    subject: tuple[int, int] | str | None = None  # a cell, a setting, a column of the totals, or what is seen
    comparison: str = "="
    by: str | None = None  # who kicked, stopped or paused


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


@frozen
class WaitUntil:
    expect: Expect | ExpectEvent
    within_s: float | None


ClientAction = Join | Reconnect | Disconnect | Send | AboutPlayers | Pick | Network
ServerAction = Restart | Order


@frozen
class Turn:
    """One client's part in a step, which may be a crowd's."""

    name: str
    action: ClientAction
    step: "Step"


@frozen
class Together:
    steps: tuple["Step", ...]

    def turns(self) -> Iterator[Turn]:
        for step in self.steps:
            assert isinstance(step.action, ClientAction)
            yield from (Turn(name, step.action, step) for name in step.names)


Action = (
    SetUp | Seed | Room | Wait | WaitUntil | Expect | ExpectEvent | ClientAction | ServerAction | Together
)


@frozen
class Step:
    source: str
    line: int
    text: str
    action: Action
    names: Iterable[str] = ()
    fails: str | None = None
    may_fail: tuple[str, ...] = ()

    @property
    def where(self) -> str:
        return f"{self.source}:{self.line}"

    @property
    def may_add_clients(self) -> bool:
        is_raw = isinstance(self.action, Send) and isinstance(self.action.message, bytes)
        return is_raw or isinstance(self.action, Join) or self.fails == "not_joined"


def flattened(script: Iterable[Step]) -> Iterator[Step]:
    """Give a race's steps in place of the race."""
    for step in script:
        yield from step.action.steps if isinstance(step.action, Together) else (step,)
