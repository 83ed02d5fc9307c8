"""What a solver knows before it guesses."""

from ..bitboards import members
from ..budget import Budget
from ..odds.layouts import ComponentCache, Layouts
from ..position import Position


class Analysis:
    """A position with its layouts and odds. Settles every certainty in the position."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self.position = position
        self.budget = budget
        self.cache: ComponentCache = {}
        self.layouts = Layouts(position, budget, self.cache)
        odds = self.layouts.odds()
        self.odds = [(cells, chance) for cells, chance in odds if 0 < chance < 1]
        position.settle(
            safe=sum(cells for cells, chance in odds if chance == 0),
            mines=sum(cells for cells, chance in odds if chance == 1),
        )

    def safest_cell(self) -> int:
        return min((chance, members(cells)[-1]) for cells, chance in self.odds)[1]
