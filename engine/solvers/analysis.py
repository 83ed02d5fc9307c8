"""An analysis is what a solver knows before it guesses."""

from ..bitboards import members
from ..budget import Budget
from ..odds.layouts import ComponentCache, Layouts
from ..position import Position


class Analysis:
    """This counts a position's layouts and odds, and settles every cell of it that is certain."""

    def __init__(self, position: Position, budget: Budget, cache: ComponentCache | None = None) -> None:
        self.position = position
        self.budget = budget
        self.cache = {} if cache is None else cache
        self.layouts = Layouts(position, budget, self.cache)
        odds = self.layouts.odds()
        self.odds = [(cells, chance) for cells, chance in odds if 0 < chance < 1]
        position.settle(
            safe=sum(cells for cells, chance in odds if chance == 0),
            mines=sum(cells for cells, chance in odds if chance == 1),
        )

    def safest_cell(self) -> int:
        return min((chance, members(cells)[-1]) for cells, chance in self.odds)[1]

    def is_dead(self, cell: int) -> bool:
        """A cell is dead if its number is known in advance, because whole clues make up its neighbours."""
        self.budget.spend(len(self.position.clues))
        bit = 1 << cell
        unexplained = (self.position.around[cell] | bit) & self.position.unknown
        for cells, _ in self.position.clues.values():
            if cells & unexplained == cells:
                unexplained ^= cells
        return unexplained in (0, bit)
