"""Other threads reach the interface's thread by posting actions to its mailbox."""

import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TypeVarTuple

BACKLOG = 10_000  # a room of any size sends a few dozen events a second
_TURN_S = 0.015  # then the interface gets to paint

Arguments = TypeVarTuple("Arguments")


class Mailbox:
    def __init__(self) -> None:
        self._actions: SimpleQueue[Callable[[], object]] = SimpleQueue()

    @property
    def full(self) -> bool:
        """A sender that could go on for ever must stop while this is true."""
        return self._actions.qsize() >= BACKLOG

    def post(self, action: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Queue an action. Any thread may call this."""
        self._actions.put(partial(action, *arguments))

    def deliver(self) -> bool:
        """Run what was posted, in order and for one short turn at most. Return whether there was any."""
        had_mail, deadline = not self._actions.empty(), time.monotonic() + _TURN_S
        while not self._actions.empty() and time.monotonic() < deadline:
            self._actions.get()()
        return had_mail
