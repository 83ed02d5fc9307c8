"""The bots inside the server. They see the events that a network bot would, and pick by the same request."""

import logging
from collections.abc import Callable
from contextlib import suppress
from random import Random

from minepot.bots.bot import Bot
from minepot.bots.builtin import STRATEGIES
from minepot.bots.failures import describe_failure
from minepot.bots.odds import RoomOdds
from minepot.protocol.codes import Refusal
from minepot.protocol.events import Bye, Event, Picks
from minepot.protocol.requests import Pick
from minepot.protocol.view import RoomView
from minepot.runtime.clock import Clock

log = logging.getLogger(__name__)


class HouseBot:
    """An occupant. It reads its events when it is flushed, so a crowd of bots takes several turns."""

    def __init__(
        self, strategy: str, clock: Clock, rng: Random, odds: RoomOdds, handle: Callable[[Pick], None]
    ) -> None:
        self._clock = clock
        self._handle = handle
        self._unread: list[Event] = []
        self._view = RoomView()
        self._bot = Bot(
            STRATEGIES[strategy],
            self._view,
            clock=clock,
            rng=rng,
            odds=odds,
            send=self._send,
            on_failure=lambda error: log.error("%s failed: %s", strategy, describe_failure(error)),
        )

    def deliver(self, event: Event | None, line: bytes, tail: bytes = b"") -> None:
        # `Picks` is the dearest event to fold, and it comes after the bot has chosen.
        if event is not None and not isinstance(event, Picks):
            self._unread.append(event)

    def flush(self) -> None:
        unread, self._unread = self._unread, []
        for event in unread:
            self._view.apply(event, self._clock.seconds())
            self._bot.see(event)

    def dismiss(self, bye: Bye) -> None:
        self._unread = []
        self._bot.stop()

    def _send(self, pick: Pick) -> None:
        with suppress(Refusal):  # on a busy machine, the round can end first
            self._handle(pick)
