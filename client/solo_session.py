"""A solo game with its aids: no-guess boards, hints, autoplay and odds. None makes the caller wait."""

from collections.abc import Callable
from typing import Literal

from minepot.engine import Hint, Level, Snapshot, SoloGame
from minepot.engine.board import HIDDEN
from minepot.engine.odds import Odds
from minepot.engine.position import FLAG
from minepot.engine.solo import Cell

from .worker import Question, Worker

AUTOPLAY_PACE_S = 0.12

Setback = Literal["no_board", "no_hint"]


class SoloSession:
    """Call `advance` often. `on_end` hears of the win or the loss. Raises as `SoloGame` does."""

    def __init__(self, level: Level, no_guess: bool, worker: Worker, on_end: Callable[[], None]) -> None:
        self.show_odds = False
        self._on_end = on_end
        self._mines = Question(worker, _plan_mines)
        self._hint = Question(worker, Snapshot.hint)
        self._odds = Question(worker, Snapshot.odds)
        self._begin(SoloGame(level, no_guess=no_guess))

    def restart(self) -> None:
        self._begin(SoloGame(self.game.level, no_guess=self.game.no_guess))

    def _begin(self, game: SoloGame) -> None:
        self.game = game
        self.autoplay = False
        self.first_cell: Cell | None = None  # clicked, and waiting for its no-guess board
        self.place: int | None = None  # among the best times
        self._moved_at = 0.0
        self._board_changed()

    def _board_changed(self) -> None:
        self.rows = tuple(self.game.visible_rows())
        self.wants_hint = False
        self.hint: Hint | None = None
        self.setback: Setback | None = None
        self._snapshot: Snapshot | None = None

    def open(self, cell: Cell, now_s: float) -> None:
        """Reveal a hidden cell, or chord on a number."""
        game = self.game
        if game.symbol(*cell) != HIDDEN:
            self.chord(cell, now_s)
        elif game.no_guess and game.needs_mines:
            self.first_cell, self.setback = self.first_cell or cell, None
        else:
            self._move(game.reveal, cell, now_s)

    def chord(self, cell: Cell, now_s: float) -> None:
        self._move(self.game.chord, cell, now_s)

    def flag(self, cell: Cell, now_s: float) -> None:
        self._move(self.game.toggle_flag, cell, now_s)

    def ask_for_hint(self) -> None:
        self.wants_hint = not self.game.over

    def odds(self) -> Odds | BaseException | None:
        """For the board as it stands now. None while they are off, or still being worked out."""
        return self._odds.about(self._assist()) if self.show_odds and not self.game.over else None

    def advance(self, now_s: float) -> None:
        if self.game.over:
            self.autoplay = False
        elif self.first_cell:
            self._await_board(self.first_cell, now_s)
        elif self.wants_hint or self.autoplay:
            self._await_hint(now_s)

    def _await_board(self, cell: Cell, now_s: float) -> None:
        mines = self._mines.about((self.game, cell))
        if isinstance(mines, BaseException):
            self.first_cell, self.autoplay, self.setback = None, False, "no_board"
        elif mines:
            self.first_cell = None
            self.game.lay_mines(mines)
            self.open(cell, now_s)

    def _await_hint(self, now_s: float) -> None:
        hint = self._hint.about(self._assist())
        if isinstance(hint, BaseException):
            self.wants_hint, self.autoplay, self.setback = False, False, "no_hint"
        elif hint and not self.autoplay:
            self.hint, self.wants_hint = hint, False
        elif hint and now_s - self._moved_at >= AUTOPLAY_PACE_S:
            cell = hint.row, hint.col
            (self.flag if self.game.symbol(*cell) == FLAG else self.open)(cell, now_s)

    def _move(self, move: Callable[[int, int, float], list[Cell]], cell: Cell, now_s: float) -> None:
        if self.first_cell is None and move(*cell, now_s):
            self._moved_at = now_s
            self._board_changed()
            if self.game.over:
                self._on_end()

    def _assist(self) -> Snapshot:
        self._snapshot = self._snapshot or self.game.assist()
        return self._snapshot


def _plan_mines(first_click: tuple[SoloGame, Cell]) -> list[Cell]:
    game, cell = first_click
    return game.plan_mines(*cell)
