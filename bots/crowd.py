"""A crowd is the bots of one `minepot bots`, each with its own connection to the same room."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from attrs import frozen
from twisted.internet.defer import Deferred, FirstError, gatherResults

from minepot.protocol import events
from minepot.protocol.address import Address
from minepot.protocol.client.client import Client
from minepot.protocol.client.starter import MatchStarter
from minepot.protocol.client.status import Closed, Online, Resuming, Status
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.clock import Reactor
from minepot.runtime.jobs import Jobs

from .board_size import crowding_warning
from .bot import THINK_MS, Bot
from .failures import Misuse, describe_failure, failure_details
from .odds import RoomOdds
from .strategy import Strategy

JOINS_AT_ONCE = 50
DISTINCT_WARNINGS = 100  # a strategy that fails every round must not flood the terminal, nor our memory


@frozen
class Member:
    nickname: str
    strategy: Strategy
    strategy_name: str


@frozen(kw_only=True)
class CrowdPlan:
    address: Address
    members: tuple[Member, ...]
    password: str | None = None
    tls_ca: Path | None = None
    start: bool = False
    matches: int | None = None
    think_ms: int = THINK_MS
    seed: int | None = None

    @property
    def count(self) -> int:
        return len(self.members)


class Crowd:
    """`say` gets progress and `warn` gets trouble, a line at a time. `explain` gets a traceback.

    Lines hold names and messages that the server chose, so make them `printable`.
    """

    def __init__(
        self,
        reactor: Reactor,
        plan: CrowdPlan,
        jobs: Jobs,
        say: Callable[[str], None],
        warn: Callable[[str], None],
        explain: Callable[[str], None],
    ) -> None:
        self.failed = False
        self._reactor = reactor
        self._plan = plan
        self._odds = RoomOdds(jobs)
        self._say = say
        self._warn = warn
        self._explain = explain
        self._warnings: set[str] = set()
        self._clients: list[Client] = []
        self._starters: list[MatchStarter] = []
        self._closed_count = 0
        self._all_in = False
        self._start_owed = plan.start
        self._matches_played = 0
        self._last_standings: events.Standings | None = None
        self._finished: Deferred[None] = Deferred()

    async def play(self) -> None:
        """Join, then play until the matches are over or no bot is left. It may raise `ConnectionFailed`."""
        first, *others = self._plan.members
        await self._join(first)  # alone, so that a wrong address or password is tried once
        for start in range(0, len(others), JOINS_AT_ONCE):
            joins = [self._join(member) for member in others[start : start + JOINS_AT_ONCE]]
            try:
                await gatherResults(joins, consumeErrors=True)
            except FirstError as first_error:
                first_error.subFailure.raiseException()
        self._all_in = True
        self._say(f"{self._plan.count} {'bots' if others else 'bot'} joined {self._plan.address}")
        if self._start_owed:
            self._explain_wait()
            for starter in self._starters:
                starter.consider()
        await self._finished

    def leave(self) -> Deferred[list[None]]:
        self._all_in = False
        return gatherResults([client.leave() for client in self._clients])

    def _join(self, member: Member) -> Deferred[None]:
        plan, name = self._plan, member.nickname

        def on_event(event: events.Event) -> None:
            bot.see(event)
            self._see(client, event)
            starter.see(event)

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
            member.strategy,
            client.view,
            clock=self._reactor,
            rng=Random(None if plan.seed is None else f"{plan.seed}/{name}"),
            odds=self._odds,
            send=client.send,
            on_failure=partial(self._strategy_failed, member),
            think_ms=plan.think_ms,
            watched_as=member.strategy_name,
        )
        starter = MatchStarter(
            client, wanted=lambda: self._all_in and self._start_owed, on_started=self._started
        )
        self._starters.append(starter)
        self._clients.append(client)
        return client.connect()

    def _see(self, client: Client, event: events.Event) -> None:
        match event:
            case events.Standings():
                self._match_ended(event)
            case events.Notice() if client is self._listener():
                self._say(f"notice: {' '.join(event.text.split())}")
            case events.Match() if client is self._listener():
                cells = len(event.board) * len(event.board[0])
                if warning := crowding_warning(cells, self._plan.count):
                    self._warn_once(warning)

    def _listener(self) -> Client | None:
        """All the bots hear the same news, so one of them passes it on."""
        return next((client for client in self._clients if isinstance(client.status, Online)), None)

    def _explain_wait(self) -> None:
        view = self._clients[0].view
        if not any(client.view.is_host for client in self._clients):
            host = next((player.name for player in view.listed if player.id == view.host), "the host")
            self._say(f"not the host, so cannot start: waiting for {host} to start the match")
        elif view.phase != "lobby":
            self._say("a match is running: waiting for it to end")
        elif self._plan.count < MIN_PLAYERS and view.total < MIN_PLAYERS:
            self._say("waiting for a second player")

    def _started(self) -> None:
        self._start_owed = False

    def _match_ended(self, standings: events.Standings) -> None:
        last = self._last_standings
        # Every bot is told, and told again when it resumes. After a restart, numbers may repeat.
        if standings.you is None or (last and (last.match, last.board) == (standings.match, standings.board)):
            return
        self._last_standings = standings
        self._matches_played += 1
        best = standings.players[0]
        tied = [player.name for player in standings.players[1:] if player.rank == 1]
        level = f", level with {tied[0] if len(tied) == 1 else 'others'}" if tied else ""
        self._say(
            f"match {standings.match} ended ({standings.reason}): {best.name} leads with {best.score}{level}"
        )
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
                self._start_owed = self._plan.start  # any match that it had started is gone too
            case Closed():
                if self._all_in:  # until then, `play` raises the cause
                    self._warn_once(status.message)
                    if status.code != "kicked":
                        self.failed = True
                self._closed_count += 1
                if self._closed_count == self._plan.count:
                    self._finish()

    def _finish(self) -> None:
        if not self._finished.called:
            self._finished.callback(None)

    def _strategy_failed(self, member: Member, error: BaseException) -> None:
        self.failed = True
        details = failure_details(error) if isinstance(error, Misuse) else ""
        is_alone = all(other.strategy_name == member.strategy_name for other in self._plan.members)
        culprit = "the strategy" if is_alone else member.strategy_name
        self._warn_once(f"{culprit} failed: {describe_failure(error)}", details)

    def _warn_once(self, message: str, details: str = "") -> None:
        if message not in self._warnings and len(self._warnings) < DISTINCT_WARNINGS:
            self._warnings.add(message)
            self._warn(message)
            if details:
                self._explain(details)
