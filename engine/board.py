"""A board knows where its mines are, and what has been revealed."""

from collections.abc import Container, Iterable

from .cells import neighbours

HIDDEN = "."
MINE = "*"

_OWN_MINE = 9  # what a mine adds to its own count: more than all its neighbours can
_SYMBOLS = bytes.maketrans(bytes(range(18)), b"012345678" + MINE.encode() * 9)


class Board:
    def __init__(self, rows: int, cols: int, mine_cells: Iterable[int]) -> None:
        self.rows = rows
        self.cols = cols
        self.solution = _solve(rows, cols, mine_cells)
        self.mines = self.solution.count(MINE)
        self.hidden_count = rows * cols
        self._visible = [HIDDEN] * (rows * cols)

    def neighbours(self, cell: int) -> list[int]:
        return neighbours(cell, self.rows, self.cols)

    def is_mine(self, cell: int) -> bool:
        return self.solution[cell] == MINE

    def is_hidden(self, cell: int) -> bool:
        return self._visible[cell] == HIDDEN

    def reveal(self, cells: Iterable[int], flagged: Container[int] = ()) -> list[int]:
        """Reveal `cells`, cascade from every zero around the `flagged`, and return what was newly opened."""
        opened = []
        pending = list(cells)
        while pending:
            cell = pending.pop()
            if self._visible[cell] == HIDDEN and cell not in flagged:
                self._visible[cell] = self.solution[cell]
                opened.append(cell)
                if self.solution[cell] == "0":
                    pending.extend(self.neighbours(cell))
        self.hidden_count -= len(opened)
        return opened

    def visible_rows(self) -> list[str]:
        return self.split("".join(self._visible))

    def solution_rows(self) -> list[str]:
        return self.split(self.solution)

    def split(self, cells: str) -> list[str]:
        """Cut a character for each cell into rows."""
        return [cells[start : start + self.cols] for start in range(0, len(cells), self.cols)]


def _solve(rows: int, cols: int, mine_cells: Iterable[int]) -> str:
    """Count for all cells at once. The grid is one integer, a byte to a cell, added to its eight shifts."""
    width = cols + 1  # a spare column keeps one row's end from touching the next row's start
    grid = bytearray(rows * width)
    for cell in mine_cells:
        grid[cell + cell // cols] = 1
    mines = int.from_bytes(grid, "little")
    counts = mines * _OWN_MINE
    for distance in (1, width - 1, width, width + 1):
        counts += (mines << 8 * distance) + (mines >> 8 * distance)
    symbols = counts.to_bytes(len(grid) + width + 1, "little").translate(_SYMBOLS).decode()
    return "".join([symbols[start : start + cols] for start in range(0, len(grid), width)])
