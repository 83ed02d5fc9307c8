"""A match: its clocks, and the board that calls are made on."""

import tkinter as tk
from functools import partial
from math import ceil
from tkinter import ttk

from minepot.engine import Snapshot, cell_name
from minepot.engine.board import MINE
from minepot.engine.solo import Cell

from ...worker import Question
from ..language import _
from ..look.look import look_of
from ..look.palette import GOLD
from ..look.tiles import Mark
from ..shell import Shell, Toast
from ..widgets.board import Board, Scene
from ..widgets.controls import Figure, card, change
from ..wording import clock, why_no_odds
from .visit import Visit

FRESH_S = 1.5  # how long newly revealed cells stand out
_HURRY_S = 5


class Match(ttk.Frame):
    def __init__(self, parent: tk.Misc, shell: Shell, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._look, self._visit, self._session = look_of(self), visit, visit.session
        self._odds = Question(shell.worker, Snapshot.odds)
        self.pack_propagate(False)
        self._dashboard().pack(fill="x", pady=(0, look_of(self).px(10)))
        self.board = Board(self, {"click": self._offer_calls})
        self.board.pack(fill="both", expand=True)
        self.board.bind_cell_key("m", partial(self._call, mine=True))
        self.board.bind_cell_key("n", partial(self._call, mine=False))
        self.board.bind_key("o", visit.toggle_odds)

    def refresh(self, now_s: float) -> Toast:
        session, view, popup = self._session, self._session.view, self.board.popup
        if popup.cell and not (session.can_pick and view.is_hidden(*popup.cell)):
            popup.close()
        wants_odds = view.settings.odds and self._visit.show_odds
        odds = self._odds.about(Snapshot(view.board, view.mines)) if wants_odds else None
        known_odds = None if isinstance(odds, BaseException) else odds
        self.board.show(
            Scene(view.board, session.can_pick, self._marks(now_s), dict(view.tallies), known_odds)
        )
        self._show_figures(now_s)
        return Toast(why_no_odds(odds), "plain") if isinstance(odds, BaseException) else self._prompt()

    def _dashboard(self) -> ttk.Frame:
        panel, px = card(self, 8), self._look.px
        captions = (_("Time to pick"), _("Round"), _("Pot"), _("Mines"), _("Match"))
        figures = [Figure(panel, caption, digits=2) for caption in captions]
        self._countdown, self._round, self._pot, self._mines, self._match_clock = figures
        for column, figure in enumerate(figures):
            figure.grid(row=0, column=column, sticky="w", padx=(px(10), 0))
            panel.columnconfigure(column, weight=1)
        panel.columnconfigure(0, minsize=px(84))  # its caption changes, and must not push the others about
        self._track = tk.Frame(panel, height=px(4), background=self._look.palette.raised)
        self._track.grid(columnspan=5, sticky="ew", padx=px(10), pady=(px(2), px(4)))
        self._bar = tk.Frame(self._track)
        return panel

    def _show_figures(self, now_s: float) -> None:
        view, palette = self._session.view, self._look.palette
        holding, left_s = view.phase == "holding", max(view.reveal_at - now_s, 0)
        whole_s = (view.settings.hold_ms if holding else view.settings.round_ms) / 1000
        urgent = self._session.can_pick and left_s <= _HURRY_S
        colour = palette.good if holding else palette.bad if urgent else ""
        change(self._countdown.caption, text=_("Revealing in") if holding else _("Time to pick"))
        self._countdown.set(_("{seconds} s").format(seconds=ceil(left_s)), colour)
        self._round.set(view.round)
        self._pot.set(view.pot, palette.accent)
        self._mines.set(view.mines - sum(row.count(MINE) for row in view.board))
        self._match_clock.set(clock(view.match_ends_at - now_s))
        change(self._bar, background=colour or GOLD)
        self._bar.place(relheight=1, relwidth=min(left_s / whole_s, 1) if whole_s else 0)

    def _marks(self, now_s: float) -> dict[Cell, Mark]:
        view, marks = self._session.view, dict[Cell, Mark]()
        if view.last_reveal and now_s - self._session.revealed_at < FRESH_S:
            marks = {(row, col): "fresh" for row, col, _symbol in view.last_reveal.cells}
        if pick := view.pick:
            marks[pick.row, pick.col] = "called mine" if pick.mine else "called safe"
        return marks

    def _prompt(self) -> Toast:
        view = self._session.view
        if view.you and view.you.role == "waiting":
            return Toast(_("This match began without you. You play from the next one."))
        if view.you and view.you.role == "spectator":
            return Toast(_("You are watching."))
        if view.pick is None:
            return Toast(_("Pick a hidden cell, and call it. Keys: arrows, M for a mine, N for not."))
        if view.phase == "holding":
            return Toast(_("All calls are in!"), "gold")
        if view.pick.mine:
            text = _("You called {cell} a mine. Waiting for the others…")
        else:
            text = _("You called {cell} not a mine. Waiting for the others…")
        return Toast(text.format(cell=cell_name(view.pick.row, view.pick.col)))

    def _offer_calls(self, cell: Cell) -> None:
        if self._session.can_pick and self._session.view.is_hidden(*cell):
            self.board.popup.open(cell, self._call)

    def _call(self, cell: Cell, mine: bool) -> None:
        self._session.pick(*cell, mine)
