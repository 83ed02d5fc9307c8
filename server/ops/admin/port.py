"""The server's end is a loopback port, which takes instructions from whoever can read the data folder."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.protocols.basic import LineReceiver

from minepot.runtime.clock import Reactor

from ...credentials import same_password
from ...net.http import is_http
from ...net.listener import listen
from ...net.side_port import SidePort, SideSocket
from ...storage.private_file import write_privately
from ..logs import as_event
from .messages import CONTACT_FILE, HOST, VERSION, Contact, Instruction, Reply, Request, from_line, to_line

CONNECTIONS = 16
CONNECTION_S = 30

_FORBIDDEN = b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"

log = logging.getLogger(__name__)


class _Exchange(SideSocket, LineReceiver):
    factory: "AdminPort"
    delimiter = b"\n"

    def lineReceived(self, line: bytes) -> None:
        LineReceiver.setRawMode(self)
        Deferred.fromCoroutine(self._reply_to(line))

    def rawDataReceived(self, data: bytes) -> None:
        """Whatever follows the first line is ignored."""

    async def _reply_to(self, line: bytes) -> None:
        LineReceiver.pauseProducing(self)  # or a client that has finished sending would count as gone
        self.transport.write(await self.factory.answer(line))
        self.transport.loseConnection()


class AdminPort(SidePort):
    """The port listens as soon as it is made. The caller holds the folder's lock until `close`."""

    protocol: Any = _Exchange

    def __init__(
        self, reactor: Reactor, folder: Path, carry_out: Callable[[Instruction], Awaitable[Reply]]
    ) -> None:
        super().__init__(reactor, CONNECTIONS, CONNECTION_S)
        self._file = folder / CONTACT_FILE
        self._carry_out = carry_out
        self._secret = secrets.token_urlsafe(32)
        (self._port,) = listen(reactor, self, HOST, 0)
        try:
            write_privately(self._file, to_line(Contact(VERSION, self._port.getHost().port, self._secret)))
        except OSError as error:  # a full disk must not keep the game from starting
            log.error("minepot admin cannot reach this server: %s: %s", self._file, error.strerror)

    def close(self) -> None:
        self._port.stopListening()
        for exchange in list(self.open):
            exchange.transport.abortConnection()
        with suppress(OSError):
            self._file.unlink()

    async def answer(self, line: bytes) -> bytes:
        """Only a connection's first line is read, and a web page cannot choose that one."""
        request = from_line(line, Request)
        if request and same_password(request.secret, self._secret):
            return to_line(await self._carry_out(request.order))
        log.warning("admin: refused a request without the secret", extra=as_event("admin_refused"))
        if is_http(line):
            return _FORBIDDEN
        return to_line(Reply("stranger", "That is no instruction with the secret."))
