"""What the next match is played on: the settings, changes to them, and dealing a board."""

from random import Random
from typing import Any

from attrs import asdict, evolve, frozen

from minepot.engine.board import MINE, Board
from minepot.protocol.codes import Refusal
from minepot.protocol.events import Rows
from minepot.protocol.requests import Configure
from minepot.protocol.settings import MIN_PLAYERS, RANGES, SIZES, Settings, default_mines

OPENING = "o"
_BOARD_FIELDS = {"rows", "cols", "mines"}
_HIDE_NUMBERS = str.maketrans("012345678", "." * 9)


@frozen
class Setup:
    settings: Settings
    layout: Rows | None = None  # a secret: clients learn only that the board is `fixed`

    def configured(self, request: Configure, *, allow_layout: bool) -> "Setup":
        """This set-up with the request's changes. Raises `bad_settings`."""
        changes = {name: value for name, value in asdict(request).items() if value is not None}
        for name in ("id", "size", "layout"):
            changes.pop(name, None)
        names_board = request.size is not None or bool(_BOARD_FIELDS & changes.keys())
        layout = None if names_board else self.layout
        if request.layout is not None:
            if not allow_layout:
                raise _bad("This server does not allow fixed boards. Start it with --allow-fixed-boards.")
            if names_board:
                raise _bad("A layout sets the board by itself: leave out size, rows, cols and mines.")
            layout = request.layout
            changes |= _measure(layout)
        base = evolve(self.settings, **_size_fields(request.size))
        settings = evolve(base, fixed=layout is not None, **changes)
        if "mines" not in changes and (settings.rows, settings.cols) != (base.rows, base.cols):
            settings = evolve(settings, mines=default_mines(settings.rows, settings.cols))
        _check(settings)
        return Setup(settings, layout)

    def deal(self, rng: Random) -> tuple[Board, int]:
        """Return a new board, and the cell that the match opens with."""
        rows, cols = self.settings.rows, self.settings.cols
        if self.layout:
            return board_from_layout(self.layout)
        board = Board(rows, cols, rng.sample(range(rows * cols), self.settings.mines))
        zeros = [cell for cell, char in enumerate(board.solution) if char == "0"]
        return board, rng.choice(zeros or [cell for cell, char in enumerate(board.solution) if char != MINE])


def board_from_layout(layout: Rows) -> tuple[Board, int]:
    cells = "".join(layout)
    mines = [cell for cell, char in enumerate(cells) if char == MINE]
    return Board(len(layout), len(layout[0]), mines), cells.index(OPENING)


def layout_of(board: Board, opening: int) -> Rows:
    cells = board.solution.translate(_HIDE_NUMBERS)
    cells = cells[:opening] + OPENING + cells[opening + 1 :]
    return tuple([cells[start : start + board.cols] for start in range(0, len(cells), board.cols)])


def _size_fields(size: str | None) -> dict[str, Any]:
    if size is not None and size not in SIZES:
        raise _bad(f"size must be one of: {', '.join(SIZES)}.")
    return SIZES[size] if size else {}


def _measure(layout: Rows) -> dict[str, int]:
    cells = "".join(layout)
    if len({len(row) for row in layout}) != 1:
        raise _bad("A layout's rows must all have the same length.")
    if cells.count(OPENING) != 1 or set(cells) - {".", MINE, OPENING}:
        raise _bad("A layout holds only . for safe, * for a mine, and exactly one o, the opening cell.")
    return {"rows": len(layout), "cols": len(layout[0]), "mines": cells.count(MINE)}


def _check(settings: Settings) -> None:
    for name, (lowest, highest) in (RANGES | {"mines": (1, settings.rows * settings.cols - 1)}).items():
        if not lowest <= getattr(settings, name) <= highest:
            raise _bad(f"{name} must be {lowest:,} to {highest:,}.")
    if settings.auto_start != 0 and settings.auto_start < MIN_PLAYERS:
        raise _bad(f"auto_start must be 0 for off, or at least {MIN_PLAYERS} players.")


def _bad(message: str) -> Refusal:
    return Refusal("bad_settings", message)
