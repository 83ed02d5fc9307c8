"""One fast match between real processes on loopback, and a spectator who watches it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from twisted.internet.defer import Deferred

from minepot.protocol import events
from minepot.protocol.address import Address
from minepot.protocol.client.client import Client
from minepot.protocol.client.status import Online, Status
from minepot.protocol.view import RoomView
from minepot.runtime.children import Child, ChildFailed
from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from .children import run_child, run_server

MAX_BOTS = 200

# The pace leaves time to read a round, and with start-up the whole demo still fits in 20 s.
_PACE = ("--match", "12s", "--round", "2s", "--hold", "350ms")
_THINK = "150ms"
_STRATEGIES = ("expert", "casual", "random")
_CHECK_CHILDREN_S = 0.25


class Demo:
    def __init__(self, reactor: Reactor, bots: int, seed: int | None) -> None:
        self._reactor = reactor
        self._bots = bots
        self._seed_option = () if seed is None else ("--seed", seed)
        self._stack = ExitStack()
        self._children: list[Child] = []
        self._address = Address()

    @contextmanager
    def server(self) -> Iterator[Address]:
        """Run the server. Leaving the block ends it, and the bots that `watch` started."""
        size = "small" if self._bots <= 8 else "medium" if self._bots <= 25 else "large"
        with self._stack:
            options = ("--size", size, "--auto-start", self._bots, *_PACE, *self._seed_option)
            child, self._address = self._stack.enter_context(run_server(*options))
            self._children.append(child)
            yield self._address

    async def watch(self, show: Callable[[RoomView, events.Event], None]) -> None:
        """Start the bots, and `show` each event until the standings. Raises `ChildFailed`."""
        ended: Deferred[None] = Deferred()
        timer = Timer(self._reactor)

        def end(failure: BaseException | None = None) -> None:
            if ended.called:
                return
            if failure:
                ended.errback(failure)
            else:
                ended.callback(None)

        def on_event(event: events.Event) -> None:
            try:
                show(spectator.view, event)
            except (Exception, SystemExit) as error:  # a closed pipe, say: it is for the caller to handle
                end(error)
            if isinstance(event, events.Standings):
                end()

        def on_status(status: Status) -> None:
            if not isinstance(status, Online):
                end(ChildFailed("The demo's server went away."))

        def check_children() -> None:
            timer.set(_CHECK_CHILDREN_S, check_children)
            for child in self._children:
                if child.process.poll():
                    end(child.failure())

        spectator = Client(
            self._reactor, self._address, spectator=True, on_event=on_event, on_status=on_status
        )
        await spectator.connect()
        self._start_bots()
        check_children()
        try:
            await ended
        finally:
            timer.cancel()
            spectator.close()

    def _start_bots(self) -> None:
        for index, strategy in enumerate(_STRATEGIES[: self._bots]):
            count = len(range(index, self._bots, len(_STRATEGIES)))
            seats = ("--strategy", strategy, "--name", strategy.capitalize(), "--count", count)
            options = (*seats, "--think", _THINK, "--matches", 1, *self._seed_option)
            bots = run_child("bots", self._address, *options)
            self._children.append(self._stack.enter_context(bots))
