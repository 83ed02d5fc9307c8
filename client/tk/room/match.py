"""This part of a room's page shows a match's clocks, and the board that calls are made on."""

import tkinter as tk
from functools import partial
from math import ceil
from tkinter import ttk

from minepot.engine import Snapshot
from minepot.engine.board import HIDDEN, MINE
from minepot.engine.solo import Cell
from minepot.protocol.requests import Pick

from ...language import _
from ...room import commentary
from ...room.alerts import HURRY_S
from ...room.rivals import callers
from ...threads.worker import Question
from ...wording import Toast, clock, why_no_odds
from ..look.look import look_of
from ..look.palette import GOLD
from ..look.tiles import Mark
from ..widgets.board import Board, Scene
from ..widgets.controls import Figure, card, change
from .visit import Visit


class Match(ttk.Frame):
    def __init__(self, parent: tk.Misc, visit: Visit) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self._look, self._visit, self._session = look_of(self), visit, visit.session
        self._odds = Question(visit.shell.worker, Snapshot.odds)
        self._round_shown = (0, 0)
        self._match_framed = 0
        self._offered_again: Pick | None = None
        self.pack_propagate(False)
        self._dashboard().pack(fill="x", pady=(0, self._look.px(4)))
        actions = {"click": self._offer_calls, "right click": self._session.turn_note}
        self.board = Board(self, actions, describe=self._who_called)
        self.first_focus = self.board.canvas
        self.board.pack(fill="both", expand=True)
        self.board.bind_cell_key("m", partial(self._call, mine=True))
        self.board.bind_cell_key("n", partial(self._call, mine=False))
        self.board.bind_cell_key("f", self._session.turn_note)
        self.board.bind_key("o", visit.toggle_odds)
        self.board.bind_key("l", visit.toggle_last_round)

    def refresh(self, now_s: float) -> Toast:
        session, view = self._session, self._session.view
        if not session.can_pick or self._round_shown != (view.match, view.round):
            self.board.popup.close()
        self._round_shown = (view.match, view.round)
        if (lost := session.lost_call) and lost is not self._offered_again:
            self._offered_again = lost
            self._offer_calls((lost.row, lost.col))
        wants_odds = view.settings.odds and self._visit.choices.odds
        odds = self._odds.about(Snapshot(view.board, view.mines)) if wants_odds else None
        known_odds = None if isinstance(odds, BaseException) else odds
        marks, tallies = self._calls_on_show(now_s)
        notes = dict(session.story.notes)
        self.board.show(Scene(view.board, session.can_pick, marks, tallies, known_odds, notes=notes))
        self._show_figures(now_s)
        if self.board.drawn and self.board.canvas.winfo_ismapped() and self._match_framed != view.match:
            self._match_framed = view.match
            self._frame_the_opening()
        if session.sending:
            return commentary.sending(session.sending)
        if lost:
            return commentary.lost(lost)
        if isinstance(odds, BaseException):
            return Toast(why_no_odds(odds), "plain")
        return commentary.prompt(view, has_called=session.has_called)

    def _frame_the_opening(self) -> None:
        """A board that does not fit would open on blank cells, wherever the last match left it."""
        rows = self._session.view.board
        revealed = [index for index, symbol in enumerate("".join(rows)) if symbol != HIDDEN] or [0]
        self.board.centre_on(divmod(revealed[len(revealed) // 2], len(rows[0])))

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
        if view.pause:  # the clocks show the moment at which they stopped
            now_s = view.round_ends_at - view.pause.round_ms / 1000
        holding, left_s = view.phase == "holding", max(round(view.reveal_at - now_s, 3), 0)
        whole_s = (view.settings.hold_ms if holding else view.settings.round_ms) / 1000
        colour = ""
        if view.pause:
            colour = palette.muted
        elif holding:
            colour = palette.good
        elif self._session.can_pick and left_s <= HURRY_S:
            colour = palette.bad
        caption = _("Revealing in") if holding else _("Time to pick")
        change(self._countdown.caption, text=_("Paused") if view.pause else caption)
        self._countdown.set(_("{seconds} s").format(seconds=ceil(left_s)), colour)
        self._round.set(view.round)
        self._pot.set(view.pot, palette.accent)
        self._mines.set(view.mines - sum(row.count(MINE) for row in view.board))
        self._match_clock.set(clock(round(view.match_ends_at - now_s, 3)))
        change(self._bar, background=colour or GOLD)
        self._bar.place(relheight=1, relwidth=min(left_s / whole_s, 1) if whole_s else 0)

    def _calls_on_show(self, now_s: float) -> tuple[dict[Cell, Mark], dict[Cell, tuple[int, int]]]:
        """Return marks and tallies. The last round's lie on revealed cells, and this round's on hidden."""
        view, story = self._session.view, self._session.story
        marks: dict[Cell, Mark] = {}
        tallies = dict(view.tallies)
        if story.reveal and (self._visit.choices.last_round or story.is_fresh(now_s)):
            marks = {(row, col): "fresh" for row, col, _symbol in story.reveal.cells}
            tallies |= story.tallies
        if (own := story.own_last_round) and own.pick:
            marks[own.pick.row, own.pick.col] = "right" if own.right else "wrong"
        if sending := self._session.sending:
            marks[sending.row, sending.col] = "chosen"
        if pick := view.pick:
            marks[pick.row, pick.col] = "called mine" if pick.mine else "called safe"
        return marks, tallies

    def _who_called(self, cell: Cell) -> str:
        view = self._session.view
        return commentary.who_called(callers(cell, view, self._session.story), view)

    def _offer_calls(self, cell: Cell) -> None:
        if self._session.can_pick and self._session.view.is_hidden(*cell):
            self.board.popup.open(cell, self._call)

    def _call(self, cell: Cell, mine: bool) -> None:
        self._session.pick(*cell, mine)
        if self._session.sending:
            self._visit.shell.hush()  # or the last round's line would hide what becomes of this call
