"""Tables count the layouts of some cells without listing them.

The rest of the board cares about a layout only for how many mines it gives each clue: its *state*.
A table holds one tally for each state. Joining two tables adds their states and multiplies their
tallies. Once a table holds all of a clue's cells, only states that meet the clue survive, so a table
grows with the clues along its border and not with its area.

A state is one integer with a five-bit slot for each clue, so that one addition adds every slot. Counts
stay below 16, which leaves each slot's top bit free as a guard: a subtraction clears it exactly in the
slots that would go negative.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from ..bitboards import mask_of, members
from ..budget import Budget
from ..position import Clue
from .tallies import add_product

SLOT_BITS = 5
_GUARD_SHIFT = 4

# Rough sizes, apart from the digits of large numbers.
_LINK_BYTES = 16
_STATE_BYTES = 400
_COUNT_BYTES = 80


class Slots:
    """The clues of one component, packed side by side. `ones` has a 1 in the slot of each chosen clue."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        self.needs = self.sizes = ones = 0
        for cells, need in reversed(clues):
            self.needs = self.needs << SLOT_BITS | need
            self.sizes = self.sizes << SLOT_BITS | cells.bit_count()
            ones = ones << SLOT_BITS | 1
        self.guards = ones << _GUARD_SHIFT
        self.state_bytes = len(clues) * SLOT_BITS // 7

    def complete(self, covered: int) -> int:
        """A 1 in the slot of each clue that has all its cells among the `covered`."""
        return ((self.guards + covered - self.sizes) & self.guards) >> _GUARD_SHIFT

    def viable(self, states: Iterable[int], covered: int) -> list[int]:
        """The states that give no clue too many mines, nor too many safe cells."""
        guards = self.guards
        spare_mines = guards + self.needs
        spare_safe = guards + self.sizes - self.needs - covered
        return [state for state in states if (spare_mines - state) & (spare_safe + state) & guards == guards]


class Table:
    covered: int  # packed like a state: how many of each clue's cells this table holds
    border: int  # a 1 in the slot of each clue that has cells both inside and outside this table
    tallies: dict[int, dict[int, int]]  # by state

    def layouts(self, state: int, mines: int) -> list[int]:
        """List the layouts that one entry counts, as bitboards of mines."""
        raise NotImplementedError


class Group(Table):
    """Cells that touch exactly the same clues, so that it only matters how many of them are mines."""

    def __init__(self, cells: int, ones: int, slots: Slots) -> None:
        self.cells = cells
        size = cells.bit_count()
        self.covered = size * ones
        self.border = ones & ~slots.complete(self.covered)
        self.tallies = {}
        for state in slots.viable(range(0, self.covered + 1, ones), self.covered):
            mines = state // ones
            self.tallies[state] = {mines: comb(size, mines)}

    def layouts(self, state: int, mines: int) -> list[int]:
        return [mask_of(chosen) for chosen in combinations(members(self.cells), mines)]


class Join(Table):
    """The cells of two tables together."""

    def __init__(self, left: Table, right: Table, slots: Slots, budget: Budget) -> None:
        self.left = left
        self.right = right
        self.covered = left.covered + right.covered
        complete = slots.complete(self.covered)
        self.border = (left.border | right.border) & ~complete
        self.links = self._link(complete, slots, budget)
        self.tallies = {}
        count_bytes = _COUNT_BYTES + slots.state_bytes // 8  # counts grow with the component, as states do
        for state, left_states in self.links.items():
            tally = self.tallies[state] = {}
            for left_state in left_states:
                add_product(tally, left.tallies[left_state], right.tallies[state - left_state], budget)
            budget.hold(len(tally) * count_bytes)

    def _link(self, complete: int, slots: Slots, budget: Budget) -> dict[int, list[int]]:
        """For each viable state, the states of `left` that make it together with a state of `right`."""
        exact = complete * 0b1111  # in these slots the two sides must add up to the clue
        partners = defaultdict(list)
        budget.spend(len(self.right.tallies) + 20)
        for right_state in self.right.tallies:
            partners[(slots.needs - right_state) & exact].append(right_state)
        links: dict[int, list[int]] = defaultdict(list)
        for left_state in self.left.tallies:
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
            for left_mines in self.left.tallies[left_state]:
                if mines - left_mines in self.right.tallies[right_state]:
                    rights = self.right.layouts(right_state, mines - left_mines)
                    found += [a | b for a in self.left.layouts(left_state, left_mines) for b in rights]
        return found
