"""One of a script's clients. It pings to stay connected, and otherwise does only what it is told."""

from collections import deque
from collections.abc import Callable

from minepot.bots.bot import Bot
from minepot.protocol import events, requests
from minepot.protocol.client.channel import BARRIER_IDS, Channel
from minepot.protocol.client.impossible import why_impossible
from minepot.protocol.client.status import Closed, ConnectionFailed, broken_server, diagnose
from minepot.protocol.codec import encode
from minepot.protocol.events import Event, Player
from minepot.protocol.view import RoomView
from minepot.runtime.timer import Timer

from .stages import Stage

ANSWER_TIMEOUT_S = 10
REMEMBERED_MESSAGES = 8
LOOPBACK = "127.0.0.1"

_PAGE_ID = BARRIER_IDS[-1]  # in memory, no rate limit counts these ids


class Actor:
    def __init__(self, name: str, stage: Stage, on_event: Callable[["Actor", Event], None]) -> None:
        self.name = name
        self.view = RoomView()
        self.token: str | None = None
        self.seated = False
        self.grace = False
        self.refusal: events.Error | events.Bye | None = None  # the latest
        self.bye: events.Bye | None = None  # what ended its last connection
        self._source = LOOPBACK
        self.recent: deque[tuple[float, Event]] = deque(maxlen=REMEMBERED_MESSAGES)
        self.bot: Bot | None = None
        self._stage = stage
        self._on_event = on_event
        self._channel: Channel | None = None
        self._failure: Closed | None = None  # why its last connection broke
        self._pages: list[events.Players] | None = None

    @property
    def connected(self) -> bool:
        return self._channel is not None

    @property
    def seat_id(self) -> int | None:
        """Return the id of the seat that it has, or last had."""
        return self.view.you.id if self.view.you else None

    async def open_with(self, first: requests.Request | bytes, source: str | None = None) -> None:
        """Send `first` on a new connection. One that is open stays so until that has been answered.

        Once the client has come from the address `source`, it stays there.
        """
        self._source = source or self._source
        old = self._channel

        def receive(event: Event) -> None:
            if channel is self._channel:
                self._receive(event)

        def lost(cause: BaseException) -> None:
            if channel is self._channel:
                self._fail(diagnose(cause, self._stage.address))

        channel = Channel(self._stage.clock, receive, lost)
        await self._stage.connect(channel, self._source)
        self._channel, self.seated = channel, False
        self.bye = self._failure = None
        try:
            await self.request(first)
        finally:
            if old:
                old.close()

    def forget_refusal(self) -> None:
        self.refusal = None

    def send(self, message: requests.Request | bytes) -> None:
        if self._channel and self._channel.transport:
            self._channel.transport.write(message if isinstance(message, bytes) else encode(message))

    async def request(self, message: requests.Request | bytes) -> None:
        self.send(message)
        await self.sync()

    async def sync(self) -> None:
        """Pass a ping barrier, or hear `bye`. Raises `ConnectionFailed` if neither comes."""
        if (channel := self._channel) is None:
            return
        await self._stage.pace(channel)
        barrier, timer = channel.sync(), Timer(self._stage.clock)
        if self._stage.is_live:
            timer.set(ANSWER_TIMEOUT_S, lambda: self._fail(diagnose(TimeoutError(), self._stage.address)))
        self._stage.deliver()
        await barrier
        timer.cancel()
        if self._failure:
            raise ConnectionFailed(self._failure)

    async def fetch_players(self, order: requests.Order) -> list[Player]:
        players: list[Player] = []
        while self._channel:
            pages = self._pages = []
            await self._stage.pace(self._channel)
            await self.request(requests.ListPlayers(len(players), requests.MAX_PAGE, order, id=_PAGE_ID))
            if not (pages and pages[0].players):
                break
            players += pages[0].players
            if len(players) >= pages[0].total:
                break
        self._pages = None
        return players

    def close(self) -> None:
        channel, self._channel, self.seated = self._channel, None, False
        if self.bot:
            self.bot.stop()
        if channel:
            channel.close()  # last, as the script goes on from inside it if a barrier is open

    def _receive(self, event: Event) -> None:
        if isinstance(event, events.Pong) and event.id is None:
            return
        if self._stage.is_live and (fault := why_impossible(event, self.view)):
            self._fail(broken_server(self._stage.address, f"It sent {event.type} with {fault}."))
            return
        if isinstance(event, events.Players) and self._pages is not None:
            self._pages.append(event)
            return
        now = self._stage.clock.seconds()
        self.view.apply(event, now)
        self.recent.append((now, event))
        if isinstance(event, events.Welcome):
            self.token, self.seated = event.token, True
        elif isinstance(event, events.Error | events.Bye) and event.code != "left":
            self.refusal = event
        self._on_event(self, event)
        if self.bot:
            self.bot.see(event)
        if isinstance(event, events.Bye):
            self.bye = event
            self.close()

    def _fail(self, failure: Closed) -> None:
        self._failure = failure
        self.close()
