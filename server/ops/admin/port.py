"""The server's end is a loopback port, which takes instructions from whoever can read the data folder."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import ServerFactory, connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure

from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from ...credentials import same_password
from ...net.http import is_http
from ...net.listener import listen
from ..logs import as_event
from ..private_file import write_privately
from .messages import CONTACT_FILE, HOST, VERSION, Contact, Instruction, Reply, Request, from_line, to_line

CONNECTIONS = 16  # past it the oldest is dropped, so that idle ones cannot lock the operator out
CONNECTION_S = 30

_FORBIDDEN = b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"

log = logging.getLogger(__name__)


class AdminPort(ServerFactory):
    """The port listens as soon as it is made. The caller holds the folder's lock until `close`."""

    noisy = False

    def __init__(
        self, reactor: Reactor, folder: Path, carry_out: Callable[[Instruction], Awaitable[Reply]]
    ) -> None:
        self._reactor = reactor
        self._file = folder / CONTACT_FILE
        self._carry_out = carry_out
        self._secret = secrets.token_urlsafe(32)
        self._open: dict[_Exchange, None] = {}
        (self._port,) = listen(reactor, self, HOST, 0)
        try:
            write_privately(self._file, to_line(Contact(VERSION, self._port.getHost().port, self._secret)))
        except OSError as error:  # a full disk must not keep the game from starting
            log.error("minepot admin cannot reach this server: %s: %s", self._file, error.strerror)

    def close(self) -> None:
        self._port.stopListening()
        for exchange in list(self._open):
            exchange.abort()
        with suppress(OSError):
            self._file.unlink()

    def buildProtocol(self, addr: IAddress | None) -> "_Exchange":
        if len(self._open) >= CONNECTIONS:
            oldest = next(iter(self._open))
            self._forget(oldest)
            oldest.abort()
        exchange = _Exchange(Timer(self._reactor), self._answer, self._forget)
        self._open[exchange] = None
        return exchange

    def _forget(self, exchange: "_Exchange") -> None:
        self._open.pop(exchange, None)

    async def _answer(self, line: bytes) -> bytes:
        """Only a connection's first line is read, and a web page cannot choose that one."""
        request = from_line(line, Request)
        if request and same_password(request.secret, self._secret):
            return to_line(await self._carry_out(request.order))
        log.warning("admin: refused a request without the secret", extra=as_event("admin_refused"))
        return (
            _FORBIDDEN
            if is_http(line)
            else to_line(Reply("stranger", "That is no instruction with the secret."))
        )


class _Exchange(LineReceiver):
    delimiter = b"\n"

    def __init__(
        self, timer: Timer, answer: Callable[[bytes], Awaitable[bytes]], forget: Callable[["_Exchange"], None]
    ) -> None:
        self._timer = timer
        self._answer = answer
        self._forget = forget

    def connectionMade(self) -> None:
        self._timer.set(CONNECTION_S, self.abort)

    def lineReceived(self, line: bytes) -> None:
        LineReceiver.setRawMode(self)
        Deferred.fromCoroutine(self._reply_to(line))

    def rawDataReceived(self, data: bytes) -> None:
        """Whatever follows the first line is ignored."""

    async def _reply_to(self, line: bytes) -> None:
        assert self.transport
        LineReceiver.pauseProducing(self)  # or a client that has finished sending would count as gone
        self.transport.write(await self._answer(line))
        self.transport.loseConnection()

    def abort(self) -> None:
        self.transport.abortConnection()  # type: ignore[union-attr]

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._timer.cancel()
        self._forget(self)
