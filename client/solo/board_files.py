"""This module loads Minesweeper Arbiter's `.mbf` boards, and says what a file is if it is something else."""

from pathlib import Path

from minepot.engine import BadBoardError
from minepot.engine.formats import MAX_MBF_BYTES, is_replay, read_mbf

from .explanations import Translate

SUFFIX = ".mbf"


def load_board(path: Path, _: Translate = str) -> list[str]:
    """Return the board's layout, or raise `OSError` or `BadBoardError`."""
    with path.open("rb") as file:
        content = file.read(MAX_MBF_BYTES + 1)
    try:
        return read_mbf(content)
    except BadBoardError:
        if is_replay(path.name, content):
            cause = _("the file is a replay, and Minepot reads only .mbf boards; save its board as one")
        elif content and path.suffix.lower() != SUFFIX:
            cause = _("the file is not an .mbf board, which is the only kind that Minepot plays")
        else:
            raise
        raise BadBoardError(cause) from None
