"""A tally says how many layouts of some cells have each number of mines: `{mines: layouts}`.

Weights have the same shape. They say how much one such layout counts for, which is the number of
ways to complete it over the rest of the board.
"""

from decimal import Decimal
from typing import TypeVar

from ..budget import Budget

Number = TypeVar("Number", int, Decimal)


def add_product(
    both: dict[int, Number], left: dict[int, Number], right: dict[int, Number], budget: Budget
) -> None:
    """Add to `both` every way to put a layout of `left` beside a layout of `right`."""
    for left_mines, left_count in left.items():
        budget.spend(len(right))
        for right_mines, right_count in right.items():
            mines = left_mines + right_mines
            both[mines] = both.get(mines, 0) + left_count * right_count


def add_weights(
    weights: dict[int, Number],
    left: dict[int, Number],
    right: dict[int, Number],
    left_weights: dict[int, Number],
    right_weights: dict[int, Number],
    budget: Budget,
) -> None:
    """Retrace `add_product`: from the `weights` of the product, add to the weights of each side."""
    for left_mines, left_count in left.items():
        budget.spend(2 * len(right))
        for right_mines, right_count in right.items():
            if weight := weights.get(left_mines + right_mines):
                left_weights[left_mines] = left_weights.get(left_mines, 0) + weight * right_count
                right_weights[right_mines] = right_weights.get(right_mines, 0) + weight * left_count
