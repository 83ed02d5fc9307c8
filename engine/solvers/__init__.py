"""Solvers play solo games from the visible board alone, and the best of them gives the hints.

A solver is a function from a `Position` to the cells to reveal next (see `moves`). All four reveal what
they can prove safe, and differ in how much they prove and in how they guess. The safest guess is not always
the best one, because a guess is also worth what its number tells. `best` tries three methods in turn:

1. `toss_ups` takes a 50/50 at once if no later move could resolve it.
2. `endgame` searches for perfect play, if few layouts of the mines remain.
3. `lookahead` otherwise scores the nearly safest cells by how safe the next move would be.

`solver_wins` limits each move in counted steps, so that a seed gives the same game on every machine.
`hint` limits it by the clock, because a player is waiting, and adds a reason from `proofs`.
"""

from collections.abc import Callable, Sequence
from random import Random

from attrs import field, frozen

from ..bitboards import mask_of, members
from ..board import HIDDEN, Board
from ..budget import Budget
from ..errors import OverBudgetError
from ..levels import Level, random_mines
from ..odds import DEFAULT_BUDGET_S
from ..position import FLAG, Position, check_shape
from ..proofs import Proof, simplest_proof
from .analysis import Analysis
from .moves import SOLVERS, best_guess, single

SOLVER_NAMES = tuple(SOLVERS)

_STEPS_PER_MOVE = 10_000_000


@frozen
class Hint:
    """A hint names a cell to reveal, and its odds of being a mine. A flag on it has to come off first."""

    row: int
    col: int
    odds: float
    proof: Proof | None = field(default=None, eq=False, repr=False)  # where a sentence can say why it is safe

    @property
    def certain(self) -> bool:
        return self.odds == 0


def hint(rows: Sequence[str], mines: int, budget_s: float | None = DEFAULT_BUDGET_S) -> Hint:
    """Suggest the next move. Flags may be wrong, so they prove nothing. It raises as `mine_odds` does."""
    budget = Budget(budget_s)
    check_shape(rows)
    position = Position.from_rows([row.replace(FLAG, HIDDEN) for row in rows], mines)
    if position.unknown.bit_count() == position.rows * position.cols > mines >= 0:
        return Hint(*divmod(opening_cell(position.rows, position.cols), position.cols), odds=0.0)
    shown = position.copy()
    choices, chance = _best_with_odds(position, budget)
    flags = mask_of(cell for cell, symbol in enumerate("".join(rows)) if symbol == FLAG)
    choices = choices & ~flags or choices
    if chance == 0 and (proved := simplest_proof(shown, position.mines, flags, choices)):
        cell, proof = proved
        return Hint(*divmod(cell, position.cols), odds=0.0, proof=proof)
    return Hint(*divmod(members(choices)[-1], position.cols), odds=chance)


def _best_with_odds(position: Position, budget: Budget) -> tuple[int, float]:
    try:
        analysis = Analysis(position, budget)
    except OverBudgetError:
        if position.safe:  # simple logic has found a move all the same
            return position.safe, 0.0
        raise
    if position.safe:
        return position.safe, 0.0
    if not position.unknown:
        raise ValueError("every safe cell is revealed, so no move is left")
    cell = best_guess(analysis)
    return 1 << cell, next(chance for cells, chance in analysis.odds if cells >> cell & 1)


def opening_cell(rows: int, cols: int) -> int:
    """Start a little in from a corner, so that the opening is wide and clears a place where 50/50s gather."""
    inset = 3 if min(rows, cols) >= 16 else 2
    return min(inset, (rows - 1) // 2) * cols + min(inset, (cols - 1) // 2)


def solver_wins(
    solver: str,
    level: Level,
    seed: int | str,
    *,
    classic: bool = False,
    on_over_budget: Callable[[], object] = lambda: None,
) -> bool:
    """Play one game. The board does not depend on the solver, so solvers can be compared.

    The first cell is a zero. In a `classic` game it is only safe, and a corner is the likeliest zero.
    Where the solver runs over its budget, `single` makes that move instead.
    """
    board_rng = Random(f"board {seed}")
    if classic:
        first = 0
        mines = board_rng.sample(range(1, level.cells), level.mines)
    else:
        first = opening_cell(level.rows, level.cols)
        mines = random_mines(level, first, board_rng)
    board = Board(level.rows, level.cols, mines)
    rng = Random(f"solver {seed}")
    position = Position(level.rows, level.cols, level.mines)
    choices = 1 << first
    while True:
        for cell in board.reveal(members(choices)):
            if board.is_mine(cell):
                return False
            position.learn(cell, int(board.solution[cell]))
        if board.hidden_count == level.mines:
            return True
        try:
            choices = SOLVERS[solver](position, rng, Budget(steps=_STEPS_PER_MOVE))
        except OverBudgetError:
            on_over_budget()
            choices = single(position, rng, Budget())
