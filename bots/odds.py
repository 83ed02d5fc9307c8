"""The exact odds of a room's board are worked out once a round for all who want them."""

from collections.abc import Callable
from functools import partial

from minepot.engine.odds.compact import odds_or_none, with_shared_chances
from minepot.protocol.events import Rows
from minepot.runtime.jobs import Jobs

from .strategy import Odds

OddsReceiver = Callable[[Odds | None], None]

REPEATABLE_BUDGET_STEPS = 7_500_000  # about the 1.5 s that a worker gets


class RoomOdds:
    """A room has one job at a time, so that a fast or hard room cannot crowd out the others."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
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
        job = partial(odds_or_none, *position)
        if self._jobs.repeatable:
            job = partial(job, budget_s=None, budget_steps=REPEATABLE_BUDGET_STEPS)
        self._jobs.run(lambda: job, partial(self._finished, position))

    def _finished(self, position: tuple[Rows, int], odds: Odds | None) -> None:
        if odds and not self._jobs.repeatable:
            odds = with_shared_chances(odds)  # pickling made a float of each cell
        self._running, self._known = False, {position: odds}
        if self._wanted is not None and self._wanted != position:
            self._run(self._wanted)
            return
        receivers, self._receivers = self._receivers, {}
        for receiver in receivers:
            receiver(odds)
