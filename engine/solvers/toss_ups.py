"""This module finds *toss-ups*: 50/50 guesses that no later reveal can resolve.

A toss-up is two sets of cells, called `heads` and `tails`, of which one holds mines and the other does not.
A *witness* is a cell whose number would differ between the two cases. If every witness is a mine, no number
will ever tell the cases apart. The guess must then be made some time, so making it now risks nothing extra,
and the number that it shows may spare another guess.

`unavoidable_guess` finds the toss-ups that exist already. `coming_toss_ups` finds those that exist only in
some layouts, and says in what fraction of them, so that the look ahead can favour their cells.
"""

from collections import defaultdict
from collections.abc import Iterator

from ..bitboards import members
from ..errors import ImpossiblePositionError
from ..odds.layouts import Layouts
from ..position import Position
from .analysis import Analysis


def unavoidable_guess(position: Position) -> int | None:
    """Return a cell of a 50/50 that nothing could ever resolve, if there is one."""
    one_mine = [cells for cells, need in position.clues.values() if need == 1]
    for cells in one_mine:
        # Two cells that look the same from everywhere else hold at most one mine here. If they hold
        # none the guess is free, and if they hold one it can never be found.
        candidates = members(cells)
        for index, first in enumerate(candidates):
            for second in candidates[:index]:
                if _look_the_same(position, 1 << first, 1 << second):
                    return first
    pairs = [cells for cells in one_mine if cells.bit_count() == 2]
    for pair in pairs:
        heads, tails = _chain(pair, pairs)
        if heads.bit_count() == tails.bit_count() and _look_the_same(position, heads, tails):
            return heads.bit_length() - 1
    return None


def coming_toss_ups(analysis: Analysis) -> dict[int, float]:
    """For each cell that takes part in one, find the fraction of layouts where it is a mine in a 50/50.

    A pair or a square of cells is a 50/50 once every cell that could tell its halves apart is a mine.
    Those that lack at most one such mine are counted, and the cell that may hold it takes part too.
    """
    position, layouts = analysis.position, analysis.layouts
    chances: dict[int, float] = defaultdict(float)
    for heads, tails, witnesses in _pairs_and_squares(position):
        analysis.budget.spend(5)
        lacking = witnesses & ~position.mines
        involved = heads | tails | lacking
        if lacking.bit_count() > 1 or lacking & ~position.unknown or not involved & ~layouts.untouched:
            continue
        supposed = position.copy()
        try:
            supposed.settle(safe=tails, mines=heads | lacking)
            count = Layouts(supposed, analysis.budget, analysis.cache).count
        except ImpossiblePositionError:
            continue
        for cell in members(involved):
            chances[cell] += float(count / layouts.count)
    return dict(chances)


def _pairs_and_squares(position: Position) -> Iterator[tuple[int, int, int]]:
    """Yield the heads, the tails and the witnesses of each pair or square of unknown cells."""
    unknown, around, cols = position.unknown, position.around, position.cols
    for cell in members(unknown):
        right, below, across = cell + 1, cell + cols, cell + cols + 1
        partners = [other for other in (right, below) if (around[cell] & unknown) >> other & 1]
        for other in partners:
            yield 1 << cell, 1 << other, (around[cell] ^ around[other]) & ~(1 << cell | 1 << other)
        if len(partners) == 2 and (around[cell] & unknown) >> across & 1:
            heads, tails = 1 << cell | 1 << across, 1 << right | 1 << below
            witnesses = around[cell] ^ around[right] ^ around[below] ^ around[across]
            yield heads, tails, witnesses & ~(heads | tails)


def _chain(start: int, pairs: list[int]) -> tuple[int, int]:
    """Follow overlapping pairs that hold one mine each. Either all heads are mines, or all tails."""
    heads = start & -start
    tails = start ^ heads
    while links := [pair for pair in pairs if (pair & (heads | tails)).bit_count() == 1]:
        if links[0] & heads:
            tails |= links[0] & ~heads
        else:
            heads |= links[0] & ~tails
    return heads, tails


def _look_the_same(position: Position, heads: int, tails: int) -> bool:
    """Check that every other cell, revealed now or later, shows the same number for heads and tails."""
    neighbours = position.touching(heads | tails) & ~(heads | tails | position.mines)
    return all(
        (position.around[cell] & heads).bit_count() == (position.around[cell] & tails).bit_count()
        for cell in members(neighbours)
    )
