"""This module works out the pot, and how a cell's callers split it."""

SMALLEST_POT = 5


def pot_for(players: int) -> int:
    return max(SMALLEST_POT, _divide_up(players, 2))


def gain(pot: int, right_calls: int) -> int:
    """Return what each right call on a cell wins."""
    return max(1, _divide_up(pot, right_calls))


def loss(pot: int, wrong_calls: int) -> int:
    """Return what each wrong call on a cell costs."""
    return max(1, _divide_up(pot, wrong_calls * 3))


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
