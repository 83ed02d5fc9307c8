"""This module finds a position's components, and works out the odds within each one.

A *clue* is a number's unknown cells, with how many of them are mines. A *component* is a set of clues that
are linked by shared cells. Only the mine total ties one component to another, so each is counted alone.

Counting goes inward. Cells that touch exactly the same clues are interchangeable, so they form a `Group`,
which is the smallest table of counts (see `tables`). Tables are joined two at a time until one, the root,
covers the component. The root's `counts` say how many layouts meet every clue, for each number of mines.

The order of the joins decides the cost. A table grows exponentially with its *border*, the clues that it
covers only in part. The best order is hard to find, so `_join_all` greedily keeps the borders short.

Odds go outward. The caller gives a *weight* for each number of mines: the ways to complete such a layout
over the rest of the board. Each join is then retraced from the root. The weight of a layout on one side is
the sum, over the layouts on the other side that fit it, of the weight of the two together. At a group,
count times weight is a number of whole-board layouts, from which its odds follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from math import nextafter

from ..bitboards import members
from ..budget import Budget
from ..position import Clue, Position
from .tables import SLOT_BITS, CountTable, Group, JoinedTable, Slots, add_weights

_LEAST_ODDS = nextafter(0.0, 1.0)
_MOST_ODDS = nextafter(1.0, 0.0)


def split_components(position: Position) -> Iterator[list[int]]:
    """Yield the cells of the numbers in each component."""
    unvisited = position.numbers
    while unvisited:
        numbers = [unvisited.bit_length() - 1]
        unvisited ^= 1 << numbers[0]
        seen = 0
        for number in numbers:  # grows as the loop runs
            cells = position.clues[number][0]
            for cell in members(cells & ~seen):
                if linked := position.around[cell] & unvisited:
                    unvisited ^= linked
                    numbers += members(linked)
            seen |= cells
        yield numbers


class Component:
    def __init__(self, clues: tuple[Clue, ...], budget: Budget) -> None:
        slots = Slots(clues)
        self._groups = _group_cells(clues, slots, budget)
        self._joins = _join_all(self._groups, slots, budget)
        self._root = self._joins[-1] if self._joins else self._groups[0]
        self._all_met = slots.needs
        self.cells = sum(group.cells for group in self._groups)
        self.counts = self._root.by_state.get(self._all_met, {})

    @property
    def unmet_clue(self) -> int:
        """If no layout fits, this is the index of a clue at the first table that came out empty."""
        empty = next(table for table in (*self._groups, *self._joins) if not table.by_state)
        shared = empty.left.border & empty.right.border if isinstance(empty, JoinedTable) else 0
        return ((shared or empty.covered).bit_length() - 1) // SLOT_BITS

    def odds(self, weights: dict[int, int], budget: Budget) -> Iterator[tuple[int, float]]:
        """Yield each group's cells and odds, where a layout with `k` mines weighs `weights[k]`."""
        table_weights: dict[CountTable, dict[int, dict[int, int]]] = {self._root: {self._all_met: weights}}
        for join in reversed(self._joins):
            left_weights = table_weights[join.left] = defaultdict(dict)
            right_weights = table_weights[join.right] = defaultdict(dict)
            for state, state_weights in table_weights.pop(join).items():
                for left_state in join.links[state]:
                    right_state = state - left_state
                    add_weights(
                        state_weights,
                        join.left.by_state[left_state],
                        join.right.by_state[right_state],
                        left_weights[left_state],
                        right_weights[right_state],
                        budget,
                    )
        for group in self._groups:
            size = group.cells.bit_count()
            as_mine = as_safe = 0
            for state, state_weights in table_weights[group].items():
                for mines, weight in state_weights.items():
                    layouts = group.by_state[state][mines] * weight
                    as_mine += layouts * mines
                    as_safe += layouts * (size - mines)
            yield group.cells, mine_chance(as_mine, as_safe)

    def layouts(self, mines: int) -> list[int]:
        """List every layout with this many mines, as bitboards."""
        return self._root.layouts(self._all_met, mines)


def mine_chance(as_mine: int, as_safe: int) -> float:
    """Divide the layouts into odds. Rounding never makes a near-certainty into 0 or 1."""
    if not as_safe:
        return 1.0
    if not as_mine:
        return 0.0
    return min(max(as_mine / (as_mine + as_safe), _LEAST_ODDS), _MOST_ODDS)


def _group_cells(clues: tuple[Clue, ...], slots: Slots, budget: Budget) -> list[Group]:
    touched: dict[int, int] = defaultdict(int)
    for index, (cells, _) in enumerate(clues):
        budget.spend(10)
        for cell in members(cells):
            touched[cell] |= 1 << index * SLOT_BITS
    alike: dict[int, int] = defaultdict(int)
    for cell, ones in touched.items():
        alike[ones] |= 1 << cell
    groups = []
    for ones, cells in alike.items():
        budget.spend(20)
        budget.hold(1_000 + 10 * slots.state_bytes)
        groups.append(Group(cells, ones, slots))
    return groups


def _join_all(groups: list[Group], slots: Slots, budget: Budget) -> list[JoinedTable]:
    """Complete one clue after another, always the one whose join lengthens a border the least."""
    tables_at: dict[int, list[CountTable]] = defaultdict(list)  # by a clue's slot
    for group in groups:
        for slot in members(group.border):
            tables_at[slot].append(group)

    def cost(slot: int) -> tuple[int, int]:
        border = covered = longest = 0
        for table in tables_at[slot]:
            border |= table.border
            covered += table.covered
            longest = max(longest, table.border.bit_count())
        length = (border & ~slots.complete(covered)).bit_count()
        return length - longest, length

    costs = {slot: cost(slot) for slot in tables_at}
    queue = sorted((slot_cost, slot) for slot, slot_cost in costs.items())
    joins = []
    while queue:
        queued_cost, slot = heappop(queue)
        if queued_cost != costs[slot] or len(tables_at[slot]) < 2:
            continue  # its cost has changed, or it was completed along with another clue
        parts = sorted(tables_at[slot], key=lambda table: len(table.by_state))
        joined = parts[0]
        borders = joined.border
        for part in parts[1:]:
            joined = JoinedTable(joined, part, slots, budget)
            joins.append(joined)
            borders |= part.border
        for near in members(borders):
            tables_at[near] = [table for table in tables_at[near] if table not in parts] + [joined]
        for near in members(joined.border):
            costs[near] = cost(near)
            heappush(queue, (costs[near], near))
    return joins
