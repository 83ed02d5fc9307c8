"""A bitboard is a set of cells as an integer, with bit `cell` set for each member."""

from collections.abc import Iterable
from functools import lru_cache


def members(mask: int) -> list[int]:
    """List the set bits of `mask`, highest first."""
    found = []
    while mask:
        top = mask.bit_length() - 1
        found.append(top)
        mask ^= 1 << top
    return found


def mask_of(cells: Iterable[int]) -> int:
    mask = 0
    for cell in cells:
        mask |= 1 << cell
    return mask


@lru_cache(maxsize=8)
def neighbour_masks(rows: int, cols: int) -> tuple[int, ...]:
    """Return, for each cell, the cells that touch it."""
    board = (1 << rows * cols) - 1
    strips = [(0b111 << col >> 1) & ((1 << cols) - 1) for col in range(cols)]
    rings = [strip | (strip ^ 1 << col) << cols | strip << 2 * cols for col, strip in enumerate(strips)]
    return tuple([(ring << row * cols >> cols) & board for row in range(rows) for ring in rings])
