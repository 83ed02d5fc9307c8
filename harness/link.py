"""A bad network, as one client has it: its bytes can be late or held, each way.

A `Link` stands between a client and its transport, which may be a socket or a `MemoryTransport`. Match
scripts and the simulation both use it, so a stalled connection behaves the same in each. As with TCP, nothing
is lost and nothing overtakes: a close waits behind the bytes that were written before it.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

_Close = Callable[[], object]


class Lane:
    """One direction of a link. What is put in comes out `lag_s` later, and not while the lane is held."""

    def __init__(self, clock: Clock, deliver: Callable[[bytes], object]) -> None:
        self.lag_s = 0.0
        self.held = False
        self._clock = clock
        self._deliver = deliver
        self._waiting: deque[bytes | _Close] = deque()  # held, or else on its way
        self._arrivals: deque[float] = deque()  # the times of those that are on their way
        self._timer = Timer(clock)

    @property
    def is_clear(self) -> bool:
        return not (self.held or self.lag_s or self._waiting)

    def put(self, item: bytes | _Close) -> None:
        if self.is_clear:
            self._pass_on(item)
            return
        self._waiting.append(item)
        if not self.held:
            self._send_off()

    def hold(self) -> None:
        self.held = True
        self._arrivals.clear()
        self._timer.cancel()

    def release(self) -> None:
        self.held = False
        self._send_off()

    def release_only(self, size: int) -> None:
        """Let that many held bytes through at once. The lane stays held unless they were the last."""
        while size and self._waiting and isinstance(data := self._waiting[0], bytes):
            self._waiting.popleft()
            if rest := data[size:]:
                self._waiting.appendleft(rest)
            self._deliver(data[:size])
            size -= len(data) - len(rest)
        self.held = bool(self._waiting)

    def _send_off(self) -> None:
        self._arrivals += [self._clock.seconds() + self.lag_s] * (len(self._waiting) - len(self._arrivals))
        self._pass_on_due()

    def _pass_on_due(self) -> None:
        # Rounded, since a virtual clock counts whole microseconds.
        while self._arrivals and round(self._arrivals[0] - self._clock.seconds(), 6) <= 0:
            self._arrivals.popleft()
            self._pass_on(self._waiting.popleft())
        if not self._arrivals:
            self._timer.cancel()
        elif not self._timer.active:
            self._timer.set(self._arrivals[0] - self._clock.seconds(), self._pass_on_due)

    def _pass_on(self, item: bytes | _Close) -> None:
        if isinstance(item, bytes):
            self._deliver(item)
        else:
            item()


class Link(Protocol):
    """A protocol to the connection below, and a transport to the `client` above."""

    transport: Any

    def __init__(self, clock: Clock, client: Any) -> None:
        self.to_server = Lane(clock, lambda data: self.transport.write(data))
        self.to_client = Lane(clock, client.dataReceived)
        self.disconnecting = False
        self.ended = False  # the client has been told so
        self._client = client

    @property
    def is_clear(self) -> bool:
        return self.to_server.is_clear and self.to_client.is_clear

    def set_conditions(self, *, frozen: bool, lag_s: float) -> None:
        """Set both directions alike."""
        self.to_server.lag_s = self.to_client.lag_s = lag_s
        if frozen:
            self.to_server.hold()
        else:
            self.to_server.release()
        self.set_reading(not frozen)

    def clear(self) -> None:
        """Let all that is late or held arrive now."""
        self.to_server.hold()
        self.to_client.hold()
        self.set_conditions(frozen=False, lag_s=0)

    def set_reading(self, reading: bool) -> None:
        """The socket itself is left unread, so that the server's output backs up as it really would."""
        if reading:
            self.to_client.release()
            self.transport.resumeProducing()
        else:
            self.to_client.hold()
            self.transport.pauseProducing()

    # As a protocol

    def connectionMade(self) -> None:
        self._client.makeConnection(self)

    def dataReceived(self, data: bytes) -> None:
        self.to_client.put(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        def tell_client() -> None:
            self.ended = True
            self._client.connectionLost(reason)

        self.to_client.put(tell_client)

    # As a transport

    def setTcpNoDelay(self, enabled: bool) -> None:
        self.transport.setTcpNoDelay(enabled)

    def write(self, data: bytes) -> None:
        self.to_server.put(data)

    def abortConnection(self) -> None:
        """The socket is closed in order, since aborting it would drop what was written just before."""
        self.disconnecting = True
        self.to_server.put(self.transport.loseConnection)
