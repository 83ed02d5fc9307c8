"""The engine holds boards, exact odds, the solo game and its solvers. It does no I/O."""

from .cells import cell_name, parse_cell_name
from .errors import (
    BadBoardError,
    BadLevelError,
    ImpossiblePositionError,
    NoGuessError,
    OverBudgetError,
)
from .figures import three_bv
from .levels import LEVELS, Level
from .odds import format_odds, mine_odds
from .position import obvious_cells
from .snapshot import Snapshot
from .solo import SoloGame, SoloStatus
from .solvers import Hint, hint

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
    "three_bv",
]
