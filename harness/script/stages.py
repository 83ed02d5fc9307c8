"""Where a script is acted: on a server in memory, or on a live one. Both stages have the same methods."""

from typing import Any, cast
from weakref import WeakKeyDictionary

from attrs import Factory, define
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.task import deferLater

from minepot.protocol.address import Address
from minepot.protocol.client.channel import BARRIER_IDS, Channel
from minepot.protocol.client.status import ConnectionFailed, diagnose
from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer
from minepot.server.config import Limits, ServerConfig
from minepot.server.live.rooms import Observer

from ..link import Link
from ..memory_server import HOST_KEY, MemoryServer
from ..virtual_clock import VirtualClock

RETRY_S = 0.05  # between two looks at a live server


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
        """This server does not count the requests that are the runner's own."""

    def deliver(self) -> None:
        self.clock.advance()

    async def wait(self, seconds: float) -> None:
        self.clock.advance(seconds)

    async def wait_a_little(self, at_most_s: float) -> None:
        """Wait until something may have changed."""
        self.clock.advance_to_next_timer(at_most_s)

    async def wait_for(self, happening: Deferred[None], at_most_s: float) -> bool:
        """Say whether it came in time."""
        self.clock.advance()
        give_up_at = self.clock.seconds() + at_most_s
        while not happening.called and self.clock.seconds() < give_up_at:
            self.clock.advance_to_next_timer(at_most_s)
        return happening.called


@define(repr=False)  # it holds secrets
class LiveStage:
    is_live = True
    clock: Reactor
    address: Address
    password: str | None
    host_key: str | None
    _endpoint: IStreamClientEndpoint
    _paid_until: WeakKeyDictionary[Channel, float] = Factory(WeakKeyDictionary)

    async def connect(self, link: Link, source: str) -> None:
        try:
            await connectProtocol(self._endpoint, link)
        except Exception as cause:
            raise ConnectionFailed(diagnose(cause, self.address)) from None

    async def pace(self, channel: Channel) -> None:
        """Keep the runner's own requests to under half of the default limit, to leave room for the steps."""
        limits, now = Limits(), self.clock.seconds()
        paid_until = max(self._paid_until.get(channel, now), now) + 2.5 / limits.requests_per_second
        self._paid_until[channel] = paid_until
        if (too_soon_s := paid_until - now - limits.request_burst / limits.requests_per_second) > 0:
            await self.wait(too_soon_s)

    def deliver(self) -> None:
        """The network carries the bytes by itself."""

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


Stage = MemoryStage | LiveStage
