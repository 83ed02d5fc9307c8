"""This module puts the parts of a position together, under the board's mine total.

The unknown cells are of two kinds. The *frontier* touches numbers, and falls into *components* that share
no cell or number. Each component has `counts`: how many layouts of mines fit it, for each number of mines.
The *untouched* cells touch no number, so any layout fits them.

Multiplying the components' counts, like polynomials, gives the counts of the whole frontier. A frontier
layout with k mines leaves the others to the untouched cells, in C(untouched, mines left - k) ways, which is
its *weight*. The sum of count times weight is the number of layouts of the board. If it is zero, the mine
total is impossible. For the odds, the product is retraced to give each component weights of its own.

Counts within a component are exact integers. Between components they are decimals of 36 digits, and weights
go back as integers of 100 bits. Nothing is subtracted or rounded to zero. So each result has a float's full
precision or is within 1e-25, and only a certainty is exactly 0 or 1.
"""

from collections.abc import Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from itertools import combinations
from math import comb

from ..bitboards import mask_of, members
from ..budget import Budget
from ..errors import ImpossiblePositionError
from ..position import Clue, Position
from .component import Component, mine_chance, split_components
from .tables import add_product, add_weights

# A large board has 10**3000 layouts: too many for a float, and slow to multiply as integers.
_WIDE = Context(prec=36, Emax=MAX_EMAX, Emin=MIN_EMIN)
_WEIGHT_BITS = 100

ComponentCache = dict[tuple[Clue, ...], Component]


class Layouts:
    """This counts the layouts that fit a position, and first settles what pairs of numbers prove in it.

    Similar positions can mine_chance a `cache`, so that only the components that differ are counted.
    """

    def __init__(self, position: Position, budget: Budget, cache: ComponentCache | None = None) -> None:
        position.apply_pairs(budget)
        self._budget = budget
        self._mines = position.mines_left
        self._components = list(_count_components(position, budget, {} if cache is None else cache))
        self.untouched = position.unknown ^ sum(component.cells for component in self._components)
        with localcontext(_WIDE):
            self._frontier = _Product(self._components, budget)
            self._weights = self._untouched_layouts()
            self._by_frontier_mines = {k: self._frontier.counts[k] * n for k, n in self._weights.items()}
            self.count = sum(self._by_frontier_mines.values(), Decimal(0))
        if not self.count:
            raise self._wrong_total(position)

    def odds(self) -> list[tuple[int, float]]:
        """Return bitboards that together hold every unknown cell, each with the odds of its cells."""
        found: list[tuple[int, float]] = []
        with localcontext(_WIDE):
            for component, weights in self._frontier.split_weights(self._weights, self._budget):
                # Whole numbers are quicker, and rounding up keeps every possible layout possible.
                scale = (sum(component.counts.values()) << _WEIGHT_BITS) / self.count
                whole = {mines: int(weight * scale) + 1 for mines, weight in weights.items()}
                found += component.odds(whole, self._budget)
            if self.untouched:
                found.append((self.untouched, self._untouched_odds()))
        return found

    def listed(self) -> list[int]:
        """List every layout of the unknown cells, as a bitboard of mines. Check `count` first."""
        found = []
        for frontier_mines in self._by_frontier_mines:
            frontiers = self._frontier.layouts(frontier_mines)
            for chosen in combinations(members(self.untouched), self._mines - frontier_mines):
                rest = mask_of(chosen)
                found += [frontier | rest for frontier in frontiers]
        return found

    def _untouched_layouts(self) -> dict[int, Decimal]:
        """For each number of mines on the frontier, count the ways to place the other mines."""
        spaces = self.untouched.bit_count()
        fewest = max(self._mines - max(self._frontier.counts), 0)
        most = min(self._mines - min(self._frontier.counts), spaces)
        ways = Decimal(comb(spaces, fewest))
        weights = {}
        for rest in range(fewest, most + 1):
            if self._mines - rest in self._frontier.counts:
                weights[self._mines - rest] = ways
            ways = ways * (spaces - rest) / (rest + 1)
        return weights

    def _untouched_odds(self) -> float:
        spaces = self.untouched.bit_count()
        scale = (1 << _WEIGHT_BITS) / self.count
        as_mine = as_safe = 0
        for frontier_mines, count in self._by_frontier_mines.items():
            weight, rest = int(count * scale) + 1, self._mines - frontier_mines
            as_mine += weight * rest
            as_safe += weight * (spaces - rest)
        return mine_chance(as_mine, as_safe)

    def _wrong_total(self, position: Position) -> ImpossiblePositionError:
        known = position.mines.bit_count()
        fewest = known + min(self._frontier.counts)
        most = known + max(self._frontier.counts) + self.untouched.bit_count()
        if position.total_mines < fewest:
            reason = f"needs at least {fewest}"
        elif position.total_mines > most:
            reason = f"has room for at most {most}"
        else:
            reason = f"can hold {fewest} or {most}, but not every number between"
        return ImpossiblePositionError(
            f"no layout fits a mine total of {position.total_mines}: the board {reason}; "
            "check the total, which includes flags and revealed mines"
        )


class _Product:
    """Components are multiplied in a balanced tree, which keeps most of the counts short."""

    def __init__(self, components: Sequence[Component], budget: Budget) -> None:
        self._components = components
        self.counts: dict[int, Decimal] = {}
        if not components:
            self.counts[0] = Decimal(1)
        elif len(components) == 1:
            self.counts = {mines: +Decimal(count) for mines, count in components[0].counts.items()}
        else:
            half = len(components) // 2
            self._left = _Product(components[:half], budget)
            self._right = _Product(components[half:], budget)
            add_product(self.counts, self._left.counts, self._right.counts, budget)

    def split_weights(
        self, weights: dict[int, Decimal], budget: Budget
    ) -> list[tuple[Component, dict[int, Decimal]]]:
        """Return each component with its own weights, given those of the whole product."""
        if len(self._components) <= 1:
            return [(component, weights) for component in self._components]
        left_weights: dict[int, Decimal] = {}
        right_weights: dict[int, Decimal] = {}
        add_weights(weights, self._left.counts, self._right.counts, left_weights, right_weights, budget)
        return self._left.split_weights(left_weights, budget) + self._right.split_weights(
            right_weights, budget
        )

    def layouts(self, mines: int) -> list[int]:
        if len(self._components) <= 1:
            return self._components[0].layouts(mines) if self._components else [0]
        found = []
        for left_mines in self._left.counts:
            if mines - left_mines in self._right.counts:
                rights = self._right.layouts(mines - left_mines)
                found += [left | right for left in self._left.layouts(left_mines) for right in rights]
        return found


def _count_components(position: Position, budget: Budget, cache: ComponentCache) -> Iterator[Component]:
    for numbers in split_components(position):
        budget.spend(5 * len(numbers))
        clues = tuple(dict.fromkeys([position.clues[number] for number in numbers]))
        component = cache.get(clues)
        if component is None:
            component = cache[clues] = Component(clues, budget)
        if not component.counts:
            unmet = clues[component.unmet_clue]
            raise position.contradiction(next(n for n in numbers if position.clues[n] == unmet))
        yield component
