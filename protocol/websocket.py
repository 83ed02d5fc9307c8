"""A client's WebSocket, which looks like a stream of lines to the protocol above it."""

from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IProtocol, IProtocolFactory, IStreamClientEndpoint
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import RemoteProtocolError
from zope.interface import implementer

from .address import Address


class UpgradeRefused(Exception):
    """What answered is not a WebSocket. `status` is None if it is not even HTTP."""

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
        connecting: Deferred[Any] = self._below.connect(_Factory(protocolFactory, self._address))
        return connecting.addCallback(lambda wrapper: wrapper.wrappedProtocol)


class _Factory(WrappingFactory):
    def __init__(self, wrapped: IProtocolFactory, address: Address) -> None:
        super().__init__(wrapped)
        self._address = address

    def buildProtocol(self, addr: Any) -> Any:
        return _LinesAsMessages(self, self.wrappedFactory.buildProtocol(addr), self._address)


class _LinesAsMessages(ProtocolWrapper):
    """Fragments are passed up as they come, so the limit on a line is also the limit on a message."""

    transport: Any
    wrappedProtocol: Any

    def __init__(self, factory: WrappingFactory, wrapped: Any, address: Address) -> None:
        super().__init__(factory, wrapped)
        self._request = events.Request(address.link_host, address.link_path)
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._unsent = b""
        self._refusal: Failure | None = None

    def makeConnection(self, transport: Any) -> None:
        transport.write(self._socket.send(self._request))
        super().makeConnection(transport)

    def write(self, data: bytes) -> None:
        self._unsent += data
        if self._socket.state is ConnectionState.OPEN:
            *lines, self._unsent = self._unsent.split(b"\n")
            for line in lines:
                self._send(events.TextMessage(line.decode(errors="replace")))

    def dataReceived(self, data: bytes) -> None:
        if self._refusal or self._socket.state is ConnectionState.CLOSED:
            return
        try:
            self._socket.receive_data(data)
        except (RemoteProtocolError, UnicodeError):
            self._refuse(UpgradeRefused(None))
            return
        for event in self._socket.events():
            self._handle(event)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(self._refusal or reason)

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.TextMessage():
                ending = b"\n" if event.message_finished else b""
                self.wrappedProtocol.dataReceived(event.data.encode().replace(b"\n", b" ") + ending)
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
        self.transport.abortConnection()
