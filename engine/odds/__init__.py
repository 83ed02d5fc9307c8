"""Exact mine odds. Every layout that fits the numbers and the mine total is equally likely.

Read in this order: `position` settles what simple logic proves; `component` splits the rest; `tables`
counts each part; `layouts` puts the parts together.
"""

from collections.abc import Sequence

from ..bitboards import members
from ..board import MINE
from ..budget import Budget
from ..position import Position
from .layouts import Layouts

DEFAULT_BUDGET_S = 1.5

Odds = list[list[float | None]]


def mine_odds(
    rows: Sequence[str],
    mines: int,
    budget_s: float | None = DEFAULT_BUDGET_S,
    *,
    budget_steps: int | None = None,
) -> Odds:
    """The chance of a mine in each cell, or None where it is revealed. Only certainties are 0 or 1.

    `rows` holds `.` for hidden, `0` to `8`, `*` for a revealed mine and `F` for a flag, which counts as a
    mine. `mines` is the total, those included.

    With `budget_s=None` and `budget_steps`, the outcome is the same on every machine; a second is about
    five million steps. Memory is bounded whatever the budget.

    Raises `BadBoardError` or `ImpossiblePositionError`, both a `ValueError`, or `OverBudgetError`, a
    `TimeoutError`.
    """
    budget = Budget(budget_s, budget_steps)
    position = Position.from_rows(rows, mines)
    groups = Layouts(position, budget).odds()
    odds: list[float | None] = [None if cell == MINE or cell.isdigit() else 1.0 for cell in "".join(rows)]
    for cells, chance in [(position.safe, 0.0), *groups]:
        for cell in members(cells):
            odds[cell] = chance
    return [odds[start : start + position.cols] for start in range(0, len(odds), position.cols)]


def format_odds(chance: float) -> str:
    """A whole percentage. `0%` and `100%` are kept for certainties; next to them are `<1%` and `>99%`."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{chance:.0%}"
