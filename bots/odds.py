"""How bots get exact odds: worked out once for a room and round, by a runner that is handed to them."""

from collections.abc import Callable
from typing import Protocol

from minepot.protocol.events import Rows

from .strategy import Odds

OddsReceiver = Callable[[Odds | None], None]


class OddsRunner(Protocol):
    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        """Call `receiver` once, now or later: with the odds, or None if they could not be worked out."""


class RoomOdds:
    """The odds of one room's current board, shared by its bots.

    A room has one job with the runner at a time, so that a fast or hard room cannot crowd out the others.
    """

    def __init__(self, runner: OddsRunner) -> None:
        self._runner = runner
        self._wanted: tuple[Rows, int] | None = None
        self._known: dict[tuple[Rows, int], Odds | None] = {}
        self._receivers: dict[OddsReceiver, None] = {}
        self._running = False

    def request(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        """`receiver` is never called if the room moves on to another board first."""
        position = (board, mines)
        if position in self._known:
            receiver(self._known[position])
            return
        if position != self._wanted:
            self._wanted, self._receivers = position, {}
        self._receivers[receiver] = None
        if not self._running:
            self._run(position)

    def _run(self, position: tuple[Rows, int]) -> None:
        self._running = True
        self._runner.run(*position, lambda odds: self._finished(position, odds))

    def _finished(self, position: tuple[Rows, int], odds: Odds | None) -> None:
        self._running, self._known = False, {position: odds}
        if self._wanted is not None and self._wanted != position:
            self._run(self._wanted)
            return
        receivers, self._receivers = self._receivers, {}
        for receiver in receivers:
            receiver(odds)
