"""A board's calls, sorted by their chance of being right."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain

from minepot.engine.cells import coordinates
from minepot.protocol.view import SHARED_BOARDS

from ..strategy import Move, Odds

_GRAIN = 10**9  # a chance of 1/3 and one of 2/3 are equally sure, whatever their last bits


class Tiers:
    """A tier is the cells whose better call is equally sure. The surest is tier 0, the top.

    All the bots of a room get the same object, so what is worked out from it is cached by its identity.
    """

    def __init__(self, odds: Odds) -> None:
        self.shape = len(odds), len(odds[0])
        self._odds = odds
        self._cells: defaultdict[float | None, list[tuple[int, int]]] = defaultdict(list)
        for cell, chance in zip(coordinates(*self.shape), chain.from_iterable(odds), strict=True):
            self._cells[chance].append(cell)
        self._chances: defaultdict[float, list[float]] = defaultdict(list)
        for chance in self._cells:
            if chance is not None:
                self._chances[round(max(chance, 1 - chance) * _GRAIN) / _GRAIN].append(chance)
        self.confidences = sorted(self._chances, reverse=True)
        self._moves: dict[int, list[Move]] = {}

    def moves(self, tier: int) -> list[Move]:
        """In reading order. Most rounds need only the first tier or two."""
        if tier not in self._moves:
            chances = self._chances[self.confidences[tier]]
            moves = [Move(row, col, chance > 0.5) for chance in chances for row, col in self._cells[chance]]
            self._moves[tier] = sorted(moves)
        return self._moves[tier]

    def confidence(self, row: int, col: int, mine: bool) -> float:
        chance = self._odds[row][col] or 0.0
        return chance if mine else 1 - chance


@lru_cache(maxsize=SHARED_BOARDS)
def tiers_of(odds: Odds) -> Tiers:
    return Tiers(odds)
