"""One of a script's clients. It pings to stay connected, and otherwise does only what it is told."""

from collections import deque
from collections.abc import Callable
from typing import Any

from attrs import evolve

from minepot.bots.bot import Bot
from minepot.protocol import events, requests
from minepot.protocol.client.channel import BARRIER_IDS
from minepot.protocol.client.impossible import why_impossible
from minepot.protocol.client.status import Closed, ConnectionFailed, broken_server, diagnose
from minepot.protocol.events import Event, Player, TotalsRow
from minepot.protocol.view import RoomView

from .connection import Answer, Connection, Message
from .stages import Stage

ANSWER_TIMEOUT_S = 10
REMEMBERED_MESSAGES = 8
LOOPBACK = "127.0.0.1"

_PAGE_ID = BARRIER_IDS[-1]  # in memory, no rate limit counts these ids
_NOT_CONNECTED = Closed("lost", "It is not connected.")


class Actor:
    def __init__(self, name: str, stage: Stage, on_event: Callable[["Actor", Event], None]) -> None:
        self.name = name
        self.view = RoomView()
        self.token: str | None = None
        self.seated = False  # and sent all of the room's state
        self.grace = False
        self.frozen = False
        self.lag_s = 0.0
        self.bye: events.Bye | None = None  # what ended its last connection
        self.recent: deque[tuple[float, Event]] = deque(maxlen=REMEMBERED_MESSAGES)
        self.bot: Bot | None = None
        self._source = LOOPBACK
        self._longest_lag_s = 0.0
        self._stage = stage
        self._on_event = on_event
        self._connection: Connection | None = None
        self._connections: list[Connection] = []  # also the old ones, whose end may still be on its way
        self._page: events.Players | events.Totals | None = None
        self._is_paging = False

    @property
    def connected(self) -> bool:
        return self._connection is not None

    @property
    def is_behind(self) -> bool:
        """Say whether the network keeps it from knowing the room as it is at this moment."""
        is_catching_up = self._connection is not None and not self._connection.link.is_clear
        return self.frozen or self.lag_s > 0 or is_catching_up

    @property
    def seat_id(self) -> int | None:
        """Return the id of the seat that it has, or last had."""
        return self.view.you.id if self.view.you else None

    @property
    def has_dialled(self) -> bool:
        return bool(self._connections)

    # Its network

    def set_network(self, *, frozen: bool, lag_s: float) -> None:
        self.frozen, self.lag_s, self._longest_lag_s = frozen, lag_s, max(lag_s, self._longest_lag_s)
        for connection in list(self._connections):
            connection.link.set_conditions(frozen=frozen, lag_s=lag_s)

    def clear_network(self) -> None:
        """Let all that is late or held arrive now."""
        self.frozen, self.lag_s = False, 0
        for connection in list(self._connections):
            connection.link.clear()

    async def dial(self, source: str | None = None) -> Connection:
        """Open a connection for `ask` to use. Once the client has come from `source`, it stays there."""
        self._source = source or self._source
        connection = Connection(self._stage, self._receive, self._ended)
        await self._stage.connect(connection.link, self._source)
        self._connections = [*(each for each in self._connections if not each.link.ended), connection]
        if self.frozen or self.lag_s:
            connection.link.set_conditions(frozen=self.frozen, lag_s=self.lag_s)
        return connection

    def hang_up(self) -> None:
        if self._connection:
            self._connection.close()

    def close(self) -> None:
        self.clear_network()
        for connection in list(self._connections):
            connection.close()

    # Requests and answers

    def send(self, message: Message) -> None:
        if self._connection:
            self._connection.send(message)

    def ask(self, message: Message | None, new: Connection | None = None) -> Answer:
        """Send a request. If that is on a `new` connection, the old one stays open until the answer."""
        old = self._connection
        if new:
            self._connection, self.seated, self.bye = new if new.is_open else None, False, None
        if self._connection is None:
            unsent = Answer(refusal=self.bye, failure=None if self.bye else _NOT_CONNECTED)
            unsent.came.callback(None)
            return unsent
        answer = self._connection.ask(message)

        def close_needless(_: None) -> None:
            if new and old:
                old.close()
            if new and answer.is_to_a_join and answer.refusal:
                new.close()

        answer.came.addCallback(close_needless)
        return answer

    async def pace(self) -> None:
        if self._connection:
            await self._stage.pace(self._connection.channel)

    async def wait_for(self, answer: Answer) -> None:
        """This raises `ConnectionFailed` if a live server leaves it unanswered."""
        if not await self._stage.wait_for(answer.came, ANSWER_TIMEOUT_S + 2 * self._longest_lag_s):
            self.close()
            raise ConnectionFailed(diagnose(TimeoutError(), self._stage.address))

    async def request(self, message: Message | None, new: Connection | None = None) -> Answer:
        """Ask, and wait for the answer. This raises `ConnectionFailed` if a live server gives none."""
        await self.pace()
        was_connected = self.connected or new is not None
        answer = self.ask(message, new)
        await self.wait_for(answer)
        if answer.failure and was_connected and self._stage.is_live:
            raise ConnectionFailed(answer.failure)
        return answer

    async def sync(self) -> None:
        """Pass a ping barrier. A client that is behind does not, since that would take time."""
        if self.connected and not self.is_behind:
            await self.request(None)

    def join_again(self) -> requests.Join:
        return requests.Join(requests.VERSION, room=self.view.room, token=self.token)

    async def fetch_players(self, order: requests.Order) -> list[Player]:
        return await self._fetch_pages(requests.ListPlayers(0, requests.MAX_PAGE, order, id=_PAGE_ID))

    async def fetch_totals(self, span: requests.Span) -> list[TotalsRow]:
        return await self._fetch_pages(requests.ListTotals(span, 0, requests.MAX_PAGE, id=_PAGE_ID))

    async def _fetch_pages(self, first: requests.ListPlayers | requests.ListTotals) -> list[Any]:
        rows: list[Any] = []
        while page := await self._fetch(evolve(first, offset=len(rows))):
            more = page.players if isinstance(page, events.Players) else page.rows
            rows += more
            if not more or len(rows) >= page.total:
                break
        return rows

    async def _fetch(self, request: requests.Request) -> events.Players | events.Totals | None:
        self._page, self._is_paging = None, True
        try:
            await self.request(request)
        finally:
            self._is_paging = False
        return self._page

    def _receive(self, connection: Connection, event: Event) -> None:
        if connection is not self._connection or (isinstance(event, events.Pong) and event.id is None):
            return
        if self._stage.is_live and (fault := why_impossible(event, self.view)):
            connection.fail(broken_server(self._stage.address, f"It sent {event.type} with {fault}."))
            return
        if self._is_paging and isinstance(event, events.Players | events.Totals):
            self._page = event
            return
        now = self._stage.clock.seconds()
        self.view.apply(event, now)
        self.recent.append((now, event))
        if isinstance(event, events.Welcome):
            self.token = event.token
        elif isinstance(event, events.Ready):
            self.seated = True
        elif isinstance(event, events.Bye):
            self.bye = event
        self._on_event(self, event)
        if self.bot:
            self.bot.see(event)

    def _ended(self, connection: Connection) -> None:
        if connection is self._connection:
            self._connection, self.seated = None, False
            if self.bot:
                self.bot.stop()
