"""The strategies that need no odds."""

from functools import lru_cache
from random import Random

from minepot.engine import obvious_cells
from minepot.protocol.events import Rows
from minepot.protocol.view import SHARED_BOARDS, RoomView

from .strategy import Move

CASUAL_ATTENTION = 0.5  # how often it spots a certain cell: a newcomer who always does will usually win


def random_strategy(view: RoomView, rng: Random) -> Move:
    row, col = rng.choice(view.hidden_cells)
    return Move(row, col, mine=rng.random() < 0.5)


def casual(view: RoomView, rng: Random) -> Move:
    return one_number_move(view, rng) if rng.random() < CASUAL_ATTENTION else guess(view, rng)


def one_number_move(view: RoomView, rng: Random) -> Move:
    """A call that a single number proves, or failing that a guess."""
    certain = _certain_moves(view.board)
    return rng.choice(certain) if certain else guess(view, rng)


def guess(view: RoomView, rng: Random) -> Move:
    """Any hidden cell, called as what most hidden cells are."""
    hidden_mines = view.mines - sum(row.count("*") for row in view.board)
    row, col = rng.choice(view.hidden_cells)
    return Move(row, col, mine=hidden_mines * 2 > len(view.hidden_cells))


@lru_cache(maxsize=SHARED_BOARDS)
def _certain_moves(board: Rows) -> list[Move]:
    safe, mines = obvious_cells(board)
    return [Move(*cell, mine=False) for cell in sorted(safe)] + [
        Move(*cell, mine=True) for cell in sorted(mines)
    ]
