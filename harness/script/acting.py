"""Has one client do what a step says."""

from typing import assert_never

from minepot.protocol import requests

from . import steps
from .actor import ANSWER_TIMEOUT_S, Actor
from .cast import Cast, Mismatch
from .stages import Stage
from .steps import Step
from .words import quoted

RETRY_S = 0.05
_NOBODY = 0  # no seat has this id


class Director:
    def __init__(self, stage: Stage, cast: Cast) -> None:
        self._stage = stage
        self._cast = cast

    async def act(self, name: str, action: steps.ClientAction, step: Step) -> None:
        """Raises `Mismatch` unless the server takes it, or refuses it as the step says."""
        actor = self._actor_for(name, action, step)
        actor.forget_refusal()
        match action:
            case steps.Join():
                await self._join(actor, name, action)
            case steps.Reconnect():
                await resume(actor)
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
                    await _send(actor, requests.Kick(await self._seat_id(target, step), action.ban or None))
            case steps.CheckBan():
                for target in action.names:
                    await _send(actor, requests.CheckBan(await self._seat_id(target, step)))
            case steps.AskOdds():
                await self._ask_odds(actor)
            case _:
                assert_never(action)
        check_answer(actor, step.fails)

    def _actor_for(self, name: str, action: steps.ClientAction, step: Step) -> Actor:
        if isinstance(action, steps.Join):
            return self._cast.add(name)
        actor = self._cast.find(name)
        if isinstance(action, steps.Reconnect):
            if actor and actor.token:
                return actor
        elif actor and actor.connected:
            return actor
        elif step.fails == "not_joined" or (step.may_add_clients and not (actor and actor.token)):
            return actor or self._cast.add(name)
        elif actor:
            raise Mismatch(f"{quoted(name)} is not connected", actor)
        raise self._cast.stranger(name)

    async def _join(self, actor: Actor, name: str, action: steps.Join) -> None:
        join = requests.Join(
            requests.VERSION,
            name,
            self._stage.address.room,
            self._stage.password if action.password is None else action.password,
            bot=action.bot or None,
            spectator=action.spectator or None,
            grace=action.grace or None,
            presenter=action.presenter or None,
        )
        if actor.seated:
            await actor.request(join)
        else:
            actor.grace = action.grace
            await _take_seat(actor, join, action.source)

    async def _seat_id(self, name: str, step: Step) -> int:
        actor = self._cast.find(name)
        if actor and actor.seat_id:
            return actor.seat_id
        if player := await self._cast.look_up(name, "list"):
            return player.id
        if step.fails:
            return _NOBODY
        raise self._cast.stranger(name)

    async def _ask_odds(self, actor: Actor) -> None:
        """A barrier does not wait for the odds, which a live server works out in another process."""
        await _send(actor, requests.GetOdds())
        give_up_at = self._stage.clock.seconds() + ANSWER_TIMEOUT_S
        while not actor.refusal and not any(news.type == "odds" for news in self._cast.news.get(actor, ())):
            if not self._stage.is_live or self._stage.clock.seconds() >= give_up_at:
                raise Mismatch(f"{quoted(actor.name)} gets no answer", actor)
            await self._stage.wait(RETRY_S)


async def resume(actor: Actor) -> None:
    await _take_seat(actor, requests.Join(requests.VERSION, room=actor.view.room, token=actor.token))


def check_answer(actor: Actor, fails: str | None) -> None:
    refusal, name = actor.refusal, quoted(actor.name)
    if (refusal.code if refusal else None) != fails:
        found = f"{name} is refused with {refusal.code}: {refusal.message}" if refusal else f"{name} succeeds"
        raise Mismatch(found, actor, f"{name} is refused with {fails}" if fails else f"{name} succeeds")


async def _take_seat(actor: Actor, join: requests.Join, source: str | None = None) -> None:
    await actor.open_with(join, source)
    if not actor.seated:
        actor.close()


async def _send(actor: Actor, message: requests.Request | bytes) -> None:
    if actor.connected:
        await actor.request(message)
    else:
        await actor.open_with(message)
