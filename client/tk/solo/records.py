"""The records dialog shows the best times, wins and streaks of each level."""

from tkinter import ttk

from ...files.best_times import KEPT_PER_LEVEL, BestTime, BestTimes
from ...language import _
from ...solo.statistics import Statistics, WinCount
from ...wording import level_name
from ..look import icons
from ..pages.dialogs import Dialog
from ..shell import Shell
from ..widgets.controls import Choice, label, paragraph

LEVEL_NAMES = ("easy", "medium", "hard")


class RecordsDialog(Dialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, _("Best times"), width=620)
        self._kinds = Choice(self.body, {"classic": _("Classic"), "no guess": _("No guessing")}, self._show)
        self._kinds.grid(row=0, sticky="w", pady=(0, self.px(6)))
        self._tables = ttk.Frame(self.body)
        self._tables.columnconfigure((0, 1, 2), weight=1, uniform="level")
        self._tables.grid(row=1, sticky="ew")
        note = _("Games with hints, autoplay, odds or an undo, and boards played again, are not counted.")
        paragraph(self.body, note, "Small").grid(row=2, sticky="ew", pady=(self.px(6), 0))
        self._show("no guess" if shell.preferences.current.no_guess else "classic")

    def _show(self, kind: str) -> None:
        self._kinds.set(kind)
        no_guess = kind == "no guess"
        try:
            times = BestTimes(self.shell.report_file).load(no_guess)
            win_counts = Statistics(self.shell.report_file).load(no_guess)
        except OSError as trouble:
            self.shell.report_file(trouble)
            times, win_counts = {}, {}
        for old in self._tables.winfo_children():
            old.destroy()
        for column, name in enumerate(LEVEL_NAMES):
            table = self._table(name, times.get(name, []), win_counts.get(name, WinCount()))
            table.grid(row=0, column=column, sticky="nw")

    def _table(self, name: str, times: list[BestTime], win_count: WinCount) -> ttk.Frame:
        table = ttk.Frame(self._tables)
        table.columnconfigure(2, weight=1)
        label(table, level_name(name), "Strong").grid(row=0, columnspan=3, sticky="w")
        label(table, wins_in_words(win_count), "Small").grid(row=1, columnspan=3, sticky="w", pady=self.px(2))
        # Empty rows keep their height, so the buttons stay under the pointer from one kind to the other.
        table.rowconfigure(tuple(range(2, 2 + KEPT_PER_LEVEL)), minsize=self.px(27))
        if not times:
            label(table, _("No wins yet"), "Muted").grid(row=2, columnspan=3, sticky="w")
        for place, best in enumerate(times, 1):
            medal = self.look.icon(icons.medal(place), size=24) if place <= 3 else ""
            label(table, str(place), "Muted", image=medal).grid(row=place + 1, column=0)
            seconds = _("{seconds:.2f} s").format(seconds=best.seconds)
            label(table, seconds).grid(row=place + 1, column=1, sticky="e", padx=self.px(8))
            label(table, best.day.isoformat(), "Small").grid(row=place + 1, column=2, sticky="w")
        return table


def wins_in_words(win_count: WinCount) -> str:
    wins = _("Won {wins} of {games}").format(wins=win_count.wins, games=win_count.games)
    streak = _("Streak {streak}, best {best}").format(streak=win_count.streak, best=win_count.best_streak)
    return f"{wins}\n{streak}"
