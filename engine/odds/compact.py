"""This module gives odds in a form that is small to send and to keep.

It is an odds worker's whole job. It lives here so that a worker never imports Twisted, which would double
its memory.
"""

from collections.abc import Iterable, Sequence

from ..errors import OverBudgetError
from . import DEFAULT_BUDGET_S, mine_odds

CompactOdds = tuple[tuple[float | None, ...], ...]  # by row and column; None where revealed


def odds_or_none(
    rows: Sequence[str],
    mines: int,
    budget_s: float | None = DEFAULT_BUDGET_S,
    budget_steps: int | None = None,
) -> CompactOdds | None:
    """Return None if the odds are over the budget."""
    try:
        odds = mine_odds(rows, mines, budget_s, budget_steps=budget_steps)
    except OverBudgetError:
        return None
    return _with_shared_rows(map(tuple, odds))


def with_shared_chances(odds: CompactOdds) -> CompactOdds:
    """Equal chances become one object, so that a big room's odds take a quarter of the memory, or less."""
    chances: dict[float | None, float | None] = {}
    return _with_shared_rows(tuple(map(chances.setdefault, row, row)) for row in odds)


def _with_shared_rows(rows: Iterable[tuple[float | None, ...]]) -> CompactOdds:
    """Far from any number, all rows are alike."""
    seen: dict[tuple[float | None, ...], tuple[float | None, ...]] = {}
    return tuple(seen.setdefault(row, row) for row in rows)
