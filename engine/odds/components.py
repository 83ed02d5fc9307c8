"""Splits the clues into components that share no cell, and their cells into interchangeable groups."""

from collections.abc import Iterable, Sequence

from minepot.engine.position import Clue, Position

Group = tuple[int, tuple[int, ...]]
"""A bitboard of cells that touch exactly the same clues, and the indexes of those clues."""


def split_components(position: Position) -> list[list[int]]:
    """The cells of the numbers in each component."""
    ...
