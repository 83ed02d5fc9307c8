"""A port that answers a few fixed paths over HTTP, for metrics and health checks."""

from collections.abc import Callable, Mapping
from typing import Any

from minepot.runtime.clock import Clock

from .http import Answer, HttpChannel
from .side_port import SidePort, SideSocket

MOST_SOCKETS = 8
MOST_REQUEST_BYTES = 16 * 1024
TIMEOUT_S = 10


class _StatusRequest(SideSocket):
    factory: "StatusPort"

    def __init__(self) -> None:
        self._http = HttpChannel(MOST_REQUEST_BYTES)

    def dataReceived(self, data: bytes) -> None:
        self._http.feed(data)
        answer = self._http.read()
        if self._http.request:
            page = self.factory.pages.get(self._http.request.path)
            answer = page() if page else Answer.plain(404, f"Ask for {' or '.join(self.factory.pages)}.")
        if answer:
            self.transport.write(b"".join(self._http.write(answer)))
            self.transport.loseConnection()  # which also stops reading


class StatusPort(SidePort):
    protocol: Any = _StatusRequest

    def __init__(self, clock: Clock, pages: Mapping[str, Callable[[], Answer]]) -> None:
        super().__init__(clock, MOST_SOCKETS, TIMEOUT_S)
        self.pages = pages
