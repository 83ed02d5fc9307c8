"""This module finds a board's openings, and the figures that players compare, such as 3BV."""

from collections.abc import Sequence

from attrs import frozen

from .board import Board
from .layout import board_of


@frozen
class Figures:
    three_bv: int
    solved: int  # how much of the 3BV is done
    clicks: int  # reveals, chords and flags, wasted ones included
    seconds: float

    @property
    def three_bv_per_s(self) -> float | None:
        """This is None for a game that took no time, such as one won by its first click."""
        return self.solved / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float:
        """Chords can take it above 1."""
        return self.solved / self.clicks if self.clicks else 0.0


def three_bv(layout: Sequence[str]) -> int:
    """Count the fewest reveals that clear a board: its openings, and the numbers that touch no zero.

    `layout` holds rows of `.` for a safe cell and `*` for a mine. Raises `BadBoardError`.
    """
    return len(_tasks(board_of(layout)))


def figures_of(board: Board, clicks: int, seconds: float) -> Figures:
    tasks = _tasks(board)
    solved = [cells for cells in tasks if not any(map(board.is_hidden, cells))]
    return Figures(len(tasks), len(solved), clicks, seconds)


def safe_start(board: Board) -> int:
    """Return a cell in the middle of the largest opening or, on a board with none, the lowest number."""
    cells = min(_tasks(board), key=lambda task: (board.solution[task[0]], -len(task)))
    return sorted(cells)[len(cells) // 2]


def _tasks(board: Board) -> list[list[int]]:
    """For each reveal that is needed, list the zeros of its opening or its lone number."""
    solution = board.solution
    cells = range(len(solution))
    fresh = Board(board.rows, board.cols, filter(board.is_mine, cells))
    tasks = []
    for cell in cells:
        if solution[cell] == "0" and fresh.is_hidden(cell):
            tasks.append([opened for opened in fresh.reveal([cell]) if solution[opened] == "0"])
    return tasks + [[cell] for cell in cells if fresh.is_hidden(cell) and not fresh.is_mine(cell)]
