"""Each of the four solvers looks at a position, and returns a bitboard of the cells to reveal next."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from ..bitboards import members
from ..budget import Budget
from ..errors import OverBudgetError
from ..position import Position
from .analysis import Analysis
from .endgame import endgame_move
from .lookahead import promising_guess
from .toss_ups import unavoidable_guess

Solver = Callable[[Position, Random, Budget], int]

ENDGAME_LAYOUTS = 1_000
ENDGAME_CELLS = 100  # bounds the depth of the search
ENDGAME_STEPS = 1_500_000


def single(position: Position, rng: Random, budget: Budget) -> int:
    """Use one number at a time, and then guess at random."""
    position.apply_singles()
    return position.safe or 1 << rng.choice(members(position.unknown))


def subset(position: Position, rng: Random, budget: Budget) -> int:
    """Use pairs of numbers too, and then guess at random."""
    position.apply_pairs(budget)
    return single(position, rng, budget)


def safest(position: Position, rng: Random, budget: Budget) -> int:
    """Guess the cell with the lowest exact odds; of equals, the first in reading order."""
    return _deduce_or_guess(position, budget, Analysis.safest_cell)


def best(position: Position, rng: Random, budget: Budget) -> int:
    """Make the guess most likely to win the game, rather than just to survive."""
    return _deduce_or_guess(position, budget, best_guess)


SOLVERS: dict[str, Solver] = {"single": single, "subset": subset, "safest": safest, "best": best}


def best_guess(analysis: Analysis) -> int:
    position, layouts = analysis.position, analysis.layouts
    if (cell := unavoidable_guess(position)) is not None:
        return cell
    if layouts.count <= ENDGAME_LAYOUTS and position.unknown.bit_count() <= ENDGAME_CELLS:
        with suppress(OverBudgetError):
            return endgame_move(position, layouts.listed(), analysis.budget.portion(ENDGAME_STEPS))[0]
    with suppress(OverBudgetError):
        return promising_guess(analysis)
    return analysis.safest_cell()


def _deduce_or_guess(position: Position, budget: Budget, guess: Callable[[Analysis], int]) -> int:
    """Look for a safe cell in the cheapest way first."""
    position.apply_singles()
    if not position.safe:
        position.apply_pairs(budget)
    if position.safe:
        return position.safe
    analysis = Analysis(position, budget)
    return position.safe or 1 << guess(analysis)
