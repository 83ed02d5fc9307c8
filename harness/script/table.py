"""Scripts from Python."""

import json
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from minepot.bots.bot import Bot
from minepot.bots.entries.loading import load_strategy
from minepot.bots.odds import RoomOdds
from minepot.bots.strategy import Strategy
from minepot.protocol.events import Standings
from minepot.protocol.view import RoomView
from minepot.runtime.jobs import InlineJobs

from . import steps
from .parser import parse_script, read_script
from .runner import Runner
from .stages import MemoryStage
from .steps import ScriptError, Step
from .words import did_you_mean, quoted

_Result = TypeVar("_Result")
_INLINE = "<script>"


def run_script(path: str | os.PathLike[str], *, transcript: Callable[[str], object] | None = None) -> None:
    """Run a `.match` file in memory. Raises `ScriptFailure`, or `ScriptError` if it cannot be read."""
    table = Table(transcript=transcript)
    table._act(read_script(Path(path)))
    table._runner.finish()


class Table:
    """A room on a server in memory, with a virtual clock. `transcript` is called with each line of one."""

    def __init__(self, seed: int = 0, *, transcript: Callable[[str], object] | None = None) -> None:
        self._stage = MemoryStage(seed)
        self._runner = Runner(self._stage, transcript)
        self._odds = RoomOdds(InlineJobs())
        self._bot_errors: list[BaseException] = []

    def run(self, script: str) -> None:
        """Act the steps in `script`, going on from where the last ones stopped."""
        __tracebackhide__ = True
        self._act(parse_script(script.removeprefix("\ufeff"), _INLINE))
        self._runner.pause()

    def add_bot(self, name: str, strategy: Strategy | str) -> None:
        """Join a client that picks by itself as time passes. What its strategy raises, the step raises."""
        strategy = load_strategy(strategy) if isinstance(strategy, str) else strategy
        self._add_bot(name, strategy, self._bot_errors.append, watched_as=f"the strategy of {name}")

    def _add_bot(
        self,
        name: str,
        strategy: Strategy,
        on_failure: Callable[[BaseException], object],
        *,
        watched_as: str | None,
        make_bot: Callable[..., Bot] = Bot,
    ) -> None:
        self._act([Step(_INLINE, 1, f"{quoted(name)} joins as bot", steps.Join(bot=True), (name,))])
        actor = self._runner.cast.actors[name]
        actor.bot = make_bot(
            strategy,
            actor.view,
            clock=self._stage.clock,
            rng=Random(f"{self._stage.seed}/client {actor.seat_id}"),
            odds=self._odds,
            send=actor.send,
            on_failure=on_failure,
            watched_as=watched_as,
        )

    def play_match(self) -> Standings:
        """Have the host start a match unless one is running, and wait for its end."""
        __tracebackhide__ = True
        host = _at_once(self._runner.cast.host())
        if host is None:
            raise ScriptError("a match needs a host: join a client or add a bot first")
        view = self.view(host.name)
        if view.phase == "lobby":
            self.run(f"{json.dumps(host.name, ensure_ascii=False)} starts")
        while view.standings is None and not self._bot_errors:
            self._stage.clock.advance(1)  # well short of the pause before an automatic start
        self.run("wait 0")  # raises what a strategy did
        assert view.standings
        return view.standings

    def view(self, name: str) -> RoomView:
        """Return all that a client has been sent, folded into its view of the room."""
        cast = self._runner.cast
        actor = cast.find(name)
        if actor is None:
            raise KeyError(f"no client is called {name!r}{did_you_mean(name, cast.actors)}")
        _at_once(cast.is_present(actor))
        return actor.view

    def _act(self, script: list[Step]) -> None:
        __tracebackhide__ = True
        for step in script:
            if isinstance(step.action, steps.Seed):
                if self._stage.server:
                    raise ScriptError(
                        f"{step.where}: this table is in use; give the seed before anyone joins"
                    )
                self._stage.seed = step.action.number
        for step in script:
            _at_once(self._runner.run([step]))
            if self._bot_errors:
                first = self._bot_errors[0]
                self._bot_errors.clear()
                raise first


def _at_once(work: Coroutine[Any, Any, _Result]) -> _Result:
    """In memory nothing is ever waited for, so no event loop is needed."""
    __tracebackhide__ = True
    try:
        work.send(None)
    except StopIteration as done:
        result: _Result = done.value
        return result
    except steps.ScriptFailure as failure:
        raise failure.with_traceback(None) from None  # the runner's own frames would only hide the report
    raise RuntimeError("the server in memory left a request unanswered")
