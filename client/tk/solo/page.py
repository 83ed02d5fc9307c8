"""The solo page shows one game: its board, the strip above it and the prompt below."""

import tkinter as tk
from collections.abc import Callable

from minepot.engine.board import HIDDEN
from minepot.engine.formats import write_mbf
from minepot.engine.solo import Cell

from ...language import _
from ...solo.board_files import SUFFIX
from ...solo.session import SoloSession
from ...wording import board_size, level_name
from ..look import icons
from ..look.tiles import Mark
from ..pages.page import MARGIN, Page
from ..pages.reference import HowToPlay
from ..shell import Shell
from ..widgets.board import Board, Scene
from ..widgets.controls import Button, Floating, label, show
from ..widgets.files import save_file
from .level_menu import Games, LevelMenu
from .prompts import prompt_for
from .records import RecordsDialog
from .strips import ControlStrip, ResultStrip

_FOOTER = 82  # room for a hint and its two steps


class SoloPage(Page):
    def __init__(self, shell: Shell, session: SoloSession, games: Games) -> None:
        self.session = session
        self._hint_shown = session.hint
        game = session.game
        subtitle = board_size(game.level) + (f" · {_('No guessing needed')}" if game.no_guess else "")
        super().__init__(shell, level_name(game.level.name), subtitle, back=shell.go_home)
        self.stage.grid_configure(pady=(self.px(MARGIN), self.px(_FOOTER)))
        self.stage.columnconfigure(0, weight=1)
        self.stage.rowconfigure(1, weight=1)
        self._controls = ControlStrip(self.stage, session, self._toggle_pause)
        self._results = ResultStrip(self.stage, session, self._save_board)
        for strip in (self._controls, self._results):
            strip.grid(row=0, column=0, sticky="nsew", pady=(0, self.px(10)))
        self.board = self._make_board()
        self.first_focus = self.board.canvas
        self._pause_card = self._make_pause_card()
        self._menu = LevelMenu(self.stage, shell, game, games)
        self._menu.grid(row=0, rowspan=2, column=0, sticky="nw")
        self._menu_is_open = False
        self.add_tool(_("How to play"), lambda: self._read(HowToPlay), icons.question)
        self.add_tool(_("Best times"), lambda: self._read(RecordsDialog), icons.trophy)
        self.add_zoom_tools(self.board.zoom)
        self._level = Button(self.toolbar, _("Level"), self._toggle_menu, icons.drop_down, "Flat")
        self._level.pack(side="left")

    def _make_board(self) -> Board:
        session = self.session
        moves = {"click": session.open, "right click": session.flag, "chord": session.chord}
        board = Board(self.stage, moves)
        board.grid(row=1, column=0, sticky="nsew")
        board.bind_cell_key("f", session.flag)
        board.bind_key("h", session.ask_for_hint)
        board.bind_key("o", lambda: session.set_odds(not session.show_odds))
        board.bind_key("p", self._toggle_pause)
        board.bind_key("u", session.undo)
        board.bind_key("F2", session.restart)
        board.bind_key("F3", session.play_again)
        return board

    def _make_pause_card(self) -> Floating:
        panel = Floating(self.stage, 22)
        label(panel, _("Paused"), "Heading").grid(pady=(0, self.px(12)))
        Button(panel, _("Resume"), self._toggle_pause, icons.play, "Accent").grid(ipadx=self.px(16))
        panel.grid(row=1, column=0)
        return panel

    def minimised(self) -> None:
        self.session.pause()

    def left(self) -> None:
        self.session.pause()

    def escape(self) -> None:
        if self._menu_is_open:
            self._toggle_menu()

    def pressed(self, widget: tk.Misc) -> None:
        in_the_menu = widget is self._level or str(widget).startswith(str(self._menu))
        if self._menu_is_open and not in_the_menu:
            self._toggle_menu()

    def refresh(self, now_s: float) -> None:
        session = self.session
        session.advance()
        odds, hint = session.odds(), session.hint
        known_odds = None if isinstance(odds, BaseException) else odds
        self.board.show(
            Scene(session.rows, session.live, self._marks(), odds=known_odds, odds_everywhere=True)
        )
        if hint and hint is not self._hint_shown and session.live:
            self.board.bring_into_sight((hint.row, hint.col))
        self._hint_shown = hint
        if session.figures:
            self._results.refresh(session.figures)
        else:
            self._controls.refresh(now_s)
        show(self._results, session.game.over)
        show(self._controls, not session.game.over)
        show(self._pause_card, session.game.paused and not self._menu_is_open)
        show(self._menu, self._menu_is_open)
        self._level.highlight(self._menu_is_open)
        self.prompt = prompt_for(session, odds)

    def _marks(self) -> dict[Cell, Mark]:
        session, hint = self.session, self.session.hint
        marks: dict[Cell, Mark] = {}
        if hint and hint.proof:
            marks |= dict.fromkeys(hint.proof.numbers, "proof")
            marks |= dict.fromkeys(hint.proof.shared, "suspect")
            unflagged = [(row, col) for row, col in hint.proof.mines if session.rows[row][col] == HIDDEN]
            marks |= dict.fromkeys(unflagged, "called mine")
        if hint and (hint.certain or session.live):
            marks[hint.row, hint.col] = "chosen"
        elif session.first_cell:
            marks[session.first_cell] = "chosen"
        elif start := session.game.marked_start:
            marks[start] = "chosen"
        return marks

    def _save_board(self) -> None:
        save_file(self.shell, write_mbf(self.session.game.layout()), _("Minesweeper boards"), SUFFIX)

    def _toggle_pause(self) -> None:
        if self.session.game.paused:
            self.session.resume()
            self.board.canvas.focus_set()
        else:
            self.session.pause()

    def _toggle_menu(self) -> None:
        """The menu covers cells, so a game in progress waits."""
        self._menu_is_open = not self._menu_is_open
        if self._menu_is_open:
            self.session.pause()
        else:
            self.board.canvas.focus_set()

    def _read(self, dialog: Callable[[Shell], Page]) -> None:
        self.session.pause()
        self.shell.open_dialog(dialog)
