"""A layout says where a board's mines are: rows of `.` for a safe cell and `*` for a mine."""

import re
from collections.abc import Sequence

from .board import MINE, Board
from .errors import BadBoardError
from .position import check_shape

SAFE = "."

_STRAY = re.compile(r"[^.*]")


def board_of(layout: Sequence[str]) -> Board:
    """Build the board, or raise `BadBoardError`."""
    for row, text in enumerate(layout):
        if stray := _STRAY.search(text):
            raise BadBoardError(
                f"row {row + 1}, column {stray.start() + 1} holds {stray[0]!r}; "
                "write . for a safe cell and * for a mine"
            )
    check_shape(layout)
    mines = [cell for cell, symbol in enumerate("".join(layout)) if symbol == MINE]
    return Board(len(layout), len(layout[0]), mines)


def layout_of(board: Board) -> list[str]:
    return [_STRAY.sub(SAFE, row) for row in board.solution_rows()]
