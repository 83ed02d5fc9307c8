"""A minefield is a board with one player's flags on it, as that player sees it."""

from collections.abc import Iterable, Sequence
from typing import Self

from .board import HIDDEN, MINE, Board
from .layout import board_of, layout_of
from .position import FLAG

EXPLODED = "!"
WRONG_FLAG = "X"


class Minefield:
    """Each change returns the cells whose `symbol` changed."""

    def __init__(self, board: Board, flags: Iterable[int] = ()) -> None:
        self.board = board
        self.mines = frozenset(filter(board.is_mine, range(board.rows * board.cols)))
        self.flags = set(flags)
        self.exploded = False
        self._last_opened: set[int] = set()

    @classmethod
    def showing(cls, layout: Sequence[str], visible: list[str]) -> Self:
        """Rebuild a game in progress. It raises `ValueError` if the layout does not fit what is visible."""
        board = board_of(layout)
        symbols = dict(zip(range(board.rows * board.cols), "".join(visible), strict=True))
        field = cls(board, [cell for cell in symbols if symbols[cell] == FLAG])
        covered = {cell for cell in symbols if not symbols[cell].isdigit()}
        board.reveal(symbols, covered)
        if field.rows() != visible or not field.mines < covered:
            raise ValueError("the visible board does not fit its mines")
        return field

    @property
    def cleared(self) -> bool:
        return self.board.hidden_count == len(self.mines)

    def symbol(self, cell: int) -> str:
        if cell in self.flags:
            return WRONG_FLAG if self.exploded and cell not in self.mines else FLAG
        if self.board.is_hidden(cell):
            return MINE if self.exploded and cell in self.mines else HIDDEN
        return EXPLODED if cell in self.mines else self.board.solution[cell]

    def rows(self) -> list[str]:
        return self.board.split("".join(map(self.symbol, range(self.board.rows * self.board.cols))))

    def open(self, cells: Iterable[int]) -> set[int]:
        self._last_opened = opened = set(self.board.reveal(cells, self.flags))
        self.exploded = not opened.isdisjoint(self.mines)
        return opened | (self.mines ^ self.flags) if self.exploded else opened

    def before_last_open(self) -> Self:
        board = board_of(layout_of(self.board))
        cells = range(board.rows * board.cols)
        board.reveal(cells, self._last_opened.union(filter(self.board.is_hidden, cells)))
        return type(self)(board, self.flags)

    def toggle_flag(self, cell: int) -> set[int]:
        self.flags ^= {cell}
        return {cell}

    def flag_every_mine(self) -> set[int]:
        unflagged = set(self.mines - self.flags)
        self.flags |= unflagged
        return unflagged
