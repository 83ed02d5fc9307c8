"""Random positions, and slow but plainly right answers to compare the engine with."""

from collections import Counter
from itertools import chain, combinations, product
from random import Random

from hypothesis import strategies as st

from minepot.engine.board import Board


def around(rows, row, col):
    return [
        (r, c)
        for r, c in product(range(row - 1, row + 2), range(col - 1, col + 2))
        if (r, c) != (row, col) and 0 <= r < len(rows) and 0 <= c < len(rows[0])
    ]


def cells_with(rows, symbols):
    return [(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol in symbols]


def brute_layouts(rows, mines):
    """Every set of mines that fits, found by trying them all."""
    known = frozenset(cells_with(rows, "*F"))
    numbers = [(int(rows[r][c]), around(rows, r, c)) for r, c in cells_with(rows, "012345678")]
    if mines < len(known):
        return []
    tries = (known.union(chosen) for chosen in combinations(cells_with(rows, "."), mines - len(known)))
    return [layout for layout in tries if all(len(layout.intersection(near)) == n for n, near in numbers)]


def brute_odds(rows, mines):
    layouts = brute_layouts(rows, mines)
    as_mine = Counter(chain.from_iterable(layouts))
    return {cell: as_mine[cell] / len(layouts) for cell in cells_with(rows, ".F")}


@st.composite
def small_positions(draw, most_hidden=13, mine_symbols="*F"):
    """A legal position, with no cascades so that the numbers are scattered."""
    rng = Random(draw(st.integers(0, 2**32)))
    height, width = draw(st.integers(1, 5)), draw(st.integers(2, 6))
    cells = height * width
    board = Board(height, width, rng.sample(range(cells), rng.randint(0, cells * 2 // 3)))
    hidden = rng.sample(range(cells), min(most_hidden, rng.randint(cells // 2, cells)))
    text = "".join(
        "." if cell in hidden else rng.choice(mine_symbols) if symbol == "*" else symbol
        for cell, symbol in enumerate(board.solution)
    )
    return [text[start : start + width] for start in range(0, cells, width)], board.mines


def lattice_position(side, mines, seed=0):
    """Every other cell of every other row is revealed. From about 40 a side, no budget is enough."""
    board = Board(side, side, Random(seed).sample(range(side * side), mines))
    return [
        "".join(symbol if r % 2 and c % 2 else "." for c, symbol in enumerate(row))
        for r, row in enumerate(board.solution_rows())
    ]
