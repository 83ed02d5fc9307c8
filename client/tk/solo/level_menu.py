"""The level menu drops down over the board, to change the level or open a board."""

import tkinter as tk
from tkinter import filedialog
from typing import Protocol

from minepot.engine import LEVELS, BadBoardError, Level, SoloGame

from ...language import _
from ...solo.board_files import SUFFIX, load_board
from ...wording import displayable, level_name
from ..look import icons
from ..pages.custom_board import ask_for_level
from ..shell import Shell
from ..widgets.controls import Button, Choice, Floating, Switch, label
from ..widgets.files import ask_for_file
from .records import LEVEL_NAMES


class Games(Protocol):
    """Each method shows another game, and keeps the one that was in progress."""

    def play_level(self, level: Level, no_guess: bool) -> None: ...

    def play_board(self, layout: list[str]) -> None: ...


class LevelMenu(Floating):
    def __init__(self, parent: tk.Misc, shell: Shell, game: SoloGame, games: Games) -> None:
        super().__init__(parent, 14)
        px = shell.look.px
        self._shell, self._games, self._no_guess = shell, games, game.no_guess
        levels = Choice(self, {name: level_name(name) for name in (*LEVEL_NAMES, "custom")}, self._choose)
        levels.set(game.level.name if game.level.name in LEVEL_NAMES else "custom")
        levels.grid(columnspan=2, sticky="ew")
        no_guess = Switch(self, _("No guessing needed"), lambda on: games.play_level(game.level, on))
        no_guess.set(game.no_guess)
        no_guess.grid(row=1, column=0, sticky="w", pady=px(8))
        open_board = Button(self, _("Open Board…"), self._open_board, icons.folder, "Flat")
        open_board.grid(row=1, column=1, sticky="e", padx=(px(16), 0))
        label(self, _("An unfinished game waits for you at its level."), "Small").grid(
            columnspan=2, sticky="w"
        )

    def _choose(self, name: str) -> None:
        if name == "custom":
            ask_for_level(self._shell, then=self._play)
        else:
            self._play(LEVELS[name])

    def _play(self, level: Level) -> None:
        self._games.play_level(level, self._no_guess)

    def _open_board(self) -> None:
        path = ask_for_file(self._shell, filedialog.askopenfilename, _("Minesweeper boards"), SUFFIX)
        if not path:
            return
        try:
            layout = load_board(path, _)
        except (OSError, BadBoardError) as trouble:
            detail = trouble.strerror if isinstance(trouble, OSError) else trouble
            refusal = _("Cannot open {file}: {detail}").format(file=displayable(path.name), detail=detail)
            self._shell.say(refusal, "bad", seconds=10)
        else:
            self._games.play_board(layout)
