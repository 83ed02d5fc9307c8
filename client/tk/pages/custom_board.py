"""These dialogs ask for a board of one's own size, to play alone or in a room."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from minepot.engine import Level
from minepot.engine.cells import MAX_SIDE, MIN_SIDE
from minepot.protocol import Settings
from minepot.protocol.requests import Configure
from minepot.protocol.settings import RANGES, default_mines

from ...language import _
from ...room.next_match import same_share_of_mines
from ..shell import Shell
from .dialogs import NumbersDialog

_TIMES = ("match_ms", "round_ms", "hold_ms")  # typed in seconds


def ask_for_level(shell: Shell, then: Callable[[Level], object] = lambda level: None) -> None:
    """The level is remembered. `then` hears it once the dialog has closed."""
    typed = _as_typed(shell.preferences.current.level)

    def apply(dialog: NumbersDialog) -> None:
        shell.preferences.change(level=_read_level(dialog))
        shell.close_dialog()
        then(shell.preferences.current.level)

    shell.open_dialog(lambda shell: NumbersDialog(shell, _board_captions(), typed, apply))


def ask_for_settings(shell: Shell, settings: Settings, send: Callable[[Configure], None]) -> None:
    typed = _as_typed(settings) | {key: f"{getattr(settings, key) / 1000:g}" for key in _TIMES}
    suggested = typed["mines"]

    def keep_share_of_mines(dialog: NumbersDialog) -> None:
        """The mines follow the size, until the user types a number of their own."""
        nonlocal suggested
        with suppress(ValueError):
            rows, cols = int(typed["rows"]), int(typed["cols"])
            mines = str(same_share_of_mines(settings, rows, cols))
            if typed["mines"] == suggested != mines:
                suggested = mines
                dialog.form.boxes["mines"].set(mines)

    def apply(dialog: NumbersDialog) -> None:
        level = _read_level(dialog, default_mines if not typed["mines"].strip() else None)
        match_ms, round_ms, hold_ms = map(partial(_read_ms, dialog), _TIMES)
        board = {"rows": level.rows, "cols": level.cols, "mines": level.mines}
        send(Configure(**board, match_ms=match_ms, round_ms=round_ms, hold_ms=hold_ms))  # type: ignore[arg-type]
        shell.close_dialog()

    def make(shell: Shell) -> NumbersDialog:
        times = {
            "match_ms": _("Match (seconds)"),
            "round_ms": _("Round (seconds)"),
            "hold_ms": _("Hold (seconds)"),
        }
        return NumbersDialog(shell, _board_captions() | times, typed, apply, keep_share_of_mines)

    shell.open_dialog(make)


def _board_captions() -> dict[str, str]:
    return {"cols": _("Columns"), "rows": _("Rows"), "mines": _("Mines")}


def _as_typed(board: Level | Settings) -> dict[str, str]:
    return {"cols": str(board.cols), "rows": str(board.rows), "mines": str(board.mines)}


def _read_level(dialog: NumbersDialog, usual_mines: Callable[[int, int], int] | None = None) -> Level:
    cols, rows = (int(dialog.number(side, MIN_SIDE, MAX_SIDE)) for side in ("cols", "rows"))
    mines = usual_mines(rows, cols) if usual_mines else int(dialog.number("mines", 1, rows * cols - 1))
    return Level(rows, cols, mines)


def _read_ms(dialog: NumbersDialog, key: str) -> int:
    lowest, highest = RANGES[key]
    return round(dialog.number(key, lowest / 1000, highest / 1000, whole=False) * 1000)
