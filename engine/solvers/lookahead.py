"""Chooses among the nearly safest cells by looking one move ahead."""

from ..bitboards import members
from ..errors import ImpossiblePositionError
from ..odds.layouts import Layouts
from ..position import Position
from .analysis import Analysis

NEARLY_SAFEST = 0.9  # of the safest cell's chance to survive
PROGRESS_BONUS = 0.05  # for a number that proves another cell safe
RUNNER_UP_SHARE = 0.2  # a position with a second good guess is worth more than one without
CELLS_PER_GROUP = 8


def promising_guess(analysis: Analysis) -> int:
    """The cell with the best chance to survive both this move and the next."""
    position, layouts = analysis.position, analysis.layouts
    candidates = _candidates(analysis)
    best_score, best_cell = 0.0, candidates[0][1]
    for safety, cell in candidates:
        score = safety * (1 + PROGRESS_BONUS)  # at most; each number that the cell may show takes some off
        numbers_possible = 0
        for number in _numbers(position, cell):
            if score <= best_score:
                break
            after = position.copy()
            try:
                after.learn(cell, number)
                outcome = Layouts(after, analysis.budget, analysis.cache)
            except ImpossiblePositionError:
                continue
            numbers_possible += 1
            score -= float(outcome.count / layouts.count) * (1 + PROGRESS_BONUS - _worth(after, outcome))
        if score > best_score and numbers_possible > 1:  # a number known in advance teaches nothing
            best_score, best_cell = score, cell
    return best_cell


def _candidates(analysis: Analysis) -> list[tuple[float, int]]:
    """The cells worth a look and their chances to survive, safest first."""
    position, layouts, odds = analysis.position, analysis.layouts, analysis.odds
    least_safety = NEARLY_SAFEST * (1 - min(chance for _, chance in odds))

    def openness(cell: int) -> tuple[int, int]:
        around = position.around[cell]
        return (around & layouts.untouched).bit_count(), (around & position.unknown).bit_count()

    found = []
    for cells, chance in sorted(odds, key=lambda group: group[1]):
        if 1 - chance >= least_safety:
            # A number says the most where it has the fewest fresh neighbours: in corners and near clues.
            found += [(1 - chance, cell) for cell in sorted(members(cells), key=openness)[:CELLS_PER_GROUP]]
    return found


def _numbers(position: Position, cell: int) -> range:
    fewest = (position.around[cell] & position.mines).bit_count()
    return range(fewest, fewest + (position.around[cell] & position.unknown).bit_count() + 1)


def _worth(position: Position, layouts: Layouts) -> float:
    """Roughly the chance to survive the next move."""
    if position.safe or layouts.count == 1:
        return 1 + PROGRESS_BONUS
    chances = sorted(chance for _, chance in layouts.odds())
    if chances[0] == 0:
        return 1 + PROGRESS_BONUS
    runner_up = chances[min(1, len(chances) - 1)]
    return 1 - (1 - RUNNER_UP_SHARE) * chances[0] - RUNNER_UP_SHARE * runner_up
