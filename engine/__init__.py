"""Boards, exact odds, the solo game and its solvers. No I/O."""

from minepot.engine.cells import cell_name, parse_cell_name
from minepot.engine.errors import BadBoardError, ImpossiblePositionError, OverBudgetError
from minepot.engine.odds import format_odds, mine_odds
from minepot.engine.position import obvious_cells

__all__ = [
    "BadBoardError",
    "ImpossiblePositionError",
    "OverBudgetError",
    "cell_name",
    "format_odds",
    "mine_odds",
    "obvious_cells",
    "parse_cell_name",
]
