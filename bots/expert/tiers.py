"""`Tiers` sorts a board's calls by their chance of being right."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from itertools import chain
from random import Random
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..strategy import Move, Odds

_Result = TypeVar("_Result")

_GRAIN = 10**9  # a chance of 1/3 and one of 2/3 are equally sure, whatever their last bits


class Tiers:
    """A tier is the cells whose better call is equally sure. The surest is tier 0, the top.

    A server may hold one of these for each of hundreds of rooms, so a cell is kept as two bytes.
    """

    def __init__(self, odds: Odds) -> None:
        self.shape = len(odds), len(odds[0])
        self._odds = odds
        by_chance: defaultdict[float | None, list[int]] = defaultdict(list)
        for cell, chance in enumerate(chain.from_iterable(odds)):
            by_chance[chance].append(cell)
        self._cells: defaultdict[float, array[int]] = defaultdict(partial(array, "H"))
        for chance, cells in by_chance.items():
            if chance is not None:
                self._cells[_rounded(max(chance, 1 - chance))].extend(cells)
        self.hidden_count = sum(map(len, self._cells.values()))
        self.confidences = sorted(self._cells, reverse=True)
        self._worked_out: dict[Hashable, Any] = {}

    def once(self, work: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """Return `work(self, *arguments)`, which is done once for this board and all the bots of a room."""
        key = work, arguments
        if key not in self._worked_out:
            self._worked_out[key] = work(self, *arguments)
        result: _Result = self._worked_out[key]
        return result

    def size(self, tier: int) -> int:
        return len(self._cells[self.confidences[tier]])

    def draw(self, tier: int, rng: Random) -> Move:
        return self._move(rng.choice(self._cells[self.confidences[tier]]))

    def top_moves(self) -> list[Move]:
        """Return the surest calls in reading order."""
        return [self._move(cell) for cell in sorted(self._cells[self.confidences[0]])]

    def confidence(self, row: int, col: int, mine: bool) -> float:
        chance = self._odds[row][col] or 0.0
        return chance if mine else 1 - chance

    def is_top(self, row: int, col: int, mine: bool) -> bool:
        return _rounded(self.confidence(row, col, mine)) == self.confidences[0]

    def _move(self, cell: int) -> Move:
        row, col = divmod(cell, self.shape[1])
        return Move(row, col, mine=(self._odds[row][col] or 0.0) > 0.5)


# By the identity of the odds, which a room's bots share, and which the value keeps alive.
_in_use: WeakValueDictionary[int, Tiers] = WeakValueDictionary()


def tiers_of(odds: Odds) -> Tiers:
    tiers = _in_use.get(id(odds))
    if tiers is None:
        tiers = _in_use[id(odds)] = Tiers(odds)
    return tiers


def _rounded(confidence: float) -> float:
    return round(confidence * _GRAIN) / _GRAIN
