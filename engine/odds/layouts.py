"""Puts the components, and the cells that touch no number, together under the mine total."""

from collections.abc import Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from itertools import combinations
from math import comb

from ..bitboards import mask_of, members
from ..budget import Budget
from ..errors import ImpossiblePositionError
from ..position import Clue, Position
from .component import Component, share, split_components
from .tallies import add_product, add_weights

# A large board has 10**3000 layouts: too many for a float, and slow to multiply as integers. Decimals hold
# them to twice a float's digits, and as nothing is ever subtracted, a count is zero only if it truly is.
_WIDE = Context(prec=36, Emax=MAX_EMAX, Emin=MIN_EMIN)
_WEIGHT_BITS = 100

ComponentCache = dict[tuple[Clue, ...], Component]


class Layouts:
    """All the layouts of mines that fit a position. Settles what pairs of numbers prove in it.

    Similar positions can share a `cache`, so that only the components that differ are counted.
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
            self._by_frontier_mines = {k: self._frontier.tally[k] * n for k, n in self._weights.items()}
            self.count = sum(self._by_frontier_mines.values(), Decimal(0))
        if not self.count:
            raise self._wrong_total(position)

    def odds(self) -> list[tuple[int, float]]:
        """Bitboards that together hold every unknown cell, each with the odds that its cells have."""
        found: list[tuple[int, float]] = []
        with localcontext(_WIDE):
            for component, weights in self._frontier.share_out(self._weights, self._budget):
                # Whole numbers are quicker, and rounding up keeps every possible layout possible.
                scale = (sum(component.tally.values()) << _WEIGHT_BITS) / self.count
                whole = {mines: int(weight * scale) + 1 for mines, weight in weights.items()}
                found += component.odds(whole, self._budget)
            if self.untouched:
                found.append((self.untouched, self._untouched_odds()))
        return found

    def listed(self) -> list[int]:
        """Every layout of the unknown cells, as a bitboard of mines. Look at `count` first."""
        found = []
        for frontier_mines in self._by_frontier_mines:
            frontiers = self._frontier.layouts(frontier_mines)
            for chosen in combinations(members(self.untouched), self._mines - frontier_mines):
                rest = mask_of(chosen)
                found += [frontier | rest for frontier in frontiers]
        return found

    def _untouched_layouts(self) -> dict[int, Decimal]:
        """For each number of mines on the frontier, the ways to put the others in the untouched cells."""
        room = self.untouched.bit_count()
        fewest = max(self._mines - max(self._frontier.tally), 0)
        most = min(self._mines - min(self._frontier.tally), room)
        ways = Decimal(comb(room, fewest))
        weights = {}
        for rest in range(fewest, most + 1):
            if self._mines - rest in self._frontier.tally:
                weights[self._mines - rest] = ways
            ways = ways * (room - rest) / (rest + 1)
        return weights

    def _untouched_odds(self) -> float:
        room = self.untouched.bit_count()
        scale = (1 << _WEIGHT_BITS) / self.count
        as_mine = as_safe = 0
        for frontier_mines, count in self._by_frontier_mines.items():
            weight, rest = int(count * scale) + 1, self._mines - frontier_mines
            as_mine += weight * rest
            as_safe += weight * (room - rest)
        return share(as_mine, as_safe)

    def _wrong_total(self, position: Position) -> ImpossiblePositionError:
        known = position.mines.bit_count()
        fewest = known + min(self._frontier.tally)
        most = known + max(self._frontier.tally) + self.untouched.bit_count()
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
    """Independent components multiplied in a balanced tree, which keeps most tallies short."""

    def __init__(self, components: Sequence[Component], budget: Budget) -> None:
        self._components = components
        self.tally: dict[int, Decimal] = {}
        if not components:
            self.tally[0] = Decimal(1)
        elif len(components) == 1:
            self.tally = {mines: +Decimal(count) for mines, count in components[0].tally.items()}
        else:
            half = len(components) // 2
            self._left = _Product(components[:half], budget)
            self._right = _Product(components[half:], budget)
            add_product(self.tally, self._left.tally, self._right.tally, budget)

    def share_out(
        self, weights: dict[int, Decimal], budget: Budget
    ) -> list[tuple[Component, dict[int, Decimal]]]:
        """Each component with its own weights, given those of the whole product."""
        if len(self._components) <= 1:
            return [(component, weights) for component in self._components]
        left_weights: dict[int, Decimal] = {}
        right_weights: dict[int, Decimal] = {}
        add_weights(weights, self._left.tally, self._right.tally, left_weights, right_weights, budget)
        return self._left.share_out(left_weights, budget) + self._right.share_out(right_weights, budget)

    def layouts(self, mines: int) -> list[int]:
        if len(self._components) <= 1:
            return self._components[0].layouts(mines) if self._components else [0]
        found = []
        for left_mines in self._left.tally:
            if mines - left_mines in self._right.tally:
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
        if not component.tally:
            unmet = clues[component.unmet_clue]
            raise position.contradiction(next(n for n in numbers if position.clues[n] == unmet))
        yield component
