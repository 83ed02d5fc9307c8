"""These dialogs ask for a board of one's own size, to play alone or in a room."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import asdict

from minepot.engine import Level
from minepot.engine.cells import MAX_SIDE, MIN_SIDE
from minepot.protocol import Settings
from minepot.protocol.requests import Configure
from minepot.protocol.settings import RANGES, default_mines

from ...language import _
from ...room.next_match import same_share_of_mines
from ..shell import Shell
from ..widgets.form import Form
from .dialogs import Dialog

_BOARD = ("cols", "rows", "mines")
_TIMES = ("match_ms", "round_ms", "hold_ms")  # typed in seconds

_Listener = Callable[["_Numbers"], None]


def ask_for_level(shell: Shell, then: Callable[[Level], object] = lambda level: None) -> None:
    """The level is remembered. `then` hears it once the dialog has closed."""

    def apply(dialog: _Numbers) -> None:
        level = dialog.level()
        shell.preferences.change(level=level)
        shell.close_dialog()
        then(level)

    typed = {key: str(getattr(shell.preferences.current.level, key)) for key in _BOARD}
    shell.open_dialog(_Numbers, typed, apply, lambda dialog: None)


def ask_for_settings(shell: Shell, settings: Settings, send: Callable[[Configure], None]) -> None:
    typed = {key: str(getattr(settings, key)) for key in _BOARD}
    typed |= {key: f"{getattr(settings, key) / 1000:g}" for key in _TIMES}
    suggested = typed["mines"]

    def keep_share_of_mines(dialog: _Numbers) -> None:
        """The mines follow the size, until the user types a number of their own."""
        nonlocal suggested
        with suppress(ValueError):
            rows, cols = int(typed["rows"]), int(typed["cols"])
            mines = str(same_share_of_mines(settings, rows, cols))
            if typed["mines"] == suggested != mines:
                suggested = mines
                dialog.form.boxes["mines"].set(mines)

    def apply(dialog: _Numbers) -> None:
        board = asdict(dialog.level(usual_mines=not typed["mines"].strip()))
        times: dict[str, Any] = {key: dialog.milliseconds(key) for key in _TIMES}
        send(Configure(**board, **times))
        shell.close_dialog()

    shell.open_dialog(_Numbers, typed, apply, keep_share_of_mines)


class _Numbers(Dialog):
    """There is a box for each key of `typed`. `apply` reads them, which may raise, and closes the dialog."""

    def __init__(self, shell: Shell, typed: dict[str, str], apply: _Listener, on_refresh: _Listener) -> None:
        super().__init__(shell, _("Custom board"), (_("Apply"), self._submit))
        self.form = Form(typed, self._submit)
        self._typed, self._apply, self._on_refresh = typed, apply, on_refresh
        board = _("Columns"), _("Rows"), _("Mines")
        times = _("Match (seconds)"), _("Round (seconds)"), _("Hold (seconds)")
        self._captions: dict[str, str] = dict(zip(_BOARD + _TIMES, board + times, strict=True))
        self.body.columnconfigure((0, 1, 2), weight=1, uniform="field")
        for index, key in enumerate(typed):
            row, column = divmod(index, 3)
            field = self.form.field(self.body, key, self._captions[key])
            field.grid(row=row, column=column, sticky="ew", padx=self.px(3), pady=self.px(4))
        self.first_focus = self.form.boxes["cols"]

    def refresh(self, now_s: float) -> None:
        self._on_refresh(self)

    def level(self, *, usual_mines: bool = False) -> Level:
        cols, rows = (int(self._number(side, MIN_SIDE, MAX_SIDE)) for side in ("cols", "rows"))
        mines = default_mines(rows, cols) if usual_mines else int(self._number("mines", 1, rows * cols - 1))
        return Level(rows, cols, mines)

    def milliseconds(self, key: str) -> int:
        lowest, highest = RANGES[key]
        return round(self._number(key, lowest / 1000, highest / 1000) * 1000)

    def _number(self, key: str, lowest: float, highest: float) -> float:
        with suppress(ValueError):
            value = float(self._typed[key].replace(",", ".")) if key in _TIMES else int(self._typed[key])
            if lowest <= value <= highest:
                return value
        self.form.boxes[key].focus_set()
        remedy = _("{field}: type a number from {lowest:g} to {highest:g}.")
        raise ValueError(remedy.format(field=self._captions[key], lowest=lowest, highest=highest))

    def _submit(self) -> None:
        self.shell.hush()
        try:
            self._apply(self)
        except ValueError as mistake:
            self.shell.say(str(mistake), "bad", seconds=8)
