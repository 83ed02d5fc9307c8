"""A room's settings, their ranges, and the named board sizes."""

from attrs import frozen

from minepot.engine.cells import MAX_SIDE, MIN_SIDE


@frozen
class Settings:
    rows: int = 9
    cols: int = 9
    mines: int = 27
    match_ms: int = 180_000
    round_ms: int = 20_000
    hold_ms: int = 3_000
    odds: bool = False
    auto_start: int = 0
    fixed: bool = False
    gather_ms: int = 0
    drop_in: bool = False
    idle_rounds: int = 0
    tiebreak: bool = False


SIZES = {
    "small": {"rows": 9, "cols": 9, "mines": 27, "match_ms": 180_000},
    "medium": {"rows": 16, "cols": 16, "mines": 85, "match_ms": 360_000},
    "large": {"rows": 20, "cols": 20, "mines": 133, "match_ms": 540_000},
}

RANGES = {
    "rows": (MIN_SIDE, MAX_SIDE),
    "cols": (MIN_SIDE, MAX_SIDE),
    "match_ms": (100, 86_400_000),
    "round_ms": (50, 600_000),
    "hold_ms": (0, 60_000),
    "gather_ms": (0, 600_000),
    "idle_rounds": (0, 1_000),
}

MIN_PLAYERS = 2


def default_mines(rows: int, cols: int) -> int:
    """Return a third of the cells, rounded."""
    return (rows * cols + 1) // 3
