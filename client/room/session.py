"""A seat in a room, as the interface's thread sees it. The `Client` itself lives on the reactor's."""

import time
from collections.abc import Callable
from pathlib import Path

from attrs import field, frozen

from minepot.protocol import Address, Client, Closed, Online, RoomView, events
from minepot.protocol.events import Event, Player
from minepot.protocol.requests import ListPlayers, Request
from minepot.protocol.status import Status

from ..threads.network import Network
from .player_pages import PlayerPages
from .rivals import everyone_is_listed
from .story import Story

LEADERS = 20


@frozen
class Ticket:
    """All that it takes to join."""

    address: Address
    name: str | None = None
    password: str | None = field(default=None, repr=False)
    spectator: bool = False
    token: str | None = field(default=None, repr=False)


class RoomSession:
    """Joins at once. `on_news` hears each event and change of status, after `view` and `status` have it."""

    def __init__(
        self, network: Network, ticket: Ticket, tls_ca: Path | None, on_news: Callable[[Event | Status], None]
    ) -> None:
        self.ticket = ticket
        self.view = RoomView()
        self.status: Status | None = None
        self.token = ""
        self.story = Story()
        self.leaders: tuple[Player, ...] = ()  # the best few, in a room too big to rank from its list
        self.list_pages = PlayerPages("list")
        self.rank_pages = PlayerPages("rank")
        self._network = network
        self._on_news = on_news
        self._pick_on_its_way = False
        self._client: Client | None = None  # only the reactor's thread touches it
        network.attempt(lambda: self._connect(tls_ca), lambda _: None, self._set_status)

    @property
    def online(self) -> bool:
        return isinstance(self.status, Online)

    @property
    def in_charge(self) -> bool:
        return self.online and self.view.is_host

    @property
    def can_pick(self) -> bool:
        return self.online and self.view.can_pick and not self._pick_on_its_way

    @property
    def players(self) -> list[Player]:
        """You, the listed players, and whoever else has been fetched."""
        return self.list_pages.after(self.view.players, self.view.total)

    def pick(self, row: int, col: int, mine: bool) -> None:
        if self.can_pick and self.view.is_hidden(row, col):
            self._pick_on_its_way = True
            self.send(self.view.pick_request(row, col, mine))

    def turn_note(self, cell: tuple[int, int]) -> None:
        if self.view.is_hidden(*cell):
            self.story.turn_note(cell)

    def send(self, request: Request) -> None:
        self._network.call(lambda: self._client and self._client.send(request))

    def leave(self) -> None:
        """Give the seat up. `on_news` hears nothing more."""
        self.status = Closed("left", "")
        self._network.wind_up(lambda: self._client and self._client.leave())

    def _apply(self, event: Event, arrived_at: float) -> None:
        if isinstance(self.status, Closed):
            return
        self.view.apply(event, arrived_at)
        match event:
            case events.Welcome():
                self.token, self.list_pages = event.token, PlayerPages("list")
            case events.Round():
                self._pick_on_its_way = False
                self.list_pages.new_round()
                if event.round > 1 and not everyone_is_listed(self.view):
                    self.send(ListPlayers(0, LEADERS, "rank"))
            case events.Error(request="pick"):
                self._pick_on_its_way = False
            case events.Match():
                self.leaders = ()
            case events.Standings():
                self.rank_pages = PlayerPages("rank")
            case events.Players(order="rank", offset=0):
                self.leaders = event.players
            case events.Players(order="rank"):
                self.rank_pages.add(event)
            case events.Players():
                self.list_pages.add(event)
        self.story.apply(event, self.view, self.token, arrived_at)
        self._on_news(event)

    def _set_status(self, status: Status) -> None:
        if not isinstance(self.status, Closed):
            self.status = status
            self._on_news(status)

    # On the reactor's thread

    def _connect(self, tls_ca: Path | None) -> object:
        ticket = self.ticket
        self._client = Client(
            self._network.reactor,
            ticket.address,
            name=ticket.name,
            password=ticket.password,
            spectator=ticket.spectator,
            token=ticket.token,
            tls_ca=tls_ca,
            on_event=self._forward,
            on_status=lambda status: self._network.mailbox.post(self._set_status, status),
        )
        return self._client.connect()

    def _forward(self, event: Event) -> None:
        assert self._client
        if self._network.mailbox.full:
            self._client.drop()  # resuming starts the view afresh, so nothing is missed
        else:
            self._network.mailbox.post(self._apply, event, time.monotonic())
