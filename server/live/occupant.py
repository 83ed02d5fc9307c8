"""What a live room asks of those around it. It sees no server, socket or quota."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from minepot.bots.odds import OddsRunner
from minepot.protocol.events import Bye, Event
from minepot.runtime.clock import Clock

from ..room.facts import Fact
from ..room.state import RoomState
from .shelf import Item

Result = TypeVar("Result")


class Occupant(Protocol):
    """Whoever is on a seat: a session, or one of the server's bots."""

    def deliver(self, event: Event | None, line: bytes, tail: bytes = b"") -> None:
        """Take an event, to be sent as `line` and then `tail`. The whole room shares that one `line`.

        `event` is None for an answer that is kept only as bytes.
        """

    def flush(self) -> None: ...

    def dismiss(self, bye: Bye) -> None: ...


class Store(Protocol):
    def keep(self, state: RoomState, facts: list[Fact]) -> None: ...


class Workers(OddsRunner, Protocol):
    def call(self, job: Callable[[], Result], receiver: Callable[[Result | None], None]) -> None:
        """Call `receiver` once, now or later: with the job's result, or None if it failed."""


class Budget(Clock, OddsRunner, Protocol):
    """A room's clock, workers and memory. They are charged to whoever set the room going, and may wait."""

    def spend(self, work: Callable[[], object]) -> None:
        """Do the room's own work now, though somebody else's request made it due."""

    def call(
        self, make_job: Callable[[], Callable[[], Result]], receiver: Callable[[Result | None], None]
    ) -> None:
        """As `Workers.call`, in the sponsor's turn. The job is made when that comes."""

    def shelve(self, item: Item, size: int) -> None:
        """Count the bytes that `item` now holds. When memory is short it is evicted, perhaps at once."""

    def unshelve(self, item: Item) -> None: ...


Observer = Callable[[RoomState, list[Fact]], None]
