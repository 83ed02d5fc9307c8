"""What a live room needs from those around it. It sees no server, socket or quota."""

from collections.abc import Callable
from typing import Protocol

from minepot.protocol.events import Bye, Event
from minepot.runtime.clock import Clock
from minepot.runtime.jobs import Jobs


class Occupant(Protocol):
    """An occupant is whoever is on a seat: a session, or one of the server's bots."""

    def deliver(self, event: Event | None, line: bytes, tail: bytes = b"") -> None:
        """Take an event, to be sent as `line` and then `tail`. The whole room shares that one `line`.

        `event` is None for an answer that is kept only as bytes.
        """

    def flush(self) -> None: ...

    def dismiss(self, bye: Bye) -> None: ...


class Evictable(Protocol):
    def evict(self) -> None:
        """Let go of all that was kept. The cache has already stopped counting it."""


class Sponsor(Clock, Jobs, Protocol):
    """A room's timers, jobs and memory are all charged to its sponsor. Its timers may therefore fire late."""

    def spend(self, work: Callable[[], object]) -> None:
        """Do the room's own work now, although somebody else's request made it due."""

    def cache(self, item: Evictable, size: int) -> None:
        """Count the bytes that `item` now holds. When memory is short it is evicted, perhaps at once."""

    def uncache(self, item: Evictable) -> None: ...
