"""Standalone bots: many connections to one room, from one process."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from attrs import frozen
from twisted.internet.defer import Deferred, FirstError, gatherResults

from minepot.protocol import events
from minepot.protocol.address import Address
from minepot.protocol.client import Client
from minepot.protocol.requests import Start
from minepot.protocol.settings import MIN_PLAYERS
from minepot.protocol.status import Closed, Online, Resuming, Status
from minepot.runtime.clock import Reactor

from .bot import THINK_MS, Bot, describe_failure
from .odds import OddsRunner, RoomOdds
from .strategy import Strategy

JOINS_AT_ONCE = 50
DISTINCT_WARNINGS = 100  # a strategy that fails every round must not flood the terminal, nor our memory


@frozen(kw_only=True)
class CrowdPlan:
    address: Address
    strategy: Strategy
    count: int = 1
    name: str = "Bot"
    password: str | None = None
    tls_ca: Path | None = None
    start: bool = False
    matches: int | None = None
    think_ms: int = THINK_MS
    seed: int | None = None


class Crowd:
    """`say` gets progress and `warn` gets trouble, a line at a time."""

    def __init__(
        self,
        reactor: Reactor,
        plan: CrowdPlan,
        odds_runner: OddsRunner,
        say: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self.failed = False
        self._reactor = reactor
        self._plan = plan
        self._odds = RoomOdds(odds_runner)
        self._say = say
        self._warn = warn
        self._warnings: set[str] = set()
        self._clients: list[Client] = []
        self._closed_count = 0
        self._all_in = False
        self._start_owed = plan.start
        self._matches_played = 0
        self._last_standings: events.Standings | None = None
        self._finished: Deferred[None] = Deferred()

    async def play(self) -> None:
        """Join, then play until the matches are over or no bot is left. Raises `ConnectionFailed`."""
        await self._join(1)  # alone, so that a wrong address or password is tried once
        for first in range(2, self._plan.count + 1, JOINS_AT_ONCE):
            numbers = range(first, min(first + JOINS_AT_ONCE, self._plan.count + 1))
            try:
                await gatherResults([self._join(number) for number in numbers], consumeErrors=True)
            except FirstError as first_error:
                first_error.subFailure.raiseException()
        self._all_in = True
        self._say(
            f"{self._plan.count} {'bot' if self._plan.count == 1 else 'bots'} joined {self._plan.address}"
        )
        if self._start_owed:
            self._explain_wait()
            for client in self._clients:
                self._start_if_possible(client)
        await self._finished

    def leave(self) -> Deferred[list[None]]:
        self._all_in = False
        return gatherResults([client.leave() for client in self._clients])

    def _join(self, number: int) -> Deferred[None]:
        plan = self._plan
        name = plan.name if plan.count == 1 else f"{plan.name[:10]} {number}"

        def on_event(event: events.Event) -> None:
            bot.see(event)
            if isinstance(event, events.Standings):
                self._match_ended(event)
            if self._start_owed and isinstance(event, events.Roster | events.Standings):
                self._start_if_possible(client)

        def on_status(status: Status) -> None:
            if not isinstance(status, Online):
                bot.stop()
            self._status_changed(status)

        client = Client(
            self._reactor,
            plan.address,
            name=name,
            password=plan.password,
            bot=True,
            tls_ca=plan.tls_ca,
            on_event=on_event,
            on_status=on_status,
        )
        bot = Bot(
            plan.strategy,
            client.view,
            clock=self._reactor,
            rng=Random(None if plan.seed is None else f"{plan.seed}/{name}"),
            odds=self._odds,
            send=client.send,
            on_failure=lambda error: self._fail(f"the strategy failed: {describe_failure(error)}"),
            think_ms=plan.think_ms,
        )
        self._clients.append(client)
        return client.connect()

    def _explain_wait(self) -> None:
        view = self._clients[0].view
        if not any(client.view.is_host for client in self._clients):
            host = next((player.name for player in view.listed if player.id == view.host), "the host")
            self._say(f"not the host, so cannot start: waiting for {host} to start the match")
        elif view.phase != "lobby":
            self._say("a match is running: waiting for it to end")
        elif self._plan.count < MIN_PLAYERS and view.total < MIN_PLAYERS:
            self._say("waiting for a second player")

    def _start_if_possible(self, client: Client) -> None:
        view = client.view
        if not (self._all_in and self._start_owed and view.is_host and view.phase == "lobby"):
            return
        players = sum(player.connected and player.role != "spectator" for player in view.listed)
        if players >= MIN_PLAYERS and client.send(Start()):
            self._start_owed = False

    def _match_ended(self, standings: events.Standings) -> None:
        last = self._last_standings
        # Every bot is told, and told again when it resumes. After a restart, numbers may repeat.
        if standings.you is None or (last and (last.match, last.board) == (standings.match, standings.board)):
            return
        self._last_standings = standings
        self._matches_played += 1
        best = standings.players[0]
        self._say(f"match {standings.match} ended ({standings.reason}): {best.name} leads with {best.score}")
        if self._plan.matches is not None:
            self._start_owed = self._plan.start and self._matches_played < self._plan.matches
            if self._matches_played == self._plan.matches:
                self._finish()

    def _status_changed(self, status: Status) -> None:
        match status:
            case Resuming():
                self._warn_once("lost the connection: trying to resume")
            case Online(afresh=True):
                self._warn_once("the old seat was gone: joined afresh")
                self._start_owed |= self._plan.start  # any match that it had started is gone too
            case Closed():
                if self._all_in:  # until then, `play` raises the cause
                    (self._warn_once if status.code == "kicked" else self._fail)(status.message)
                self._closed_count += 1
                if self._closed_count == self._plan.count:
                    self._finish()

    def _finish(self) -> None:
        if not self._finished.called:
            self._finished.callback(None)

    def _fail(self, message: str) -> None:
        self.failed = True
        self._warn_once(message)

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings and len(self._warnings) < DISTINCT_WARNINGS:
            self._warnings.add(message)
            self._warn(message)
