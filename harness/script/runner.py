"""Acts a script's steps, one by one."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from attrs import asdict, evolve
from attrs.filters import exclude

from minepot.protocol import requests
from minepot.protocol.settings import Settings

from . import facts, steps
from .acting import Director, check_answer
from .cast import Cast, Mismatch
from .event_facts import check_event
from .limits import check_wait
from .races import take_order
from .reports import Reporter
from .stages import RETRY_S, MemoryStage, Stage
from .steps import ScriptFailure, Step, Turn

PATIENCE_S = 2  # how long a live server gets to meet an expectation
# What `wait until` gives unless it says `within`. Real time is dear, but a match must fit in it.
WITHIN_S, LIVE_WITHIN_S = 3600, 600

_DEFAULTS = requests.Configure(**asdict(Settings(), filter=exclude("fixed")))


class Runner:
    """With `resets_room`, the first host gives the room the default settings, in place of its server's."""

    def __init__(
        self, stage: Stage, say: Callable[[str], object] | None = None, *, resets_room: bool = False
    ) -> None:
        self._resets_room = resets_room
        self._stage = stage
        self.reporter = Reporter(stage.clock, say)
        self._set_up: deque[tuple[Step, requests.Configure]] = deque()  # waiting for a host
        self.cast = Cast(stage, self.reporter.event)
        self._director = Director(stage, self.cast)
        self.order = 0  # the number of the order that the coming races take

    async def run(self, script: Iterable[Step]) -> None:
        """Raises `ScriptFailure`, or `ConnectionFailed` where a live server does not answer."""
        for step in script:
            self.reporter.step(step)
            with self._blaming(step):
                await self._run_step(step)

    def finish(self) -> None:
        """The script has ended, and what still waits will never be sent."""
        self._fail_unsent(step for step, _ in self._set_up)
        with self._blaming(None):
            self._director.finish()

    def pause(self) -> None:
        """More steps may come and bring a host. But a refusal that was expected has not been shown."""
        self._fail_unsent(step for step, _ in self._set_up if step.fails)
        with self._blaming(None):
            self._director.check_names()

    def _fail_unsent(self, unsent: Iterable[Step]) -> None:
        if step := next(iter(unsent), None):
            self._set_up.clear()
            with self._blaming(step):
                raise Mismatch("no client became the host, so this was never sent")

    @contextmanager
    def _blaming(self, step: Step | None) -> Iterator[None]:
        try:
            with Mismatch.blamed_on(step):
                yield
        except Mismatch as mismatch:
            raise ScriptFailure(self.reporter.failure(mismatch)) from None
        finally:
            self.reporter.flush()

    async def _run_step(self, step: Step) -> None:
        match action := step.action:
            case steps.Seed():
                pass  # the stage was built on it
            case steps.Room():
                self._choose_room(action.name)
            case steps.SetUp():
                self.cast.clear_news(step.line)
                self._set_up.append((step, action.request))
                await self._after_change()
            case steps.Wait():
                self._check_wait(step, action.seconds)
                await self._stage.wait(action.seconds)
                await self._after_change()
            case steps.WaitUntil():
                await self._wait_until(step, action)
            case steps.Expect() | steps.ExpectEvent():
                for check in self._checks(action, step.names):
                    await self._patiently(check)
            case steps.Restart() | steps.Order():
                self.cast.clear_news(step.line)
                await self._act_on_server(action)
                await self._after_change()
            case steps.Together():
                self.cast.clear_news(step.line)
                await self._race(step, action)
            case _:
                self.cast.clear_news(step.line)
                turns = [Turn(name, action, step) for name in step.names]
                for turn in turns:
                    await self._director.act([turn])
                    await self._after_change()
                await self._let_server_notice(turns)

    def _choose_room(self, name: str) -> None:
        """On a live server, the address says which room it is."""
        if any(actor.has_dialled for actor in self.cast.actors.values()):
            raise Mismatch("a client has joined already; name the room before that")
        if not self._stage.is_live:
            self._stage.address = evolve(self._stage.address, room=name)

    def _checks(
        self, expect: steps.Expect | steps.ExpectEvent, names: Iterable[str]
    ) -> Iterator[Callable[[], Awaitable[None]]]:
        if isinstance(expect, steps.ExpectEvent):
            yield from (partial(check_event, self.cast, expect, name) for name in names)
        elif names:
            yield from (partial(facts.check_player, self.cast, expect, name) for name in names)
        else:
            yield partial(facts.check_room, self.cast, expect)

    async def _patiently(self, check: Callable[[], Awaitable[None]]) -> None:
        give_up_at = self._stage.clock.seconds() + PATIENCE_S
        while self._stage.is_live and self._stage.clock.seconds() < give_up_at:
            with suppress(Mismatch):
                return await check()
            await self._stage.wait(RETRY_S)
            self.cast.forget()
        return await check()

    async def _wait_until(self, step: Step, wait: steps.WaitUntil) -> None:
        within_s = wait.within_s
        if within_s is None:
            within_s = LIVE_WITHIN_S if self._stage.is_live else WITHIN_S
        began_at = self._stage.clock.seconds()
        while True:
            try:
                for check in self._checks(wait.expect, step.names):
                    await check()
                return
            except Mismatch as mismatch:
                waited_s = round(self._stage.clock.seconds() - began_at, 6)
                if waited_s >= within_s:
                    mismatch.waited_s = within_s
                    raise
            self._check_wait(step, waited_s)
            await self._stage.wait_a_little(within_s - waited_s)
            await self._after_change()

    def _check_wait(self, step: Step, seconds: float) -> None:
        if not self._stage.is_live:
            check_wait(step, seconds, self.cast.actors.values(), self._stage.clock.seconds())

    async def _race(self, step: Step, race: steps.Together) -> None:
        turns, self.order = take_order(race, self.order)
        turns.sort(key=lambda turn: self._lateness(turn.name))
        self.reporter.race(step, turns)
        await self._director.act(turns)
        await self._after_change()
        await self._let_server_notice(turns)

    def _lateness(self, name: str) -> float:
        """A step that lags cannot reach the server before one that does not."""
        actor = self.cast.find(name)
        return actor.lag_s if actor else 0

    async def _act_on_server(self, action: steps.ServerAction) -> None:
        assert isinstance(self._stage, MemoryStage)  # `why_not_live` has seen to that
        server, room = self._stage.server, self._stage.address.room
        if isinstance(action, steps.Restart):
            server.restart(crash=action.crashes, downtime_s=action.downtime_s)
            return
        instruction = evolve(action.instruction, room=room)
        if not action.names:
            server.carry_out(instruction)
        for name in action.names:
            actor = self.cast.find(name)
            player = f"#{actor.seat_id}" if actor and actor.seat_id else name
            server.carry_out(evolve(instruction, player=player))

    async def _after_change(self) -> None:
        self.cast.forget()
        if self._resets_room:
            await self._reset_room()
        while self._set_up and (host := await self.cast.host()):
            step, configure = self._set_up.popleft()
            with self._blaming(step):
                check_answer(host, await host.request(configure), step)
            self.cast.forget()

    async def _reset_room(self) -> None:
        host = await self.cast.host()
        if host is None or host.view.room != self._stage.address.room:  # a raw join may name another room
            return
        self._resets_room = False
        if host.view.settings != Settings():
            is_a_member = host.view.you and host.view.you.owner
            # What the server gives a member's room is the same in memory, so it stays.
            defaults = evolve(_DEFAULTS, idle_rounds=None, tiebreak=None) if is_a_member else _DEFAULTS
            check_answer(host, await host.request(defaults), None)
            self.cast.forget()

    async def _let_server_notice(self, turns: Sequence[Turn]) -> None:
        """One who has hung up can pass no barrier, so another client watches for it."""
        gone = [turn.name for turn in turns if isinstance(turn.action, steps.Disconnect)]
        if self._stage.is_live and gone and await self.cast.earliest():
            offline = steps.Expect("offline", "offline")
            for name in gone:
                actor = self.cast.find(name)
                if actor and not (actor.connected or actor.grace or actor.is_behind):  # or it stays online
                    await self._patiently(partial(facts.check_player, self.cast, offline, name))
