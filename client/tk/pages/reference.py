"""Dialogs that are only read: how to play, and the best times."""

from tkinter import ttk

from minepot.engine.scoring import SMALLEST_POT, loss

from ...best_times import BestTime, BestTimes
from ..language import _
from ..look import icons
from ..shell import Shell
from ..widgets.controls import label, paragraph
from ..wording import level_name
from .dialogs import Dialog

LEVEL_NAMES = ("easy", "medium", "hard")


class HowToPlay(Dialog):
    """Beside a running match, it is about matches only."""

    def __init__(self, shell: Shell, pot: int = SMALLEST_POT) -> None:
        super().__init__(shell, _("How to play"), width=680)
        alone = _(
            "A number counts the mines around it. Reveal every cell that is not a mine. "
            "Click a number that has all its flags to reveal its other neighbours."
        )
        together = _("Each round, everyone secretly calls one hidden cell: mine or not.")
        scoring = _(
            "A right call wins the pot, {pot} points, shared among all who made it. "
            "A wrong call costs a third of that: {loss} if you are alone. No pick scores 0."
        ).format(pot=pot, loss=loss(pot, 1))
        moving = {_("Arrows"): _("Move"), _("+  −  0"): _("Zoom")}
        solo_keys = {
            _("Click, Space"): _("Reveal"),
            _("Right click, F"): _("Flag"),
            _("H, O"): _("Hint, odds"),
            _("P, F2"): _("Pause, restart"),
        }
        room_keys = {
            _("Click, Space"): _("Choose a cell"),
            _("M, N"): _("Mine, not a mine"),
            _("Right click, F"): _("Private note"),
            _("L, O"): _("Last round, odds"),
        }
        if self.docked:
            paragraph(self.body, f"{together} {scoring}").grid(sticky="ew")
            self._keys(room_keys | moving).grid(sticky="w", pady=(self.px(8), 0))
        else:
            self.body.columnconfigure((0, 1), weight=1, uniform="half")
            self._column(0, _("Play alone"), alone, solo_keys | moving)
            self._column(1, _("Play together"), f"{together} {scoring}", room_keys | moving)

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


class BestTimesDialog(Dialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, _("Best times"), width=620)
        try:
            times = BestTimes(shell.report_file).load()
        except OSError as trouble:
            shell.report_file(trouble)
            times = {}
        self.body.columnconfigure((0, 1, 2), weight=1, uniform="level")
        for column, name in enumerate(LEVEL_NAMES):
            self._table(name, times.get(name, [])).grid(row=0, column=column, sticky="nw")
        note = label(self.body, _("A game with hints, autoplay or odds sets no record."), "Small")
        note.grid(columnspan=3, sticky="w", pady=(self.px(14), 0))

    def _table(self, name: str, times: list[BestTime]) -> ttk.Frame:
        table = ttk.Frame(self.body)
        label(table, level_name(name), "Strong").grid(columnspan=3, sticky="w", pady=self.px(4))
        if not times:
            label(table, _("No wins yet"), "Muted").grid(columnspan=3, sticky="w")
        for place, best in enumerate(times, 1):
            medal = self.look.icon(icons.medal(place), size=24) if place <= 3 else ""
            label(table, str(place), "Muted", image=medal).grid(row=place, column=0, pady=self.px(3))
            seconds = _("{seconds:.2f} s").format(seconds=best.seconds)
            label(table, seconds).grid(row=place, column=1, sticky="e", padx=self.px(8))
            label(table, best.day.isoformat(), "Small").grid(row=place, column=2)
        return table
