"""Boards, exact odds, the solo game and its solvers. No I/O."""

from minepot.engine.cells import cell_name, parse_cell_name
from minepot.engine.errors import (
    BadBoardError,
    BadLevelError,
    ImpossiblePositionError,
    NoGuessError,
    OverBudgetError,
)
from minepot.engine.levels import LEVELS, Level
from minepot.engine.odds import format_odds, mine_odds
from minepot.engine.position import obvious_cells
from minepot.engine.solo import Snapshot, SoloGame, SoloStatus
from minepot.engine.solvers import Hint, hint

__all__ = [
    "LEVELS",
    "BadBoardError",
    "BadLevelError",
    "Hint",
    "ImpossiblePositionError",
    "Level",
    "NoGuessError",
    "OverBudgetError",
    "Snapshot",
    "SoloGame",
    "SoloStatus",
    "cell_name",
    "format_odds",
    "hint",
    "mine_odds",
    "obvious_cells",
    "parse_cell_name",
]
