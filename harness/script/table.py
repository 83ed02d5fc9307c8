"""Scripts from Python."""

import os
import subprocess
import weakref
from collections.abc import Callable, Coroutine, Sequence
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from minepot.bots.bot import Bot
from minepot.bots.entries.loading import load_strategy
from minepot.bots.odds import RoomOdds
from minepot.bots.strategy import Strategy
from minepot.protocol import requests
from minepot.protocol.events import Standings
from minepot.protocol.view import RoomView
from minepot.runtime.jobs import InlineJobs

from . import steps
from .parser import parse_script, read_script
from .races import count_orders
from .runner import Runner
from .stages import MemoryStage
from .steps import ScriptError, ScriptFailure, Step
from .words import did_you_mean, quoted

_Result = TypeVar("_Result")
_Call = Callable[["Table"], object]
_INLINE = "<script>"


def run_script(
    path: str | os.PathLike[str],
    *,
    transcript: Callable[[str], object] | None = None,
    order: int | None = None,
) -> None:
    """Run a `.match` file in memory, in every order of its races or else in that `order`, counted from 1.

    Raises `ScriptFailure`, or `ScriptError` if it cannot be read.
    """
    script = read_script(Path(path))
    orders = count_orders(script)
    if order is not None and not 1 <= order <= orders:
        raise ScriptError(f"{path}: there is no order {order}; this script has {orders:,}")

    def run_in(number: int, transcript: Callable[[str], object] | None) -> None:
        with closing(Table(transcript=transcript)) as table:
            # Its double quotes, around a path with spaces, suit every shell.
            command = subprocess.list2cmdline(["minepot", "script", path, "--order", str(number + 1)])
            table._act_in_order(script, number, f"; to run only this one: {command}")
            table._runner.finish()

    if order is None:
        run_in(0, transcript)
        _run_other_orders(run_in, orders, transcript)
    else:
        run_in(order - 1, transcript)


def _run_other_orders(
    run_in: Callable[[int, Callable[[str], object] | None], None],
    orders: int,
    transcript: Callable[[str], object] | None,
) -> None:
    """Hundreds of transcripts would hide the one that matters, so only an order that fails gets one."""
    __tracebackhide__ = True
    for number in range(1, orders):
        try:
            run_in(number, None)
        except ScriptFailure:
            if transcript:
                transcript(f"That order passed. This is order {number + 1}, which fails:")
                with suppress(ScriptFailure):
                    run_in(number, transcript)
            raise


class Table:
    """A room on a server in memory, with a virtual clock. `transcript` is called with each line of one."""

    def __init__(self, seed: int = 0, *, transcript: Callable[[str], object] | None = None) -> None:
        self._seed = seed
        self._transcript = transcript
        self._begin_with((), stores=False)

    def _begin_with(self, past: Sequence[_Call], *, stores: bool) -> None:
        """Begin on a new server, and silently repeat the calls that a table has had."""
        self._stage = MemoryStage(self._seed)
        self._stage.stores = stores
        self._runner = Runner(self._stage)
        self._odds = RoomOdds(InlineJobs())
        self._bot_errors: list[BaseException] = []
        self._past: list[_Call] = []
        weakref.finalize(self, self._stage.close)
        for call in past:
            with suppress(Exception):  # it was raised the first time too, and the caller went on
                call(self)
        self._past = list(past)
        self._runner.reporter.say_to(self._transcript)

    def run(self, script: str) -> None:
        """Act the steps in `script`, going on from where the last ones stopped.

        This table takes a race in the written order. Each other order gets a table of its own.
        """
        __tracebackhide__ = True
        parsed = parse_script(script.removeprefix("\ufeff"), _INLINE, self._runner.cast.names())

        def run_at(table: Table, order: int) -> None:
            __tracebackhide__ = True
            table._act_in_order(parsed, order)
            table._runner.pause()

        def run_in(order: int, transcript: Callable[[str], object] | None) -> None:
            __tracebackhide__ = True
            with closing(Table(self._seed, transcript=transcript)) as table:
                table._begin_with(self._past[:-1], stores=self._stage.stores)
                run_at(table, order)

        # A store makes a table several times slower, so it gets one only when a restart first needs it.
        if _restarts(parsed) and self._stage.has_started and not self._stage.stores:
            self._begin_with(self._past, stores=True)
        self._past.append(lambda table: run_at(table, 0))
        run_at(self, 0)
        _run_other_orders(run_in, count_orders(parsed), self._transcript)

    def add_bot(self, name: str, strategy: Strategy | str) -> None:
        """Join a client that picks by itself as time passes. What its strategy raises, the step raises."""
        self._past.append(lambda table: table.add_bot(name, strategy))
        loaded = load_strategy(strategy) if isinstance(strategy, str) else strategy
        self.seat_bot(name, loaded, self._bot_errors.append, watched_as=f"the strategy of {name}")

    def close(self) -> None:
        """Remove the server's temporary files now, and not only once the table is garbage."""
        self._stage.close()

    def seat_bot(
        self,
        name: str,
        strategy: Strategy,
        on_failure: Callable[[BaseException], object],
        *,
        watched_as: str | None = None,
        make_bot: Callable[..., Bot] = Bot,
    ) -> None:
        """Unlike `add_bot`, this is not repeated for a race's other orders or for a restart."""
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
        self._past.append(Table.play_match)
        host = _at_once(self._runner.cast.host())
        if host is None:
            raise ScriptError("a match needs a host: join a client or add a bot first")
        view = self.view(host.name)
        if view.phase == "lobby":
            start = steps.Send(requests.Start())
            self._act([Step(_INLINE, 1, f"{quoted(host.name)} starts", start, (host.name,))])
        while view.standings is None and host.connected and not self._bot_errors:
            self._stage.clock.advance(1)  # well short of the pause before an automatic start
        self._act([Step(_INLINE, 1, "wait 0", steps.Wait(0))])  # raises what a strategy did
        if view.standings is None:
            raise ScriptFailure(f"{quoted(host.name)}, the host, lost its connection before the match ended")
        return view.standings

    def view(self, name: str) -> RoomView:
        """Return all that a client has been sent, folded into its view of the room."""
        cast = self._runner.cast
        actor = cast.find(name)
        if actor is None:
            raise KeyError(f"no client is called {name!r}{did_you_mean(name, cast.actors)}")
        _at_once(cast.is_present(actor))
        return actor.view

    def _act_in_order(self, script: list[Step], order: int, hint: str = "") -> None:
        __tracebackhide__ = True
        orders, self._runner.order = count_orders(script), order
        self._runner.reporter.begin(f"{order + 1} of {orders:,}{hint}" if orders > 1 else "")
        self._act(script)

    def _act(self, script: list[Step]) -> None:
        __tracebackhide__ = True
        self._stage.stores |= _restarts(script)
        for step in script:
            if isinstance(step.action, steps.Seed):
                if self._stage.has_started:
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


def _restarts(script: list[Step]) -> bool:
    return any(isinstance(step.action, steps.Restart) for step in script)


def _at_once(work: Coroutine[Any, Any, _Result]) -> _Result:
    """In memory nothing is ever waited for, so no event loop is needed."""
    __tracebackhide__ = True
    try:
        work.send(None)
    except StopIteration as done:
        result: _Result = done.value
        return result
    except ScriptFailure as failure:
        raise failure.with_traceback(None) from None  # the runner's own frames would only hide the report
    raise RuntimeError("the server in memory left a request unanswered")
