"""Starts matches for a program that may find itself host."""

from collections.abc import Callable

from attrs import asdict
from attrs.filters import exclude

from .. import events
from ..requests import Configure, Start
from ..settings import MIN_PLAYERS, Settings
from .client import Client


class MatchStarter:
    """While `wanted()`, starts a match whenever its client is host of a lobby with `seats` taken.

    Show it each of the client's events, and call `consider` when `wanted` turns true. It first gives the room
    any `settings`. `on_started` is called when a match that it asked for begins.
    """

    def __init__(
        self,
        client: Client,
        *,
        wanted: Callable[[], bool] = lambda: True,
        on_started: Callable[[], object] = lambda: None,
        seats: int = MIN_PLAYERS,
        settings: Settings | None = None,
    ) -> None:
        self._client = client
        self._wanted = wanted
        self._on_started = on_started
        self._seats = seats
        self._settings = settings
        self.asked = False  # it has sent `start`, which has not been answered

    def see(self, event: events.Event) -> None:
        match event:
            case events.Ready() | events.Roster() | events.Standings():
                self.consider()
            case events.Match() if self.asked:
                self.asked = False
                self._on_started()
            case events.Welcome() | events.Error(request="start"):
                self.asked = False

    def consider(self) -> None:
        view = self._client.view
        could_start = view.is_whole and view.is_host and view.phase == "lobby"
        if not could_start or self.asked or not self._wanted():
            return
        if self._settings and view.settings != self._settings:
            self._client.send(Configure(**asdict(self._settings, filter=exclude("fixed"))))
        players = [player for player in view.listed if player.connected and player.role != "spectator"]
        if view.total >= self._seats and len(players) >= MIN_PLAYERS:
            self.asked = self._client.send(Start())
