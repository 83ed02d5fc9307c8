"""The solo game."""

import time
from collections.abc import Callable
from datetime import date
from functools import partial
from tkinter import ttk

from minepot.engine import NoGuessError, SoloStatus, cell_name, format_odds
from minepot.engine.no_guess import most_no_guess_mines
from minepot.engine.solo import WRONG_FLAG, Cell

from ...best_times import BestTimes
from ...solo_session import SoloSession
from ..language import _
from ..look import icons
from ..shell import Shell, Toast
from ..widgets.board import Board, Scene
from ..widgets.controls import Button, Figure, Switch, card
from ..wording import board_size, clock, level_name, why_no_odds
from .page import Page
from .reference import BestTimesDialog, HowToPlay


class SoloDesk:
    """Keeps the solo game while the user is on other pages. A window has one."""

    def __init__(self, shell: Shell) -> None:
        self.session: SoloSession | None = None
        self._shell = shell

    def open_game(self) -> None:
        """A game that was left unfinished at this level goes on."""
        shell = self._shell
        level, no_guess = shell.preferences.current.level, shell.preferences.current.no_guess
        session = self.session
        if (
            session is None
            or session.game.over
            or (session.game.level, session.game.no_guess) != (level, no_guess)
        ):
            try:
                session = self.session = SoloSession(level, no_guess, shell.worker, on_end=self._keep_time)
            except NoGuessError:
                remedy = _("Without guessing, a board of this size holds at most {most} mines.")
                shell.say(remedy.format(most=most_no_guess_mines(level.rows, level.cols)), "bad", seconds=6)
                return
        shell.go(partial(SoloPage, session=session))

    def _keep_time(self) -> None:
        assert self.session
        try:
            self.session.place = BestTimes(self._shell.report_file).record(self.session.game, date.today())
        except OSError as trouble:
            self._shell.report_file(trouble)


class SoloPage(Page):
    def __init__(self, shell: Shell, session: SoloSession) -> None:
        self.session = session
        level = session.game.level
        subtitle = board_size(level) + (f" · {_('No guessing needed')}" if session.game.no_guess else "")
        super().__init__(shell, level_name(level.name), subtitle, back=shell.go_home)
        self._dashboard().pack(fill="x", pady=(0, self.px(10)))
        moves = {"click": session.open, "right click": session.flag, "chord": session.chord}
        self.board = Board(self.stage, {gesture: _timed(move) for gesture, move in moves.items()})
        self.board.pack(fill="both", expand=True)
        self.board.bind_cell_key("f", _timed(session.flag))
        self.board.bind_key("h", session.ask_for_hint)
        self.board.bind_key("o", self._odds.invoke)
        self.board.bind_key("F2", session.restart)
        self.add_tool(_("How to play"), lambda: shell.open_dialog(HowToPlay), icons.question)
        self.add_tool(_("Best times"), lambda: shell.open_dialog(BestTimesDialog), icons.trophy)
        self.add_zoom_tools(self.board.zoom)

    def _dashboard(self) -> ttk.Frame:
        session, panel = self.session, card(self.stage, 8)
        self._hint_shown = session.hint
        self._mines, self._time = Figure(panel, _("Mines left"), 5), Figure(panel, _("Time"), 5)
        self._restart = Button(panel, _("Restart"), session.restart, icons.restart)
        self._hint = Button(panel, _("Hint"), session.ask_for_hint, icons.bulb)
        self._autoplay = Switch(panel, _("Autoplay"), lambda on: setattr(session, "autoplay", on))
        self._odds = Switch(panel, _("Odds"), lambda on: setattr(session, "show_odds", on))
        for figure in (self._mines, self._time):
            figure.pack(side="left", padx=self.px(10))
        for control in (self._restart, self._hint, self._autoplay, self._odds):
            control.pack(side="right", padx=self.px(4))
        return panel

    def take_focus(self) -> None:
        self.board.canvas.focus_set()

    def refresh(self, now_s: float) -> None:
        session = self.session
        session.advance(now_s)
        game, odds, hint = session.game, session.odds(), session.hint
        chosen = (hint.row, hint.col) if hint else session.first_cell
        known_odds = None if isinstance(odds, BaseException) else odds
        self.board.show(
            Scene(session.rows, not game.over, {chosen: "chosen"} if chosen else {}, odds=known_odds)
        )
        if hint and hint is not self._hint_shown:
            self.board.bring_into_sight((hint.row, hint.col))
        self._hint_shown = hint
        self._mines.set(game.mines_left)
        self._time.set(clock(int(game.elapsed_s(now_s))))
        self._odds.set(session.show_odds)
        self._autoplay.set(session.autoplay)
        self._hint.enable(not game.over)
        self._restart.highlight(game.over)
        self.prompt = self._verdict() if game.over else self._advice(odds)

    def _verdict(self) -> Toast:
        session = self.session
        if session.game.status is SoloStatus.LOST:
            if any(WRONG_FLAG in row for row in session.rows):
                return Toast(_("Boom! The red mine went off, and the crossed flags were wrong."), "bad")
            return Toast(_("Boom! The red mine went off. Press F2 to try again."), "bad")
        if session.place == 1:
            text = _("You win in {seconds:.2f} s. That is your best time!")
        elif session.place:
            text = _("You win in {seconds:.2f} s: number {place} of your best times.")
        elif session.game.assisted:
            text = _("Cleared in {seconds:.2f} s, with a little help.")
        else:
            text = _("You win in {seconds:.2f} s!")
        return Toast(text.format(seconds=session.game.elapsed_s(0), place=session.place), "good")

    def _advice(self, odds: object) -> Toast:
        session = self.session
        if session.setback == "no_board":
            return Toast(_("Found no board without guessing. Start elsewhere, or use fewer mines."), "bad")
        if session.setback == "no_hint":
            return Toast(_("This position is too hard for a hint. Make a move, then ask again."), "plain")
        if session.first_cell or session.wants_hint:
            return Toast(_("Thinking…"))
        if hint := session.hint:
            text = (
                _("{cell} is safe.") if hint.certain else _("Best guess: {cell}, with {odds} odds of a mine.")
            )
            return Toast(text.format(cell=cell_name(hint.row, hint.col), odds=format_odds(hint.odds)), "gold")
        if isinstance(odds, BaseException):
            return Toast(why_no_odds(odds), "plain")
        return Toast(_("Click to reveal. Right-click to flag."))


def _timed(move: Callable[[Cell, float], None]) -> Callable[[Cell], None]:
    return lambda cell: move(cell, time.monotonic())
