"""The bots inside the server. They see the events that a network bot would, and pick by the same request."""

import logging
from collections.abc import Callable
from contextlib import suppress
from random import Random

from minepot.bots.bot import Bot, describe_failure
from minepot.bots.builtin import STRATEGIES
from minepot.bots.odds import RoomOdds
from minepot.protocol.codes import Refusal
from minepot.protocol.events import Event, Picks
from minepot.protocol.requests import Pick
from minepot.protocol.view import RoomView
from minepot.runtime.clock import Clock

from .room.seats import Seat

log = logging.getLogger(__name__)


class HouseBot:
    def __init__(
        self, seat: Seat, clock: Clock, rng: Random, odds: RoomOdds, handle: Callable[[Seat, Pick], None]
    ) -> None:
        assert seat.strategy
        self.owner_origin: str | None = None  # whose quota it counts against
        self._seat = seat
        self._clock = clock
        self._handle = handle
        self._view = RoomView()
        self._bot = Bot(
            STRATEGIES[seat.strategy],
            self._view,
            clock=clock,
            rng=rng,
            odds=odds,
            send=self._send,
            on_failure=lambda error: log.error("%s failed: %s", seat.strategy, describe_failure(error)),
        )

    def see(self, event: Event) -> None:
        if isinstance(event, Picks):  # the dearest event to fold, and it comes after the bot has chosen
            return
        self._view.apply(event, self._clock.seconds())
        self._bot.see(event)

    def stop(self) -> None:
        self._bot.stop()

    def _send(self, pick: Pick) -> None:
        with suppress(Refusal):  # on a busy machine, the round can end first
            self._handle(self._seat, pick)
