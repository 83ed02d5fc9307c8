"""Joins real clients to a real server in memory. Bytes move when the virtual clock is advanced."""

from typing import Any

from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.error import ConnectionDone, ConnectionRefusedError
from twisted.internet.interfaces import IProtocol, IProtocolFactory, IStreamClientEndpoint
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.runtime.timer import Timer

from .virtual_clock import VirtualClock

BUFFER_BYTES = 64 * 1024  # as in Twisted: the most that one read returns, and where a producer is paused
_SERVER = IPv4Address("TCP", "127.0.0.1", 0)


class MemoryTransport:
    """One end of a connection. `pauseProducing` makes it stop reading; `read_size` splits what it reads."""

    peer: "MemoryTransport"

    def __init__(self, clock: VirtualClock, protocol: Any, peer_host: str) -> None:
        self.protocol = protocol
        self.read_size = BUFFER_BYTES
        self.connected = True
        self.disconnecting = False
        self._clock = clock
        self._peer_host = peer_host
        self._unread = bytearray()
        self._reading = True
        self._read_timer = Timer(clock)
        self._producer: Any = None
        self._producer_paused = False

    def getPeer(self) -> IPv4Address:
        return IPv4Address("TCP", self._peer_host, 0)

    def setTcpNoDelay(self, enabled: bool) -> None:
        pass

    def write(self, data: bytes) -> None:
        if self.disconnecting or not self.peer.connected:
            return
        self.peer._unread += data
        self.peer._read_soon()
        if self._producer and len(self.peer._unread) > BUFFER_BYTES:
            self._producer_paused = True
            self._producer.pauseProducing()

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        self._producer = producer

    def unregisterProducer(self) -> None:
        self._producer = None

    def pauseProducing(self) -> None:
        self._reading = False

    def resumeProducing(self) -> None:
        self._reading = True
        self._read_soon()

    def loseConnection(self) -> None:
        """The peer still reads what was written, and then finds the connection closed."""
        self.disconnecting = True
        self._clock.callLater(0, self._lose)

    abortConnection = loseConnection

    def vanish(self) -> None:
        """End as a killed process does: its protocol is told nothing, and the peer finds it closed."""
        self.connected, self.disconnecting = False, True
        self._producer = None
        self.peer._read_soon()

    def _lose(self) -> None:
        if self.connected:
            self.connected, self.disconnecting = False, True
            self._unread.clear()
            self.protocol.connectionLost(Failure(ConnectionDone()))
            self.peer._read_soon()

    def _read_soon(self) -> None:
        if not self._read_timer.active:
            self._read_timer.set(0, self._read)

    def _read(self) -> None:
        if self.disconnecting or not self._reading:
            return
        if not self._unread:
            if not self.peer.connected:
                self._lose()
            return
        data = bytes(self._unread[: self.read_size])
        del self._unread[: self.read_size]
        self.protocol.dataReceived(data)
        if self._unread or not self.peer.connected:
            self._read_soon()
        elif self.peer._producer and self.peer._producer_paused:
            self.peer._producer_paused = False
            self.peer._producer.resumeProducing()


@implementer(IStreamClientEndpoint)
class MemoryEndpoint:
    """Reaches `server`, or nothing while that is None. The server sees its clients come from `host`."""

    def __init__(self, clock: VirtualClock, server: Any, host: str = "127.0.0.1") -> None:
        self.server = server
        self._clock = clock
        self._host = host

    def connect(self, protocolFactory: IProtocolFactory) -> Deferred[IProtocol]:
        if self.server is None:
            return fail(ConnectionRefusedError())
        near = MemoryTransport(self._clock, protocolFactory.buildProtocol(_SERVER), _SERVER.host)
        far = MemoryTransport(self._clock, self.server.buildProtocol(None), self._host)
        near.peer, far.peer = far, near
        far.protocol.makeConnection(far)
        near.protocol.makeConnection(near)
        return succeed(near.protocol)
