"""A port that answers a few fixed paths over HTTP, for metrics and health checks.

Its sockets come out of the game's spare files, so it keeps few. A newcomer replaces the oldest, because idle
sockets would otherwise make the health check fail.
"""

from collections.abc import Callable, Mapping
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Protocol, ServerFactory, connectionDone
from twisted.python.failure import Failure

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from .http import Answer, HttpChannel

MOST_SOCKETS = 8
MOST_REQUEST_BYTES = 16 * 1024
TIMEOUT_S = 10


class StatusPort(ServerFactory):
    noisy = False

    def __init__(self, clock: Clock, pages: Mapping[str, Callable[[], Answer]]) -> None:
        self.clock = clock
        self.pages = pages
        self.open: list[_StatusRequest] = []

    def buildProtocol(self, addr: IAddress | None) -> Protocol:
        return _StatusRequest(self)


class _StatusRequest(Protocol):
    transport: Any

    def __init__(self, port: StatusPort) -> None:
        self._port = port
        self._http = HttpChannel(MOST_REQUEST_BYTES)
        self._timer = Timer(port.clock)

    def connectionMade(self) -> None:
        self._timer.set(TIMEOUT_S, self.transport.abortConnection)
        self._port.open.append(self)
        if len(self._port.open) > MOST_SOCKETS:
            self._port.open.pop(0).transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._http.feed(data)
        answer = self._http.read()
        if self._http.request:
            page = self._port.pages.get(self._http.request.path)
            answer = page() if page else Answer.plain(404, f"Ask for {' or '.join(self._port.pages)}.")
        if answer:
            self.transport.write(b"".join(self._http.write(answer)))
            self.transport.loseConnection()  # which also stops reading

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._timer.cancel()
        if self in self._port.open:
            self._port.open.remove(self)
