"""These strategies need no odds.

They run in servers with hundreds of big rooms, so they keep no list of a board's cells.
"""

from array import array
from functools import lru_cache
from random import Random

from minepot.engine import obvious_cells
from minepot.engine.board import HIDDEN, MINE
from minepot.protocol.events import Rows
from minepot.protocol.view import SHARED_BOARDS, RoomView

from .strategy import Move

CASUAL_ATTENTION = 0.5  # how often it spots a certain cell: a newcomer who always does will usually win


def random_strategy(view: RoomView, rng: Random) -> Move:
    row, col = _any_hidden_cell(view.board, rng)
    return Move(row, col, mine=rng.random() < 0.5)


def casual(view: RoomView, rng: Random) -> Move:
    return one_number_move(view, rng) if rng.random() < CASUAL_ATTENTION else guess(view, rng)


def one_number_move(view: RoomView, rng: Random) -> Move:
    """Make a call that a single number proves, or failing that guess."""
    certain, safe_count = _certain_cells(view.board)
    if not certain:
        return guess(view, rng)
    index = rng.randrange(len(certain))
    row, col = divmod(certain[index], len(view.board[0]))
    return Move(row, col, mine=index >= safe_count)


def guess(view: RoomView, rng: Random) -> Move:
    """Pick any hidden cell, and call it what most hidden cells are."""
    cells = "".join(view.board)
    row, col = _any_hidden_cell(view.board, rng)
    return Move(row, col, mine=(view.mines - cells.count(MINE)) * 2 > cells.count(HIDDEN))


def _any_hidden_cell(board: Rows, rng: Random) -> tuple[int, int]:
    """This is the same as `rng.choice(view.hidden_cells)`."""
    cells = "".join(board)
    hidden_before = rng.randrange(cells.count(HIDDEN))
    cell = cells.replace(HIDDEN, " ", hidden_before).index(HIDDEN)
    return divmod(cell, len(board[0]))


@lru_cache(maxsize=SHARED_BOARDS)
def _certain_cells(board: Rows) -> tuple["array[int]", int]:
    """Return the safe cells and then the mines, and how many are safe."""
    safe, mines = obvious_cells(board)
    cols = len(board[0])
    return array("H", [row * cols + col for row, col in sorted(safe) + sorted(mines)]), len(safe)
