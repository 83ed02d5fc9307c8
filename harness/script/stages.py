"""Where a script is acted: on a server in memory, or on a live one."""

from pathlib import Path
from typing import Any, Protocol, cast
from weakref import WeakKeyDictionary

from twisted.internet.endpoints import connectProtocol
from twisted.internet.task import deferLater

from minepot.protocol.address import Address
from minepot.protocol.client.channel import BARRIER_IDS, Channel
from minepot.protocol.client.endpoints import endpoint_for
from minepot.protocol.client.status import ConnectionFailed, diagnose
from minepot.runtime.clock import Clock, Reactor
from minepot.runtime.jobs import InlineJobs
from minepot.server.config import Limits, ServerConfig
from minepot.server.live.rooms import Observer
from minepot.server.service import Service, assemble

from ..memory_network import MemoryEndpoint
from ..virtual_clock import VirtualClock


class Stage(Protocol):
    address: Address
    password: str | None
    is_live: bool

    @property
    def clock(self) -> Clock: ...

    async def connect(self, channel: Channel, source: str) -> None:
        """Connect from the IP address `source`, if the stage can choose."""

    async def pace(self, channel: Channel) -> None:
        """Comes before a request that is the runner's own, which must not trip the rate limit."""

    def deliver(self) -> None:
        """Comes after it, and carries bytes where no network does."""

    async def wait(self, seconds: float) -> None: ...


class MemoryStage:
    """The real server on a virtual clock. Nothing here ever has to be waited for."""

    address = Address()
    password: str | None = None
    is_live = False

    def __init__(self, seed: int) -> None:
        self.clock = VirtualClock()
        self.seed = seed  # may be changed until there is a server
        self.observers: list[Observer] = []  # likewise
        self.server: Service | None = None

    async def connect(self, channel: Channel, source: str) -> None:
        if self.server is None:
            config = ServerConfig(seed=self.seed, allow_fixed_boards=True, unmetered_ids=BARRIER_IDS)
            self.server = assemble(self.clock, config, InlineJobs(), observers=self.observers)
        await connectProtocol(MemoryEndpoint(self.clock, self.server, source), channel)

    async def pace(self, channel: Channel) -> None:
        pass  # this server does not count such requests

    def deliver(self) -> None:
        self.clock.advance()

    async def wait(self, seconds: float) -> None:
        self.clock.advance(seconds)


class LiveStage:
    is_live = True

    def __init__(self, reactor: Reactor, address: Address, password: str | None, tls_ca: Path | None) -> None:
        self.clock = reactor
        self.address = address
        self.password = password
        self._endpoint = endpoint_for(reactor, address, tls_ca)
        self._paid_until: WeakKeyDictionary[Channel, float] = WeakKeyDictionary()

    async def connect(self, channel: Channel, source: str) -> None:
        try:
            await connectProtocol(self._endpoint, channel)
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
