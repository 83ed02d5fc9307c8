"""A client's WebSocket, which looks like a stream of lines to the protocol above it."""

from typing import Any

from twisted.internet.address import HostnameAddress
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IProtocol, IProtocolFactory, IStreamClientEndpoint
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import RemoteProtocolError
from zope.interface import implementer

from .address import Address


class UpgradeRefused(Exception):
    """What answered is not a WebSocket. `status` is None if the answer cannot be read."""

    def __init__(self, status: int | None, location: str = "") -> None:
        super().__init__(status)
        self.status = status
        self.location = location


@implementer(IStreamClientEndpoint)
class WebSocketEndpoint:
    """As with TLS, early writes wait for the handshake, and its failure comes as a lost connection."""

    def __init__(self, below: IStreamClientEndpoint, address: Address) -> None:
        self._below = below
        self._address = address

    def connect(self, protocolFactory: IProtocolFactory) -> Deferred[IProtocol]:
        peer = HostnameAddress(self._address.host.encode(), self._address.port)
        above: Any = protocolFactory.buildProtocol(peer)
        connecting: Deferred[Any] = connectProtocol(self._below, _LinesAsMessages(above, self._address))
        return connecting.addCallback(lambda _: above)


class _LinesAsMessages(Protocol):
    """A protocol to the connection below, and a transport to the protocol above.

    Fragments are passed up as they come, so the limit on a line is also the limit on a message.
    """

    transport: Any

    def __init__(self, above: Any, address: Address) -> None:
        self.disconnecting = False
        self._above = above
        self._request = events.Request(address.link_host, address.link_path)
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._unsent = b""
        self._heard = False
        self._refusal: Failure | None = None

    def connectionMade(self) -> None:
        self._send(self._request)
        self._above.makeConnection(self)

    def setTcpNoDelay(self, enabled: bool) -> None:
        self.transport.setTcpNoDelay(enabled)

    def abortConnection(self) -> None:
        self.disconnecting = True
        self.transport.abortConnection()

    def write(self, data: bytes) -> None:
        self._unsent += data
        if self._socket.state is ConnectionState.OPEN:
            *lines, self._unsent = self._unsent.split(b"\n")
            for line in lines:
                self._send(events.TextMessage(line.decode(errors="replace")))

    def dataReceived(self, data: bytes) -> None:
        if self.disconnecting or self._socket.state is ConnectionState.CLOSED:
            return
        if not self._heard and not data.startswith(b"H"):
            self._refuse(UpgradeRefused(None))  # wsproto would wait for a blank line that never comes
            return
        self._heard = True
        try:
            self._socket.receive_data(data)
        except (RemoteProtocolError, UnicodeError):
            self._refuse(UpgradeRefused(None))
            return
        for event in self._socket.events():
            self._handle(event)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._above.connectionLost(self._refusal or reason)

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.TextMessage():
                ending = b"\n" if event.message_finished else b""
                self._above.dataReceived(event.data.encode().replace(b"\n", b" ") + ending)
            case events.Ping() if self._socket.state is ConnectionState.OPEN:
                self._send(event.response())
            case events.AcceptConnection():
                self.write(b"")
            case events.RejectConnection():
                location = dict(event.headers).get(b"location", b"")
                self._refuse(UpgradeRefused(event.status_code, location.decode(errors="replace")))
            case events.CloseConnection():
                if self._socket.state is not ConnectionState.CLOSED:
                    self._send(event.response())
                self.transport.loseConnection()

    def _send(self, event: events.Event) -> None:
        self.transport.write(self._socket.send(event))

    def _refuse(self, refusal: UpgradeRefused) -> None:
        self._refusal = Failure(refusal)
        self.abortConnection()
