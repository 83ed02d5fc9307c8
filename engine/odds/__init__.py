"""This package works out the exact chance of a mine in each hidden cell.

A *layout* is one way to place the mines. Every layout that fits the numbers and the mine total is equally
likely, so a cell's odds are the layouts with a mine in it, divided by all layouts. There can be 10**3000
layouts, so they are counted without being listed, in five steps.

1. Deduce (`position`). Single numbers and pairs of numbers settle the cells that they prove. Each number
   that still touches an unknown cell becomes a *clue*: those cells, and how many of them are mines.
2. Split (`component`). Clues that share a cell depend on each other, and form a *component*.
3. Count (`tables`). Each component is counted alone, giving its layouts for each number of mines.
4. Combine (`layouts`). Only the mine total ties the components to each other, and to the cells that touch
   no number. Combining them tells how many ways there are to complete a component's layout that holds k
   mines. That is the layout's *weight*.
5. Retrace (`component` again). Step 3's tables are read backwards with those weights, which gives the odds of
   all cells in one pass, instead of one count for each cell.

Take the row `.1.1...`, whose cells are A to G, with 2 mines. Its one component has the layouts {C} and
{A, E}. The first leaves a mine for F or G, so its weight is 2. The second leaves none, so its weight is 1.
The odds of C are 2/3.

Counting layouts is #P-hard, so some legal positions take too long. Every loop therefore spends from a
`Budget`, which raises when time, steps or memory run out. Nothing is ever sampled or estimated.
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
    """Return the chance of a mine in each cell, or None where it is revealed. Only certainties are 0 or 1.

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
    # What is neither proved safe nor in a group of cells with equal odds is a proved mine.
    odds: list[float | None] = [None if cell == MINE or cell.isdigit() else 1.0 for cell in "".join(rows)]
    for cells, chance in [(position.safe, 0.0), *groups]:
        for cell in members(cells):
            odds[cell] = chance
    return [odds[start : start + position.cols] for start in range(0, len(odds), position.cols)]


def format_odds(chance: float) -> str:
    """Write a whole percentage. Only certainties are `0%` and `100%`; next to them are `<1%` and `>99%`."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{chance:.0%}"
