"""This module gives the sizes of solo games, and chooses where their mines go."""

from random import Random

from attrs import frozen

from .cells import MAX_SIDE, MIN_SIDE, neighbours
from .errors import BadLevelError


@frozen
class Level:
    """A level is a board's size and mine count. It raises `BadLevelError` where one is out of range."""

    rows: int
    cols: int
    mines: int

    def __attrs_post_init__(self) -> None:
        if not (MIN_SIDE <= self.rows <= MAX_SIDE and MIN_SIDE <= self.cols <= MAX_SIDE):
            raise BadLevelError(
                f"a board cannot have {self.rows} rows and {self.cols} columns; "
                f"choose {MIN_SIDE} to {MAX_SIDE} of each"
            )
        if not 1 <= self.mines < self.cells:
            raise BadLevelError(
                f"{self.rows} rows by {self.cols} columns cannot have {self.mines} mines; "
                f"choose 1 to {self.cells - 1}"
            )

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def name(self) -> str:
        """The name is the key in `LEVELS`, or `custom`."""
        return next((name for name, level in LEVELS.items() if level == self), "custom")


LEVELS = {
    "easy": Level(9, 9, 10),
    "medium": Level(16, 16, 40),
    "hard": Level(16, 30, 99),
    "retro": Level(9, 9, 17),
}


def minable_cells(level: Level, first: int) -> list[int]:
    """List every cell but the `first` revealed and, where there is room, its neighbours."""
    clear = {first, *neighbours(first, level.rows, level.cols)}
    if level.cells - len(clear) < level.mines:
        clear = {first}
    return [cell for cell in range(level.cells) if cell not in clear]


def random_mines(level: Level, first: int, rng: Random) -> list[int]:
    return rng.sample(minable_cells(level, first), level.mines)
