"""Acts a script's steps, one by one."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from attrs import asdict
from attrs.filters import exclude

from minepot.protocol import requests
from minepot.protocol.settings import Settings

from . import facts, steps
from .acting import RETRY_S, Director, check_answer, resume
from .cast import Cast, Mismatch
from .event_facts import check_event
from .limits import check_wait
from .reports import Reporter
from .stages import Stage
from .steps import ScriptFailure, Step

PATIENCE_S = 2  # how long a live server gets to meet an expectation

_DEFAULTS = requests.Configure(**asdict(Settings(), filter=exclude("fixed")))


class Runner:
    """With `resets_room`, the first host gives the room the default settings, in place of its server's."""

    def __init__(
        self, stage: Stage, say: Callable[[str], object] | None = None, *, resets_room: bool = False
    ) -> None:
        self._resets_room = resets_room
        self._stage = stage
        self._reporter = Reporter(stage.clock, say)
        self._set_up: deque[tuple[Step, requests.Configure]] = deque()  # waiting for a host
        self.cast = Cast(stage, self._reporter.event)
        self._director = Director(stage, self.cast)

    async def run(self, script: Iterable[Step]) -> None:
        """Raises `ScriptFailure`, or `ConnectionFailed` where a live server does not answer."""
        for step in script:
            self._reporter.step(step)
            with self._blaming(step):
                await self._run_step(step)

    def finish(self) -> None:
        """The script has ended, and set-up that still waits will never be sent."""
        self._fail_unsent(step for step, _ in self._set_up)

    def pause(self) -> None:
        """More steps may come and bring a host. But a refusal that was expected has not been shown."""
        self._fail_unsent(step for step, _ in self._set_up if step.fails)

    async def leave(self) -> None:
        """Give up every seat, those of offline clients too, so that the room is free for the next script."""
        self._reporter.mute()
        for actor in self.cast.actors.values():
            if actor.token and not actor.seated:
                await resume(actor)
            await actor.request(requests.Leave())

    def close(self) -> None:
        for actor in self.cast.actors.values():
            actor.close()

    def _fail_unsent(self, unsent: Iterable[Step]) -> None:
        if step := next(iter(unsent), None):
            self._set_up.clear()
            with self._blaming(step):
                raise Mismatch("no client became the host, so this was never sent")

    @contextmanager
    def _blaming(self, step: Step) -> Iterator[None]:
        try:
            yield
        except Mismatch as mismatch:
            raise ScriptFailure(self._reporter.failure(step, mismatch)) from None
        finally:
            self._reporter.flush()

    async def _run_step(self, step: Step) -> None:
        match action := step.action:
            case steps.Seed():
                pass  # the stage was built on it
            case steps.SetUp():
                self.cast.clear_news(step.line)
                self._set_up.append((step, action.request))
                await self._after_change()
            case steps.Wait():
                if not self._stage.is_live:
                    check_wait(step, action, self.cast.actors.values(), self._stage.clock.seconds())
                await self._stage.wait(action.seconds)
                await self._after_change()
            case steps.Expect() if not step.names:
                await self._patiently(partial(facts.check_room, self.cast, action))
            case steps.Expect():
                for name in step.names:
                    await self._patiently(partial(facts.check_player, self.cast, action, name))
            case steps.ExpectEvent():
                for name in step.names:
                    await self._patiently(partial(check_event, self.cast, action, name))
            case _:
                self.cast.clear_news(step.line)
                for name in step.names:
                    await self._director.act(name, action, step)
                    await self._after_change()
                if isinstance(action, steps.Disconnect):
                    await self._let_server_notice(step.names)

    async def _patiently(self, check: Callable[[], Awaitable[None]]) -> None:
        give_up_at = self._stage.clock.seconds() + PATIENCE_S
        while self._stage.is_live and self._stage.clock.seconds() < give_up_at:
            with suppress(Mismatch):
                return await check()
            await self._stage.wait(RETRY_S)
            self.cast.forget()
        return await check()

    async def _after_change(self) -> None:
        self.cast.forget()
        if self._resets_room:
            await self._reset_room()
        while self._set_up and (host := await self.cast.host()):
            step, configure = self._set_up.popleft()
            with self._blaming(step):
                host.forget_refusal()
                await host.request(configure)
                check_answer(host, step.fails)
            self.cast.forget()

    async def _reset_room(self) -> None:
        host = await self.cast.host()
        if host is None or host.view.room != self._stage.address.room:  # a raw join may name another room
            return
        self._resets_room = False
        if host.view.settings != Settings():
            host.forget_refusal()
            await host.request(_DEFAULTS)
            check_answer(host, None)
            self.cast.forget()

    async def _let_server_notice(self, names: Iterable[str]) -> None:
        """One who has hung up can pass no barrier, so another client watches for it."""
        if self._stage.is_live and await self.cast.earliest():
            offline = steps.Expect("offline", "offline")
            for name in names:
                if not ((actor := self.cast.find(name)) and actor.grace):  # or it stays online for a while
                    await self._patiently(partial(facts.check_player, self.cast, offline, name))
