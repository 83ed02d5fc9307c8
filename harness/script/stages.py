"""Where a script is acted: on a server in memory, or on a live one."""

from pathlib import Path
from typing import Any, Protocol, cast
from weakref import WeakKeyDictionary

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import connectProtocol
from twisted.internet.task import deferLater

from minepot.protocol.address import Address
from minepot.protocol.client.channel import BARRIER_IDS, Channel
from minepot.protocol.client.endpoints import endpoint_for
from minepot.protocol.client.status import ConnectionFailed, diagnose
from minepot.runtime.clock import Clock, Reactor
from minepot.runtime.timer import Timer
from minepot.server.config import Limits, ServerConfig
from minepot.server.live.rooms import Observer

from ..link import Link
from ..memory_server import HOST_KEY, MemoryServer
from ..virtual_clock import VirtualClock

RETRY_S = 0.05  # between two looks at a live server


class Stage(Protocol):
    address: Address
    password: str | None
    host_key: str | None
    is_live: bool

    @property
    def clock(self) -> Clock: ...

    async def connect(self, link: Link, source: str) -> None:
        """Connect from the IP address `source`, if the stage can choose."""

    async def pace(self, channel: Channel) -> None:
        """Comes before a request that is the runner's own, which must not trip the rate limit."""

    def deliver(self) -> None:
        """Comes after it, and carries bytes where no network does."""

    async def wait(self, seconds: float) -> None: ...

    async def wait_a_little(self, at_most_s: float) -> None:
        """Wait until something may have changed."""

    async def wait_for(self, happening: Deferred[None], at_most_s: float) -> bool:
        """Say whether it came in time."""
        ...


class MemoryStage:
    """The real server on a virtual clock. Nothing here ever has to be waited for."""

    address = Address()
    password: str | None = None
    host_key: str | None = HOST_KEY
    is_live = False

    def __init__(self, seed: int) -> None:
        self.clock = VirtualClock()
        # These three may be changed until the server has started.
        self.seed = seed
        self.observers: list[Observer] = []
        self.stores = False
        self._server: MemoryServer | None = None

    @property
    def has_started(self) -> bool:
        return self._server is not None

    @property
    def server(self) -> MemoryServer:
        if self._server is None:
            config = ServerConfig(seed=self.seed, allow_fixed_boards=True, unmetered_ids=BARRIER_IDS)
            self._server = MemoryServer(self.clock, config, self.observers, stores=self.stores)
        return self._server

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def connect(self, link: Link, source: str) -> None:
        await connectProtocol(self.server.endpoint(source), link)

    async def pace(self, channel: Channel) -> None:
        pass  # this server does not count such requests

    def deliver(self) -> None:
        self.clock.advance()

    async def wait(self, seconds: float) -> None:
        self.clock.advance(seconds)

    async def wait_a_little(self, at_most_s: float) -> None:
        self.clock.advance_to_next_timer(at_most_s)

    async def wait_for(self, happening: Deferred[None], at_most_s: float) -> bool:
        self.clock.advance()
        give_up_at = self.clock.seconds() + at_most_s
        while not happening.called and self.clock.seconds() < give_up_at:
            self.clock.advance_to_next_timer(at_most_s)
        return happening.called


class LiveStage:
    is_live = True

    def __init__(
        self,
        reactor: Reactor,
        address: Address,
        password: str | None,
        host_key: str | None,
        tls_ca: Path | None,
    ) -> None:
        self.clock = reactor
        self.address = address
        self.password = password
        self.host_key = host_key
        self._endpoint = endpoint_for(reactor, address, tls_ca)
        self._paid_until: WeakKeyDictionary[Channel, float] = WeakKeyDictionary()

    async def connect(self, link: Link, source: str) -> None:
        try:
            await connectProtocol(self._endpoint, link)
        except Exception as cause:
            raise ConnectionFailed(diagnose(cause, self.address)) from None

    async def pace(self, channel: Channel) -> None:
        """Keeps to under half of the default limit, and so leaves room for a step before each barrier."""
        limits, now = Limits(), self.clock.seconds()
        paid_until = max(self._paid_until.get(channel, now), now) + 2.5 / limits.requests_per_second
        self._paid_until[channel] = paid_until
        if (too_soon_s := paid_until - now - limits.request_burst / limits.requests_per_second) > 0:
            await self.wait(too_soon_s)

    def deliver(self) -> None:
        pass

    async def wait(self, seconds: float) -> None:
        await deferLater(cast(Any, self.clock), seconds)

    async def wait_a_little(self, at_most_s: float) -> None:
        await self.wait(min(RETRY_S, at_most_s))

    async def wait_for(self, happening: Deferred[None], at_most_s: float) -> bool:
        ended, timer = Deferred[None](), Timer(self.clock)
        timer.set(at_most_s, lambda: ended.callback(None))
        happening.addCallback(lambda _: None if ended.called else ended.callback(None))
        await ended
        timer.cancel()
        return happening.called
