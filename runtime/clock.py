"""The types of what time is read from. Twisted describes its own as a dozen zope interfaces."""

from collections.abc import Callable
from typing import Any, Protocol


class DelayedCall(Protocol):
    def active(self) -> bool: ...

    def cancel(self) -> None: ...


class Clock(Protocol):
    """The reactor, or a virtual clock."""

    def seconds(self) -> float: ...

    def callLater(self, delay_s: float, action: Callable[[], object], /) -> DelayedCall: ...


class Reactor(Clock, Protocol):
    """A clock that also has sockets, and that other threads can call into."""

    def callFromThread(self, action: Callable[..., object], /, *arguments: Any) -> None: ...

    def callWhenRunning(self, action: Callable[[], object], /) -> object: ...

    def addSystemEventTrigger(self, phase: str, event: str, action: Callable[[], object], /) -> object: ...

    def listenTCP(self, port: int, factory: Any, backlog: int, interface: str, /) -> Any: ...

    def run(self, installSignalHandlers: bool = True) -> None: ...

    def stop(self) -> None: ...
