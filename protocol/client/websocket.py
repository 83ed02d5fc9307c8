"""A client's WebSocket, which looks like a stream of lines to the protocol above it."""

from typing import Any

from twisted.internet.address import HostnameAddress
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IProtocol, IProtocolFactory, IStreamClientEndpoint
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from websockets.client import ClientProtocol
from websockets.exceptions import PayloadTooBig
from websockets.frames import DATA_OPCODES, Frame
from websockets.http11 import Response
from websockets.protocol import CONNECTING, OPEN
from websockets.uri import WebSocketURI
from zope.interface import implementer

from ..address import Address
from ..codec import MAX_EVENT_BYTES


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
    """A protocol to the connection below, and a transport to the `LineReceiver` above."""

    transport: Any
    _socket: ClientProtocol

    def __init__(self, above: Any, address: Address) -> None:
        self.disconnecting = False
        self._above = above
        self._address = address
        self._unsent = b""
        self._refusal: Failure | None = None

    def connectionMade(self) -> None:
        address = self._address
        host = address.host.encode("idna").decode()  # it has been looked up, so it is a sound name
        uri = WebSocketURI(address.tls, host, address.port, address.link_path, query="")
        self._socket = ClientProtocol(uri, max_size=MAX_EVENT_BYTES)
        self._socket.send_request(self._socket.connect())
        self._flush()
        self._above.makeConnection(self)

    def setTcpNoDelay(self, enabled: bool) -> None:
        self.transport.setTcpNoDelay(enabled)

    def abortConnection(self) -> None:
        self.disconnecting = True
        self.transport.abortConnection()

    def loseConnection(self) -> None:
        self.transport.loseConnection()

    def pauseProducing(self) -> None:
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.transport.resumeProducing()

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._flush()

    def dataReceived(self, data: bytes) -> None:
        if self.disconnecting:
            return
        self._socket.receive_data(data)
        self._handle_events()
        self._flush()
        if isinstance(self._socket.parser_exc, PayloadTooBig):
            self._above.lineLengthExceeded(b"")
        elif self._socket.handshake_exc:
            self._refusal = self._refusal or Failure(UpgradeRefused(None))
            self.abortConnection()
        elif self._socket.close_sent:
            self.transport.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._socket.state is CONNECTING and not self.disconnecting:
            self._socket.receive_eof()  # an answer that gives no length ends here
            self._handle_events()
        self._above.connectionLost(self._refusal or reason)

    def _handle_events(self) -> None:
        for event in self._socket.events_received():
            if isinstance(event, Response) and event.status_code != 101:
                location = "".join(event.headers.get_all("Location")[:1])
                self._refusal = Failure(UpgradeRefused(event.status_code, location))
            elif isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                ending = b"\n" if event.fin else b""
                self._above.dataReceived(bytes(event.data).replace(b"\n", b" ") + ending)

    def _flush(self) -> None:
        if self._socket.state is OPEN:
            *lines, self._unsent = self._unsent.split(b"\n")
            for line in lines:
                self._socket.send_text(line)
        self.transport.write(b"".join(self._socket.data_to_send()))
