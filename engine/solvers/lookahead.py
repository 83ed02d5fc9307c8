"""This module chooses among the nearly safest cells, by looking one move ahead.

For each number that a candidate could show, the position is analysed as if it had shown it. The candidate's
score is the sum, over those numbers, of the number's chance times the *worth* of the position after it.

- A position that forces another guess is worth about the chance to survive that guess.
- A position with one safe cell is worth 0.97, with two 1, and with many 1.03, because after a lone safe cell
  the next guess is often close behind.
- A *dead* cell, whose number is known in advance, tells nothing. It counts as no move, now or next.
- A cell that takes part in a coming 50/50 gets a bonus, its *favour*, as that risk has to be run anyway.

A score starts at its highest possible value and only falls, so a candidate is dropped as soon as it is
behind. The constants were tuned on simulated Hard games.
"""

from ..bitboards import members
from ..errors import ImpossiblePositionError
from .analysis import Analysis
from .toss_ups import coming_toss_ups

NEARLY_SAFEST = 0.9  # of the safest cell's chance to survive
CELLS_PER_GROUP = 4
TOSS_UP_WEIGHT = 0.9
FULL_WORTH = 1.03  # of a position with many safe cells that will each show something new
FEW_SAFE_PENALTY = 0.06  # shared among such cells: with only one, the next guess is often close behind
RUNNER_UP_WEIGHT = 0.2  # a position with a second good guess is worth more than one without


def promising_guess(analysis: Analysis) -> int:
    """Return the cell with the best chance to survive both this move and the next."""
    position, layouts = analysis.position, analysis.layouts
    candidates = _candidates(analysis)
    best_score, best_cell = 0.0, candidates[0][2]
    for safety, favour, cell in candidates:
        score = favour * safety * FULL_WORTH  # at most; each number that the cell may show takes some off
        numbers_possible = 0
        for number in _numbers(analysis, cell):
            if score <= best_score:
                break
            after = position.copy()
            try:
                after.learn(cell, number)
                outcome = Analysis(after, analysis.budget, analysis.cache)
            except ImpossiblePositionError:
                continue
            numbers_possible += 1
            chance = float(outcome.layouts.count / layouts.count)
            score -= favour * chance * (FULL_WORTH - _worth(outcome))
        if score > best_score and numbers_possible > 1:  # a number known in advance teaches nothing
            best_score, best_cell = score, cell
    return best_cell


def _candidates(analysis: Analysis) -> list[tuple[float, float, int]]:
    """List the cells worth a look, the most promising first, as (chance to survive, favour, cell)."""
    position, untouched = analysis.position, analysis.layouts.untouched
    toss_ups = coming_toss_ups(analysis)
    least_safety = NEARLY_SAFEST * (1 - _lowest_odds(analysis)[0])

    def openness(cell: int) -> tuple[bool, int, int]:
        """A number says the most where it has the fewest fresh neighbours: in corners and near clues."""
        around = position.around[cell]
        return cell not in toss_ups, (around & untouched).bit_count(), (around & position.unknown).bit_count()

    found = []
    for cells, chance in analysis.odds:
        for cell in sorted(members(cells), key=openness)[:CELLS_PER_GROUP]:
            favour = 1 + TOSS_UP_WEIGHT * min(toss_ups.get(cell, 0), chance, 1 - chance)
            if favour * (1 - chance) >= least_safety:
                found.append((1 - chance, favour, cell))
    return sorted(found, key=lambda candidate: -candidate[0] * candidate[1])


def _numbers(analysis: Analysis, cell: int) -> list[int]:
    """List what the cell might show. The likeliest come first, as they rule a poor cell out soonest."""
    position = analysis.position
    around = position.around[cell]
    fewest = (around & position.mines).bit_count()
    expected = fewest + sum((around & cells).bit_count() * chance for cells, chance in analysis.odds)
    numbers = range(fewest, fewest + (around & position.unknown).bit_count() + 1)
    return sorted(numbers, key=lambda number: abs(number - expected))


def _worth(outcome: Analysis) -> float:
    if not outcome.odds:
        return FULL_WORTH
    if informative := [cell for cell in members(outcome.position.safe) if not outcome.is_dead(cell)]:
        return FULL_WORTH - FEW_SAFE_PENALTY / len(informative)
    lowest, runner_up = _lowest_odds(outcome)
    return 1 - (1 - RUNNER_UP_WEIGHT) * lowest - RUNNER_UP_WEIGHT * runner_up


def _lowest_odds(analysis: Analysis) -> tuple[float, float]:
    """Return the odds of the two safest groups that are not dead. With fewer, the safest stands in."""
    groups = sorted(analysis.odds, key=lambda group: group[1])
    found = []
    for cells, chance in groups:
        if cells & analysis.layouts.untouched or not all(map(analysis.is_dead, members(cells))):
            found.append(chance)
            if len(found) == 2:
                break
    found = found or [groups[0][1]]
    return found[0], found[-1]
