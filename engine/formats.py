"""This module reads and writes the files of positions and boards. A bad one raises `BadBoardError`."""

import re
import struct
import unicodedata
from collections.abc import Sequence

from .board import HIDDEN, MINE, Board
from .cells import MAX_SIDE, cell_name
from .errors import BadBoardError, BadLevelError
from .layout import board_of, layout_of
from .levels import Level
from .position import FLAG

_MBF_HEADER = struct.Struct(">BBH")  # width, height, mines
MAX_MBF_BYTES = _MBF_HEADER.size + 2 * MAX_SIDE**2

_REPLAY_SUFFIXES = (".avf", ".evf", ".mvf", ".rmv")
_REPLAY_STARTS = (b"*rmv", b"\x11M")  # only .rmv and .mvf have a signature

_TYPED = str.maketrans("?#f", HIDDEN + HIDDEN + FLAG)
_MINE_HEADER = re.compile("[x×]".join(["([0-9]{1,9})"] * 3), re.IGNORECASE)
_MINE_SYMBOLS = str.maketrans("HhMm?f", HIDDEN * 5 + FLAG)
_MINE_STRAY = re.compile("[^0-8HhMm?Ff]")


def is_replay(name: str, content: bytes) -> bool:
    """Ask this only about a file that could not be read, since a board may begin as a replay does."""
    return name.lower().endswith(_REPLAY_SUFFIXES) or content.startswith(_REPLAY_STARTS)


def read_position(text: str) -> tuple[list[str], int | None]:
    """Return the rows of a typed position or a JSMinesweeper `.mine` file, and any mine total in it."""
    lines = ["".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines()]
    lines = [line for line in lines if line]
    if lines and (header := _MINE_HEADER.fullmatch(lines[0])):
        width, height, mines = map(int, header.groups())
        return _mine_rows(lines[1:], width, height), mines
    return [line.translate(_TYPED) for line in lines], None


def _mine_rows(lines: list[str], width: int, height: int) -> list[str]:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise BadBoardError(f"the first line gives a board of {width}x{height}; a side is 1 to {MAX_SIDE}")
    rows = lines[:height]
    for row, text in enumerate(rows):
        if stray := _MINE_STRAY.search(text):
            raise BadBoardError(
                f"row {row + 1}, column {stray.start() + 1} holds {stray[0]!r}; "
                "after a line WIDTHxHEIGHTxMINES, write H for hidden, 0 to 8 or F for a flag"
            )
        if len(text) != width:
            raise BadBoardError(f"row {row + 1} has {len(text)} cells, but the first line says {width}")
    surplus = [line for line in lines[height:] if not _MINE_STRAY.search(line)]  # other lines are a footer
    if len(rows) + len(surplus) != height:
        raise BadBoardError(f"the first line says {height} rows, but the file has {len(rows) + len(surplus)}")
    return [row.translate(_MINE_SYMBOLS) for row in rows]


def read_mbf(content: bytes) -> list[str]:
    """Return the layout of a Minesweeper Arbiter board."""
    if len(content) > MAX_MBF_BYTES:
        raise BadBoardError(f"the file is too large: an .mbf board has at most {MAX_MBF_BYTES:,} bytes")
    if len(content) < _MBF_HEADER.size:
        raise BadBoardError(f"the file is too short: an .mbf board's header is {_MBF_HEADER.size} bytes")
    cols, rows, count = _MBF_HEADER.unpack_from(content)
    try:
        Level(rows, cols, count)
    except BadLevelError as mistake:
        raise BadBoardError(f"the file is not an .mbf board that can be played: {mistake}") from None
    expected = _MBF_HEADER.size + 2 * count
    if len(content) != expected:
        fault = "short" if len(content) < expected else "long"
        raise BadBoardError(
            f"the file is too {fault}: an .mbf board with {count} mines has {expected} bytes, "
            f"and this has {len(content)}"
        )
    mines = set()
    for col, row in struct.iter_unpack("BB", content[_MBF_HEADER.size :]):
        if col >= cols or row >= rows:
            raise BadBoardError(f"the mine at {cell_name(row, col)} is off the {cols}x{rows} board")
        if row * cols + col in mines:
            raise BadBoardError(f"the mine at {cell_name(row, col)} is listed twice")
        mines.add(row * cols + col)
    return layout_of(Board(rows, cols, mines))


def write_mbf(layout: Sequence[str]) -> bytes:
    board = board_of(layout)
    places = [
        bytes((col, row))
        for col in range(board.cols)
        for row in range(board.rows)
        if layout[row][col] == MINE
    ]
    return _MBF_HEADER.pack(board.cols, board.rows, board.mines) + b"".join(places)
