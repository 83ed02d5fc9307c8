"""One connection, seen from the client: requests out, events in, and the pings that keep it open."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from minepot.runtime.clock import Clock, Reactor
from minepot.runtime.timer import Timer

from . import tls
from .address import Address
from .codec import MAX_EVENT_BYTES, DecodeError, decode_event, encode
from .events import Event
from .requests import Ping, Request

CONNECT_TIMEOUT_S = 5
PING_INTERVAL_S = 15
UNANSWERED_PINGS = 2  # with the interval before the first, 45 s of silence


def endpoint_for(reactor: Reactor, address: Address, tls_ca: Path | None = None) -> IStreamClientEndpoint:
    endpoint = HostnameEndpoint(reactor, address.host, address.port, timeout=CONNECT_TIMEOUT_S)
    return (
        wrapClientTLS(tls.client_options(address.host, tls_ca), endpoint, cast(Any, reactor))
        if address.tls
        else endpoint
    )


class Channel(LineOnlyReceiver):
    """Calls `on_event` for each event, then `on_lost` once with the cause, unless `close` came first."""

    delimiter = b"\n"
    MAX_LENGTH = MAX_EVENT_BYTES
    transport: Any

    def __init__(
        self, clock: Clock, on_event: Callable[[Event], None], on_lost: Callable[[BaseException], None]
    ) -> None:
        self._on_event = on_event
        self._on_lost = on_lost
        self._ping_timer = Timer(clock)
        self._unanswered_pings = 0
        self._closed = False

    def send(self, request: Request) -> None:
        self.transport.write(encode(request))

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._ping_timer.cancel()
        if self.transport:
            self.transport.abortConnection()

    def connectionMade(self) -> None:
        if self._closed:
            self.transport.abortConnection()
            return
        self.transport.setTcpNoDelay(True)
        self._ping_timer.set(PING_INTERVAL_S, self._keep_alive)

    def lineReceived(self, line: bytes) -> None:
        if self._closed or not line or line.isspace():
            return
        self._unanswered_pings = 0
        try:
            event = decode_event(line)
        except DecodeError as error:
            self._lose(error)
            return
        if event is not None:
            self._on_event(event)

    def lineLengthExceeded(self, line: bytes) -> None:
        self._lose(DecodeError("The line is longer than 1 MiB."))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.transport = None
        self._lose(reason.value or ConnectionError())

    def _keep_alive(self) -> None:
        if self._unanswered_pings >= UNANSWERED_PINGS:
            self._lose(TimeoutError())
            return
        self._unanswered_pings += 1
        self._ping_timer.set(PING_INTERVAL_S, self._keep_alive)
        self.send(Ping())

    def _lose(self, cause: BaseException) -> None:
        if not self._closed:
            self.close()
            self._on_lost(cause)
