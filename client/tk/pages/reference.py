"""The How to play dialog gives the rules and the keys."""

from tkinter import ttk

from minepot.engine.scoring import SMALLEST_POT, loss

from ...language import _
from ..shell import Shell
from ..widgets.controls import label, paragraph
from .dialogs import Dialog


def rules_of_a_match(pot: int = SMALLEST_POT) -> str:
    calling = _("Each round, everyone secretly calls one hidden cell: mine or not.")
    scoring = _(
        "A right call wins the pot, {pot} points, shared among all who made it. "
        "A wrong call costs a third of that: {loss} if you are alone. No pick scores 0."
    ).format(pot=pot, loss=loss(pot, 1))
    return f"{calling} {_('Click it, then press Mine or Not a mine.')} {scoring}"


class HowToPlay(Dialog):
    """Beside a running match, this dialog is about matches only."""

    def __init__(self, shell: Shell, pot: int = SMALLEST_POT) -> None:
        super().__init__(shell, _("How to play"), width=680)
        alone = _(
            "A number counts the mines around it. Reveal every cell that is not a mine. "
            "Click a number that has all its flags to reveal its other neighbours."
        )
        together = rules_of_a_match(pot)
        moving = {_("Arrows"): _("Move"), _("+  −  0"): _("Zoom")}
        solo_keys = {
            _("Click, Space"): _("Reveal"),
            _("Right click, F"): _("Flag"),
            _("H, O"): _("Hint, odds"),
            _("P, F2"): _("Pause, restart"),
            _("U, F3"): _("Undo a loss, same board"),
        }
        room_keys = {
            _("Click, Space"): _("Choose a cell"),
            _("M, N"): _("Mine, not a mine"),
            _("Right click, F"): _("Private note"),
            _("L, O"): _("Last round, odds"),
        }
        if self.docked:
            paragraph(self.body, together).grid(sticky="ew")
            self._keys(room_keys | moving).grid(sticky="w", pady=(self.px(8), 0))
        else:
            self.body.columnconfigure((0, 1), weight=1, uniform="half")
            self._column(0, _("Play alone"), alone, solo_keys | moving)
            self._column(1, _("Play together"), together, room_keys | moving)

    def _column(self, column: int, title: str, rules: str, keys: dict[str, str]) -> None:
        parts = (label(self.body, title, "Strong"), paragraph(self.body, rules), self._keys(keys))
        for row, part in enumerate(parts):
            part.grid(row=row, column=column, sticky="new", padx=(0, self.px(16)), pady=self.px(3))

    def _keys(self, keys: dict[str, str]) -> ttk.Frame:
        table = ttk.Frame(self.body)
        for row, (key, effect) in enumerate(keys.items()):
            label(table, key, foreground=self.look.palette.accent).grid(row=row, column=0, sticky="w")
            label(table, effect).grid(row=row, column=1, sticky="w", padx=(self.px(16), 0))
        return table
