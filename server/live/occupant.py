"""What a live room asks of those around it. It sees no server, socket or quota."""

from collections.abc import Callable
from typing import Protocol

from minepot.bots.odds import OddsRunner
from minepot.protocol.events import Bye, Event
from minepot.runtime.clock import Clock

from ..room.facts import Fact
from ..room.state import RoomState


class Occupant(Protocol):
    """Whoever is on a seat: a session, or one of the server's bots."""

    def deliver(self, event: Event, line: bytes, tail: bytes = b"") -> None:
        """Take an event, to be sent as `line` and then `tail`. The whole room shares that one `line`."""

    def flush(self) -> None: ...

    def dismiss(self, bye: Bye) -> None: ...


class Store(Protocol):
    def keep(self, state: RoomState, facts: list[Fact]) -> None: ...


class Budget(Clock, OddsRunner, Protocol):
    """A room's clock and odds. What runs on them is charged to whoever set the room going, and may wait."""

    def spend(self, work: Callable[[], object]) -> None:
        """Do the room's own work now, though somebody else's request made it due."""


Observer = Callable[[RoomState, list[Fact]], None]
