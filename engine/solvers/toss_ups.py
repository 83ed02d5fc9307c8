"""Guesses that no later reveal can spare. Taking one at once risks nothing extra, and shows a number."""

from ..bitboards import members
from ..position import Position


def unavoidable_guess(position: Position) -> int | None:
    """A cell of a 50/50 that nothing could ever resolve, if there is one."""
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
    """Whether every other cell, revealed now or later, shows the same number for either set of mines."""
    onlookers = position.touching(heads | tails) & ~(heads | tails | position.mines)
    return all(
        (position.around[cell] & heads).bit_count() == (position.around[cell] & tails).bit_count()
        for cell in members(onlookers)
    )
