"""A board: where its mines are, and what has been revealed."""

from collections.abc import Container, Iterable

from .cells import neighbour_table

HIDDEN = "."
MINE = "*"


class Board:
    def __init__(self, rows: int, cols: int, mine_cells: Iterable[int]) -> None:
        self.rows = rows
        self.cols = cols
        self.neighbours = neighbour_table(rows, cols)
        mine_cells = set(mine_cells)
        self.mines = len(mine_cells)
        counts = [0] * (rows * cols)
        for mine in mine_cells:
            for cell in self.neighbours[mine]:
                counts[cell] += 1
        self.solution = "".join([MINE if cell in mine_cells else str(n) for cell, n in enumerate(counts)])
        self.hidden_count = rows * cols
        self._visible = [HIDDEN] * (rows * cols)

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
                    pending.extend(self.neighbours[cell])
        self.hidden_count -= len(opened)
        return opened

    def visible_rows(self) -> list[str]:
        return self.split("".join(self._visible))

    def solution_rows(self) -> list[str]:
        return self.split(self.solution)

    def split(self, cells: str) -> list[str]:
        """Cut a character for each cell into rows."""
        return [cells[start : start + self.cols] for start in range(0, len(cells), self.cols)]
