"""This module finds the neighbours of cells, and the names that people call them by.

Inside the engine a cell is one integer, `row * cols + col`.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

MIN_SIDE = 2
MAX_SIDE = 100

_NAME = re.compile(r"([A-Z]{1,2})([0-9]{1,3})")


def neighbours(cell: int, rows: int, cols: int) -> list[int]:
    """List the cells that touch it, in reading order. A table of them would cost 1 MB a size."""
    row, col = divmod(cell, cols)
    if 0 < row < rows - 1 and 0 < col < cols - 1:
        above, below = cell - cols, cell + cols
        return [above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1]
    near_rows = range(max(row - 1, 0), min(row + 2, rows))
    near_cols = range(max(col - 1, 0), min(col + 2, cols))
    return [r * cols + c for r in near_rows for c in near_cols if r != row or c != col]


@lru_cache(maxsize=16)
def coordinates(rows: int, cols: int) -> tuple[tuple[int, int], ...]:
    """Return each cell's row and column. All boards share these pairs, so a list of them costs an eighth."""
    return tuple(chain.from_iterable(_pairs_in_row(row)[:cols] for row in range(rows)))


@cache
def _pairs_in_row(row: int) -> list[tuple[int, int]]:
    return [(row, col) for col in range(MAX_SIDE)]


def column_name(col: int) -> str:
    """Columns are `A` to `Z`, then `AA` and on, as in a spreadsheet."""
    first, last = divmod(col, 26)
    return (column_name(first - 1) if first else "") + chr(ord("A") + last)


def labelled_rows(rows: Sequence[str]) -> list[str]:
    """Return a board as lines of text, with its columns' letters above and its rows' numbers beside."""
    letters = [column_name(col) for col in range(len(rows[0]))]
    lines = [("", letters), *enumerate(rows, 1)]
    return [
        f"{label:>3} " + " ".join(cell.rjust(len(letters[-1])) for cell in cells) for label, cells in lines
    ]


def cell_name(row: int, col: int) -> str:
    """`cell_name(3, 2)` is `C4`."""
    return f"{column_name(col)}{row + 1}"


def parse_cell_name(text: str) -> tuple[int, int]:
    """Return the row and column of a name such as `C4` or `c4`."""
    found = _NAME.fullmatch(text.strip().upper())
    if not found or int(found[2]) == 0:
        raise ValueError(f"{text!r} is not a cell: write column letters, then the row from 1, such as C4")
    col = 0
    for letter in found[1]:
        col = col * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, col - 1
