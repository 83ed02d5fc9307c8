"""Minesweeper Arbiter's `.mbf` boards on disk."""

from pathlib import Path

from minepot.engine.formats import MAX_MBF_BYTES, read_mbf

SUFFIX = ".mbf"


def load_board(path: Path) -> list[str]:
    """The board's layout. Raises `OSError` or `BadBoardError`."""
    with path.open("rb") as file:
        return read_mbf(file.read(MAX_MBF_BYTES + 1))
