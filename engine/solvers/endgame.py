"""This module plays perfectly once few layouts of the mines remain, by searching every line of play.

All layouts are equally likely, so the best move is the one that wins in the most of them. Revealing a cell
loses the layouts where it is a mine, and splits the others by the number that it would show. The move's wins
are the sum of the best wins in each of those parts. A part with one layout is won.

A set of layouts is an integer with one bit for each, so a split is an `&`. Four things keep the search
small. Each set's result is remembered. A cell that can show only one number is skipped, as it tells nothing.
A move is abandoned once it cannot beat the best so far. A safe cell that tells something is always best.
"""

from collections import defaultdict
from typing import NamedTuple

from ..bitboards import members
from ..budget import Budget
from ..position import Position


class _Move(NamedTuple):
    cell: int
    safe_in: int
    outcomes: list[int]  # the layouts that show each number


def endgame_move(position: Position, layouts: list[int], budget: Budget) -> tuple[int, int]:
    """Return the best cell to reveal, and in how many of the `layouts` perfect play from there wins."""
    moves = [_move(position, cell, layouts, budget) for cell in members(position.unknown)]
    wins, cell = _Search(budget).best((1 << len(layouts)) - 1, moves)
    return cell, wins


def _move(position: Position, cell: int, layouts: list[int], budget: Budget) -> _Move:
    budget.spend(len(layouts))
    bit, around = 1 << cell, position.around[cell]
    by_number: dict[int, int] = defaultdict(int)
    for index, mines in enumerate(layouts):
        if not mines & bit:
            by_number[(mines & around).bit_count()] |= 1 << index
    return _Move(cell, sum(by_number.values()), list(by_number.values()))


class _Search:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known_wins: dict[int, int] = {}

    def best(self, possible: int, moves: list[_Move]) -> tuple[int, int]:
        """Return the most wins among the `possible` layouts, and the cell that gets them."""
        self._budget.spend(3 * len(moves) + 10)
        informative = self._informative_moves(possible, moves)
        if not informative:  # nothing more can be learnt, so all one can do is bet on one layout
            return 1, max(moves, key=lambda move: (move.safe_in & possible).bit_count()).cell
        most_wins, best_cell = 0, informative[0].cell
        for move in informative:
            wins = (move.safe_in & possible).bit_count()  # at most; each outcome takes its losses off
            for outcome in move.outcomes:
                if wins <= most_wins:
                    break
                wins -= self._losses(outcome & possible, informative)
            if wins > most_wins:
                most_wins, best_cell = wins, move.cell
            if move.safe_in & possible == possible:
                break  # free information never hurts
        return most_wins, best_cell

    def _losses(self, possible: int, moves: list[_Move]) -> int:
        count = possible.bit_count()
        if count <= 1:
            return 0
        if possible not in self._known_wins:
            self._known_wins[possible] = self.best(possible, moves)[0]
        return count - self._known_wins[possible]

    @staticmethod
    def _informative_moves(possible: int, moves: list[_Move]) -> list[_Move]:
        """Return the moves that could show more than one number, safest first. The others can always wait."""
        informative = []
        for move in moves:
            safe = move.safe_in & possible
            for outcome in move.outcomes:
                if shown := outcome & safe:
                    if shown != safe:
                        informative.append(move)
                    break
        informative.sort(key=lambda move: -(move.safe_in & possible).bit_count())
        return informative
