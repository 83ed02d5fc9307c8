"""A session is a seat in a room, as the interface's thread sees it.

The `Client` lives on the reactor's thread. It posts each event to the mailbox, and this side folds them into
a view of its own, so the two threads share no state.

A welcome empties the view, and `ready` says that it is whole again, which is announced as `CaughtUp`. Only
then can we tell what became of a call:

- A call is `sending` until the server confirms or refuses it, or its round ends.
- If its round is still open and the server has no pick of ours, it was lost, and can be made again.
- If its round is over, our score shows what it gave. Every call wins or costs a point, so one that left the
  score alone did not count.
"""

import time
from collections.abc import Callable
from pathlib import Path

from attrs import field, frozen

from minepot.protocol import Address, Client, Closed, Online, RoomView, events
from minepot.protocol.client.status import Status
from minepot.protocol.events import Event, Player
from minepot.protocol.requests import ListPlayers, Pick, Request

from ..threads.network import Network
from .player_pages import PlayerPages
from .rivals import everyone_is_listed
from .story import Story
from .totals import TotalsTables

LEADERS = 20
UNASKED = 1  # the id of a request that the user did not make, and whose refusal they need not hear of


@frozen
class Ticket:
    address: Address
    name: str | None = None
    password: str | None = field(default=None, repr=False)
    spectator: bool = False
    token: str | None = field(default=None, repr=False)
    was_locked: bool = False  # when that token's seat was last used
    key: str | None = field(default=None, repr=False)
    host_key: str | None = field(default=None, repr=False)


@frozen
class CaughtUp:
    """The view is whole again after a welcome."""

    resumed: bool  # this is a seat that we had before
    replaced: bool  # we had a seat, but it was gone, so this is a new one
    unseen_call: tuple[Pick, int] | None  # a call whose round ended while we were away, and its points
    lock_lost: bool  # the room had a password, and our return has opened it again without one


News = Event | Status | CaughtUp


class RoomSession:
    """A session joins at once. `on_news` hears each event and status, after `view` and `status` have it."""

    def __init__(
        self, network: Network, ticket: Ticket, tls_ca: Path | None, on_news: Callable[[News], None]
    ) -> None:
        self.ticket = ticket
        self.view = RoomView()
        self.status: Status | None = None
        self.token = ""
        self.story = Story()
        self.leaders: tuple[Player, ...] = ()  # the best few, in a room too big to rank from its list
        self.list_pages = PlayerPages("list")
        self.rank_pages = PlayerPages("rank")
        self.totals = TotalsTables(self.send)
        self._network = network
        self._on_news = on_news
        self.sending: Pick | None = None
        self.lost_call: Pick | None = None  # it can be made again, as its round is still open
        self.has_called = False
        self.locked = ticket.was_locked  # unlike the view's, this outlasts a welcome
        self._open_call: tuple[Pick, int] | None = None  # not yet revealed, with our score before it
        self._last_token = ticket.token  # when we last caught up
        self._client: Client | None = None  # only the reactor's thread touches it
        network.attempt(lambda: self._connect(tls_ca), lambda _: None, self._set_status)

    @property
    def online(self) -> bool:
        return isinstance(self.status, Online)

    @property
    def in_charge(self) -> bool:
        return self.online and self.view.is_host

    @property
    def in_full_charge(self) -> bool:
        """A host who only stands in may not ban, erase, lock the room or change the totals."""
        return self.in_charge and not self.view.is_stand_in

    @property
    def can_pick(self) -> bool:
        return self.online and self.view.can_pick and not self.sending

    @property
    def players(self) -> list[Player]:
        """The list has you, the listed players, and whoever else has been fetched."""
        return self.list_pages.after(self.view.players, self.view.total)

    def pick(self, row: int, col: int, mine: bool) -> None:
        if self.can_pick and self.view.you and self.view.is_hidden(row, col):
            self.sending, self.lost_call = self.view.pick_request(row, col, mine), None
            self._open_call, self.has_called = (self.sending, self.view.you.score), True
            self.send(self.sending)

    def turn_note(self, cell: tuple[int, int]) -> None:
        if self.view.is_hidden(*cell):
            self.story.turn_note(cell)

    def send(self, request: Request) -> None:
        self._network.call(lambda: self._client and self._client.send(request))

    def leave(self) -> None:
        """Give the seat up. `on_news` hears nothing more."""
        self.status = Closed("left", "")
        self._network.call_before_stop(lambda: self._client and self._client.leave())

    def _apply(self, event: Event, arrived_at: float) -> None:
        if isinstance(self.status, Closed):
            return
        self.view.apply(event, arrived_at)
        match event:
            case events.Welcome():
                self.token, self.list_pages = event.token, PlayerPages("list")
            case events.Round():
                self.sending = self.lost_call = None
                self.list_pages.new_round()
                if event.round > 1 and not everyone_is_listed(self.view):
                    self.send(ListPlayers(0, LEADERS, "rank"))
            case events.Picked():
                self.sending, self.has_called = None, True
            case events.Reveal() | events.Error(request="pick"):
                self.sending = self._open_call = None
            case events.Access():
                self.locked = event.locked
            case events.Match():
                self.leaders = ()
            case events.Standings():
                self.rank_pages = PlayerPages("rank")
                if self.view.is_whole:  # we saw the match end, so no call is in doubt
                    self._open_call = None
            case events.Players(order="rank", offset=0):
                self.leaders = event.players
            case events.Players(order="rank"):
                self.rank_pages.add(event)
            case events.Players():
                self.list_pages.add(event)
        self.totals.hear(event)
        self.story.apply(event, self.view, self.token, arrived_at)
        self._on_news(self._catch_up() if isinstance(event, events.Ready) else event)

    def _catch_up(self) -> CaughtUp:
        view, resumed = self.view, self.token == self._last_token
        replaced = bool(self._last_token) and not resumed
        lock_lost = replaced and self.in_full_charge and self.locked and not view.access.locked
        self._last_token, self.locked = self.token, view.access.locked
        return CaughtUp(resumed, replaced, self._settle_call(resumed), lock_lost)

    def _settle_call(self, resumed: bool) -> tuple[Pick, int] | None:
        """Find out what became of the call that was open when the line broke, if its round is over."""
        view = self.view
        if not (self._open_call and view.you):
            return None
        call, score = self._open_call
        still_open = (
            resumed and view.phase != "lobby" and (view.match, view.round) == (call.match, call.round)
        )
        if still_open:
            self.lost_call = None if view.pick or self.sending else call
            return None
        self._open_call = None
        return (call, view.you.score - score) if resumed and view.match == call.match else None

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
            grace=True,
            key=ticket.key,
            host_key=ticket.host_key,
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
