"""Cells: their neighbours, and the names people call them by.

Inside the engine a cell is one integer, `row * cols + col`.
"""

import re
from functools import lru_cache
from itertools import product

MIN_SIDE = 2
MAX_SIDE = 100

_NAME = re.compile(r"([A-Z]{1,2})([0-9]{1,3})")


@lru_cache(maxsize=16)
def neighbour_table(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, the up to eight cells that touch it."""
    cells = list(range(rows * cols))  # shares one int object per cell between its neighbours
    near_rows = [range(max(row - 1, 0), min(row + 2, rows)) for row in range(rows)]
    near_cols = [range(max(col - 1, 0), min(col + 2, cols)) for col in range(cols)]
    return tuple(
        tuple([cells[r * cols + c] for r in near_rows[row] for c in near_cols[col] if r != row or c != col])
        for row in range(rows)
        for col in range(cols)
    )


@lru_cache(maxsize=16)
def coordinates(rows: int, cols: int) -> tuple[tuple[int, int], ...]:
    """Each cell's row and column. A list of these shared pairs costs an eighth of a list of new ones."""
    return tuple(product(range(rows), range(cols)))


def column_name(col: int) -> str:
    """`A` to `Z`, then `AA` and on, as in a spreadsheet."""
    first, last = divmod(col, 26)
    return (column_name(first - 1) if first else "") + chr(ord("A") + last)


def cell_name(row: int, col: int) -> str:
    """`cell_name(3, 2)` is `C4`."""
    return f"{column_name(col)}{row + 1}"


def parse_cell_name(text: str) -> tuple[int, int]:
    """The row and column of a name such as `C4` or `c4`."""
    found = _NAME.fullmatch(text.strip().upper())
    if not found or int(found[2]) == 0:
        raise ValueError(f"{text!r} is not a cell: write column letters, then the row from 1, such as C4")
    col = 0
    for letter in found[1]:
        col = col * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, col - 1
