"""One strip lies above the board during a game, and another takes its place afterwards."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import ttk

from minepot.engine import SoloStatus
from minepot.engine.figures import Figures

from ...language import _
from ...solo.session import SoloSession
from ...wording import clock
from ..look import icons
from ..look.look import look_of
from ..widgets.controls import Button, Command, Figure, IconButton, Switch, change, label, show
from .records import wins_in_words


class _Strip(ttk.Frame):
    def __init__(self, parent: tk.Misc, session: SoloSession) -> None:
        self._px = look_of(parent).px
        super().__init__(parent, style="Card.TFrame", padding=self._px(8))
        self._session = session
        self._restart = Button(self, _("Restart"), session.restart, icons.restart)

    def _line_up(self, left: Sequence[tk.Widget], right: Sequence[tk.Widget], gap: int) -> None:
        for column, figure in enumerate(left):
            figure.grid(row=0, column=column, padx=self._px(gap))
        self.columnconfigure(len(left), weight=1)
        self.rowconfigure(0, weight=1)
        for column, control in enumerate([*right, self._restart], len(left) + 1):
            control.grid(row=0, column=column, padx=self._px(3))


class ControlStrip(_Strip):
    def __init__(self, parent: tk.Misc, session: SoloSession, toggle_pause: Command) -> None:
        super().__init__(parent, session)
        self._mines, self._time = Figure(self, _("Mines left"), 5), Figure(self, _("Time"), 5)
        self._pause = IconButton(self, _("Pause"), toggle_pause, icons.pause)
        self._odds = Switch(self, _("Odds"), session.set_odds)
        self._autoplay = Switch(self, _("Autoplay"), session.set_autoplay)
        self._hint = Button(self, _("Hint"), session.ask_for_hint, icons.bulb)
        self._line_up(
            [self._mines, self._time], [self._odds, self._autoplay, self._pause, self._hint], gap=10
        )

    def refresh(self, now_s: float) -> None:
        session, game = self._session, self._session.game
        self._mines.set(game.mines_left)
        self._time.set(clock(int(game.elapsed_s(now_s))))
        self._pause.enable(game.status is SoloStatus.PLAYING)
        self._pause.highlight(game.paused)
        self._odds.set(session.show_odds)
        self._autoplay.set(session.autoplay)
        self._hint.enable(session.live)


class ResultStrip(_Strip):
    def __init__(self, parent: tk.Misc, session: SoloSession, save_board: Command) -> None:
        super().__init__(parent, session)
        self._time = Figure(self, _("Time"), 1)
        self._three_bv = Figure(self, "3BV", 1)
        self._speed = Figure(self, "3BV/s", 1)
        self._efficiency = Figure(self, _("Efficiency"), 1)
        self._win_count = label(self, style="Small")
        self._undo = Button(self, _("Undo"), session.undo)
        again = Button(self, _("Same Board"), session.play_again)
        save = IconButton(self, _("Save Board…"), save_board, icons.save)
        self._restart.highlight(True)
        figures = [self._time, self._three_bv, self._speed, self._efficiency, self._win_count]
        self._line_up(figures, [save, self._undo, again], gap=5)

    def refresh(self, figures: Figures) -> None:
        session = self._session
        self._time.set(f"{figures.seconds:.2f}" if figures.seconds < 100 else clock(int(figures.seconds)))
        solved_all = figures.solved == figures.three_bv
        self._three_bv.set(figures.three_bv if solved_all else f"{figures.solved}/{figures.three_bv}")
        self._speed.set("–" if figures.three_bv_per_s is None else f"{figures.three_bv_per_s:.2f}")
        self._efficiency.set(f"{figures.efficiency:.0%}")
        win_count = session.recorded.win_count
        change(self._win_count, text=wins_in_words(win_count) if win_count else "")
        show(self._undo, session.game.status is SoloStatus.LOST)
