"""A table counts the layouts of mines in some cells, without listing the layouts.

A *clue* is a number's unknown cells, with how many of them are mines. To the rest of the board, a layout
of a few cells matters in only two ways: how many mines it gives each clue, which is its *state*, and how
many mines it holds in all. So a table keeps `by_state[state][mines]`, the number of such layouts.

The smallest table is a `Group`. Two tables with no cell in common make a `JoinedTable`, by adding their
states and multiplying their counts. A state is dropped as soon as it gives a clue too many mines, or too
many safe cells. Once a table covers all of a clue's cells, only the states that meet that clue are left.
So a table grows with its *border*, the clues that it covers only in part, and not with its area.

For speed, a state is one integer with a five-bit slot for each clue, so that one addition adds every slot.
A slot holds less than 16, which leaves its top bit free as a guard. If the guards are set before a
subtraction, they are cleared in exactly the slots that would go negative. That compares all slots at once.

*Counts* have the shape `{mines: layouts}`. *Weights* have the same shape, and say in how many ways one such
layout can be completed over the rest of the board. `add_product` and `add_weights` do the sums on them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations
from math import comb
from typing import TypeVar

from ..bitboards import mask_of, members
from ..budget import Budget
from ..position import Clue

Number = TypeVar("Number", int, Decimal)

SLOT_BITS = 5
_GUARD_SHIFT = 4

# Rough sizes, apart from the digits of large numbers.
_LINK_BYTES = 16
_STATE_BYTES = 400
_COUNT_BYTES = 80


class Slots:
    """This packs a component's clues like a state: the mines that each `needs`, and their `sizes`."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        self.needs = self.sizes = ones = 0
        for cells, need in reversed(clues):
            self.needs = self.needs << SLOT_BITS | need
            self.sizes = self.sizes << SLOT_BITS | cells.bit_count()
            ones = ones << SLOT_BITS | 1
        self.guards = ones << _GUARD_SHIFT
        self.state_bytes = len(clues) * SLOT_BITS // 7

    def complete(self, covered: int) -> int:
        """Return a 1 in the slot of each clue that has all its cells among the `covered`."""
        return ((self.guards + covered - self.sizes) & self.guards) >> _GUARD_SHIFT

    def viable(self, states: Iterable[int], covered: int) -> list[int]:
        """Keep the states that give no clue too many mines, nor too many safe cells."""
        guards = self.guards
        spare_mines = guards + self.needs
        spare_safe = guards + self.sizes - self.needs - covered
        return [state for state in states if (spare_mines - state) & (spare_safe + state) & guards == guards]


class CountTable:
    covered: int  # packed like a state: how many of each clue's cells this table holds
    border: int  # a 1 in the slot of each clue that has cells both inside and outside this table
    by_state: dict[int, dict[int, int]]

    def layouts(self, state: int, mines: int) -> list[int]:
        """List the layouts that one entry counts, as bitboards of mines."""
        raise NotImplementedError


class Group(CountTable):
    """These cells touch the same clues, so it only matters how many of them are mines.

    `ones` has a 1 in the slot of each of those clues.
    """

    def __init__(self, cells: int, ones: int, slots: Slots) -> None:
        self.cells = cells
        size = cells.bit_count()
        self.covered = size * ones
        self.border = ones & ~slots.complete(self.covered)
        self.by_state = {}
        for state in slots.viable(range(0, self.covered + 1, ones), self.covered):
            mines = state // ones
            self.by_state[state] = {mines: comb(size, mines)}

    def layouts(self, state: int, mines: int) -> list[int]:
        return [mask_of(chosen) for chosen in combinations(members(self.cells), mines)]


class JoinedTable(CountTable):
    def __init__(self, left: CountTable, right: CountTable, slots: Slots, budget: Budget) -> None:
        self.left = left
        self.right = right
        self.covered = left.covered + right.covered
        complete = slots.complete(self.covered)
        self.border = (left.border | right.border) & ~complete
        self.links = self._link(complete, slots, budget)
        self.by_state = {}
        count_bytes = _COUNT_BYTES + slots.state_bytes // 8  # counts grow with the component, as states do
        for state, left_states in self.links.items():
            counts = self.by_state[state] = {}
            for left_state in left_states:
                add_product(counts, left.by_state[left_state], right.by_state[state - left_state], budget)
            budget.hold(len(counts) * count_bytes)

    def _link(self, complete: int, slots: Slots, budget: Budget) -> dict[int, list[int]]:
        """For each viable state, find the states of `left` that make it with a state of `right`."""
        exact = complete * 0b1111  # in these slots the two sides must add up to the clue
        partners = defaultdict(list)
        budget.spend(len(self.right.by_state) + 20)
        for right_state in self.right.by_state:
            partners[(slots.needs - right_state) & exact].append(right_state)
        links: dict[int, list[int]] = defaultdict(list)
        for left_state in self.left.by_state:
            if matching := partners.get(left_state & exact):
                budget.spend(2 * len(matching) + 5)
                states_before = len(links)
                for state in slots.viable([left_state + other for other in matching], self.covered):
                    links[state].append(left_state)
                new_bytes = (len(links) - states_before) * (_STATE_BYTES + slots.state_bytes)
                budget.hold(len(matching) * _LINK_BYTES + new_bytes)
        return links

    def layouts(self, state: int, mines: int) -> list[int]:
        found = []
        for left_state in self.links[state]:
            right_state = state - left_state
            for left_mines in self.left.by_state[left_state]:
                if mines - left_mines in self.right.by_state[right_state]:
                    rights = self.right.layouts(right_state, mines - left_mines)
                    found += [a | b for a in self.left.layouts(left_state, left_mines) for b in rights]
        return found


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
