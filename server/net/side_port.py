"""What the status port and the admin port share: each socket carries one request, so they are few and brief.

They come out of the game's spare files. A newcomer replaces the oldest, so that idle ones keep nobody out.
"""

from typing import Any

from twisted.internet.protocol import Protocol, ServerFactory, connectionDone
from twisted.python.failure import Failure

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer


class SidePort(ServerFactory):
    noisy = False

    def __init__(self, clock: Clock, most_sockets: int, timeout_s: float) -> None:
        self.clock = clock
        self.most_sockets = most_sockets
        self.timeout_s = timeout_s
        self.open: list[SideSocket] = []


class SideSocket(Protocol):
    factory: Any
    transport: Any

    def connectionMade(self) -> None:
        port: SidePort = self.factory
        self._timer = Timer(port.clock)
        self._timer.set(port.timeout_s, self.transport.abortConnection)
        port.open.append(self)
        if len(port.open) > port.most_sockets:
            port.open.pop(0).transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._timer.cancel()
        if self in self.factory.open:
            self.factory.open.remove(self)
