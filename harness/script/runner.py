"""Acts a script's steps, one by one."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import assert_never

from minepot.protocol import requests

from . import facts, steps
from .actor import Actor
from .cast import Cast, Mismatch
from .reports import Reporter
from .stages import Stage
from .steps import ScriptFailure, Step
from .words import quoted

PATIENCE_S = 2  # how long a live server gets to meet an expectation
_RETRY_S = 0.05
_NOBODY = 0  # no seat has this id


class Runner:
    def __init__(self, stage: Stage, say: Callable[[str], object] | None = None) -> None:
        self._stage = stage
        self._reporter = Reporter(stage.clock, say)
        self._set_up: deque[tuple[Step, requests.Configure]] = deque()  # waiting for a host
        self.cast = Cast(stage, self._reporter.event)

    async def run(self, script: Iterable[Step]) -> None:
        """Raises `ScriptFailure`, or `ConnectionFailed` where a live server does not answer."""
        for step in script:
            self._reporter.step(step)
            with self._blaming(step):
                await self._run_step(step)

    def finish(self) -> None:
        """A refusal that was never put to the server has not been shown to happen."""
        for step, _ in self._set_up:
            if step.fails:
                with self._blaming(step):
                    raise Mismatch("no client became the host, so this was never sent")

    async def leave(self) -> None:
        """Give up every seat, those of offline clients too, so that the room is free for the next script."""
        self._reporter.mute()
        for actor in self.cast.actors.values():
            if actor.token and not actor.seated:
                await self._join(actor, self._resumption(actor))
            await actor.request(requests.Leave())

    def close(self) -> None:
        for actor in self.cast.actors.values():
            actor.close()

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
                self._set_up.append((step, action.request))
                await self._after_change()
            case steps.Wait():
                await self._stage.wait(action.seconds)
                await self._after_change()
            case steps.Expect() if not step.names:
                await self._patiently(partial(facts.check_room, self.cast, action))
            case steps.Expect():
                for name in step.names:
                    await self._patiently(partial(facts.check_player, self.cast, action, name))
            case _:
                for name in step.names:
                    await self._act(name, action, step.fails)
                    await self._after_change()
                if isinstance(action, steps.Disconnect):
                    await self._let_server_notice(step.names)

    async def _patiently(self, check: Callable[[], Awaitable[None]]) -> None:
        give_up_at = self._stage.clock.seconds() + PATIENCE_S
        while self._stage.is_live and self._stage.clock.seconds() < give_up_at:
            with suppress(Mismatch):
                return await check()
            await self._stage.wait(_RETRY_S)
            self.cast.forget()
        return await check()

    async def _after_change(self) -> None:
        self.cast.forget()
        while self._set_up and (host := await self.cast.host()):
            step, configure = self._set_up.popleft()
            with self._blaming(step):
                host.refusal = None
                await host.request(configure)
                _check_answer(host, step.fails)
            self.cast.forget()

    async def _let_server_notice(self, names: Iterable[str]) -> None:
        """One who has hung up can pass no barrier, so another client watches for it."""
        if self._stage.is_live and await self.cast.earliest():
            offline = steps.Expect("offline", "offline")
            for name in names:
                await self._patiently(partial(facts.check_player, self.cast, offline, name))

    async def _act(self, name: str, action: steps.ClientAction, fails: str | None) -> None:
        actor = self._actor_for(name, action, fails)
        actor.refusal = None
        match action:
            case steps.Join():
                stage, bot, spectator = self._stage, action.bot or None, action.spectator or None
                join = requests.Join(
                    requests.VERSION, name, stage.address.room, stage.password, None, bot, spectator
                )
                await (actor.request(join) if actor.seated else self._join(actor, join))
            case steps.Reconnect():
                await self._join(actor, self._resumption(actor))
            case steps.Disconnect():
                actor.close()
                await self._stage.wait(0)
            case steps.Send():
                await _send(actor, action.message)
            case steps.Pick():
                if self._stage.is_live:
                    await actor.sync()  # news of this round may be on its way
                await _send(actor, actor.view.pick_request(action.row, action.col, action.mine))
            case steps.Kick():
                for target in action.names:
                    await _send(actor, requests.Kick(await self._seat_id(target, fails)))
            case _:
                assert_never(action)
        _check_answer(actor, fails)

    def _actor_for(self, name: str, action: steps.ClientAction, fails: str | None) -> Actor:
        if isinstance(action, steps.Join):
            return self.cast.add(name)
        actor = self.cast.find(name)
        is_raw = isinstance(action, steps.Send) and isinstance(action.message, bytes)
        if isinstance(action, steps.Reconnect):
            if actor and actor.token:
                return actor
        elif actor and actor.connected:
            return actor
        elif fails == "not_joined" or (is_raw and not (actor and actor.token)):
            return actor or self.cast.add(name)
        elif actor:
            raise Mismatch(f"{quoted(name)} is not connected", actor)
        raise self.cast.stranger(name)

    async def _seat_id(self, name: str, fails: str | None) -> int:
        actor = self.cast.find(name)
        if actor and actor.seat_id:
            return actor.seat_id
        if player := await self.cast.look_up(name, "list"):
            return player.id
        if fails:
            return _NOBODY
        raise self.cast.stranger(name)

    def _resumption(self, actor: Actor) -> requests.Join:
        return requests.Join(requests.VERSION, room=actor.view.room, token=actor.token)

    async def _join(self, actor: Actor, join: requests.Join) -> None:
        await actor.open_with(join)
        if not actor.seated:
            actor.close()


async def _send(actor: Actor, message: requests.Request | bytes) -> None:
    await (actor.request(message) if actor.connected else actor.open_with(message))


def _check_answer(actor: Actor, fails: str | None) -> None:
    refusal, name = actor.refusal, quoted(actor.name)
    if (refusal.code if refusal else None) != fails:
        found = f"{name} is refused with {refusal.code}: {refusal.message}" if refusal else f"{name} succeeds"
        raise Mismatch(found, actor, f"{name} is refused with {fails}" if fails else f"{name} succeeds")
