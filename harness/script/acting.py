"""Has clients do what their steps say.

Steps are acted in three passes, so that several can cross. First each is prepared from what its client
knows before any of them is sent. Then they are sent, one after another and with no time between. Last, each
answer is awaited and judged. A step by itself is just a race of one. A frozen client's steps are judged once
it thaws.
"""

from collections.abc import Sequence
from typing import assert_never

from attrs import Factory, define, evolve

from minepot.protocol import requests
from minepot.protocol.client.status import ConnectionFailed

from . import steps
from .actor import ANSWER_TIMEOUT_S, Actor
from .cast import Cast, Mismatch
from .connection import Answer, Connection, Message
from .keys import join_request
from .stages import RETRY_S, Stage
from .steps import Step, Turn
from .words import quoted

_NOBODY = 0  # no seat has this id


@define
class _Move:
    step: Step
    action: steps.ClientAction
    actor: Actor
    messages: Sequence[Message] = ()
    connection: Connection | None = None  # a new one, for the first message
    answers: list[Answer] = Factory(list)
    was_held: bool = False


class Director:
    def __init__(self, stage: Stage, cast: Cast) -> None:
        self._stage = stage
        self._cast = cast
        self._unjudged: dict[Actor, list[_Move]] = {}
        self._yet_to_join: dict[Actor, Step] = {}

    async def act(self, turns: Sequence[Turn]) -> None:
        """This raises `Mismatch` unless the server takes each step, or refuses it as the step says."""
        moves: list[_Move] = []
        before: dict[str, steps.ClientAction] = {}
        for turn in turns:
            with Mismatch.blamed_on(turn.step):
                moves.append(await self._prepare(turn, before.get(turn.name)))
            if not isinstance(turn.action, steps.Network):
                before[turn.name] = turn.action
        for move in moves:
            await self._make(move)
        for actor in dict.fromkeys(move.actor for move in moves if not move.actor.frozen):
            for move in self._unjudged.pop(actor):
                with Mismatch.blamed_on(move.step):
                    await self._judge(move)

    def check_names(self) -> None:
        """A name that only ever freezes or lags is a slip, which would leave the real client untested."""
        waiting, self._yet_to_join = self._yet_to_join, {}
        for actor, step in waiting.items():
            if not actor.has_dialled:
                with Mismatch.blamed_on(step):
                    raise self._cast.stranger(actor.name)

    def finish(self) -> None:
        """The script has ended, so a refusal that a frozen client waits for will never be shown."""
        self.check_names()
        for actor, moves in self._unjudged.items():
            for move in moves:
                if move.step.fails:
                    with Mismatch.blamed_on(move.step):
                        raise Mismatch(f"{quoted(actor.name)} never thaws, so this is never answered", actor)

    async def _prepare(self, turn: Turn, before: steps.ClientAction | None) -> _Move:
        """`before` is what the same client does earlier in the same race."""
        name, action, step = turn.name, turn.action, turn.step
        actor = (before and self._cast.find(name)) or self._actor_for(name, action, step)
        move = _Move(step, action, actor)
        is_connected, is_seated, source = actor.connected, actor.seated, None
        if before:
            is_connected = is_seated = before not in (steps.Disconnect(), steps.Send(requests.Leave()))
        match action:
            case steps.Disconnect() | steps.Network():
                return move
            case steps.Join():
                move.messages = [join_request(name, action, self._stage)]
                if not is_seated:
                    is_connected, source, actor.grace = False, action.source, action.grace
            case steps.Reconnect():
                move.messages, is_connected = [actor.join_again()], False
            case steps.Send():
                move.messages = [action.message]
            case steps.Pick():
                if self._stage.is_live:
                    await actor.sync()  # news of this round may be on its way
                move.messages = [actor.view.pick_request(action.row, action.col, action.mine)]
            case steps.AboutPlayers():
                ids = [await self._seat_id(each, step) for each in action.names]
                move.messages = [evolve(action.request, player=each) for each in ids]
            case _:
                assert_never(action)
        await actor.pace()
        move.connection = None if is_connected else await actor.dial(source)
        return move

    def _actor_for(self, name: str, action: steps.ClientAction, step: Step) -> Actor:
        if isinstance(action, steps.Join):
            return self._cast.add(name)
        actor = self._cast.find(name)
        if isinstance(action, steps.Network):
            if actor is None:  # it may be about to join, slowly
                self._yet_to_join[actor := self._cast.add(name)] = step
            return actor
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

    async def _seat_id(self, name: str, step: Step) -> int:
        seat_id = await self._cast.seat_id(name)
        if seat_id is None and not (step.fails or step.may_fail):
            raise self._cast.stranger(name)
        return seat_id or _NOBODY

    async def _make(self, move: _Move) -> None:
        actor, action = move.actor, move.action
        if isinstance(action, steps.Disconnect):
            actor.hang_up()
        elif isinstance(action, steps.Network):
            frozen = actor.frozen if action.frozen is None else action.frozen
            actor.set_network(frozen=frozen, lag_s=actor.lag_s if action.lag_s is None else action.lag_s)
        for message in move.messages:
            if move.answers:
                self._stage.deliver()
                await actor.pace()
            move.answers.append(actor.ask(message, None if move.answers else move.connection))
        self._stage.deliver()
        move.was_held = actor.frozen
        self._unjudged.setdefault(actor, []).append(move)

    async def _judge(self, move: _Move) -> None:
        for answer in move.answers:
            await move.actor.wait_for(answer)
            # A connection that breaks is the live server's fault, unless the script stalled it.
            if answer.failure and self._stage.is_live and not move.was_held:
                raise ConnectionFailed(answer.failure)
        refused = [answer for answer in move.answers if answer.refusal or answer.failure]
        if move.action == steps.Send(requests.GetOdds()) and not refused:
            await self._wait_for_odds(move.actor, move.answers[0])
        check_answer(move.actor, (refused or move.answers or [Answer()])[-1], move.step)

    async def _wait_for_odds(self, actor: Actor, answer: Answer) -> None:
        """A barrier does not wait for the odds, which a live server works out in another process."""
        give_up_at = self._stage.clock.seconds() + ANSWER_TIMEOUT_S
        while not answer.refusal and not any(news.type == "odds" for news in self._cast.news.get(actor, ())):
            if not self._stage.is_live or self._stage.clock.seconds() >= give_up_at:
                raise Mismatch(f"{quoted(actor.name)} gets no answer", actor)
            await self._stage.wait(RETRY_S)


def check_answer(actor: Actor, answer: Answer, step: Step | None) -> None:
    name, fails, may_fail = quoted(actor.name), step and step.fails, step.may_fail if step else ()
    if refusal := answer.refusal:
        code, found = refusal.code, f"{name} is refused with {refusal.code}: {refusal.message}"
    elif answer.failure:
        code, found = steps.LOST, f"{name} has lost its connection, and gets no answer"
    else:
        code, found = None, f"{name} succeeds"
    if code != fails and code not in may_fail:
        expected = f"{name} is refused with {fails}" if fails else f"{name} succeeds"
        raise Mismatch(found, actor, expected + "".join(f", or is refused with {each}" for each in may_fail))
