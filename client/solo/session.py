"""This runs a solo game with its aids: no-guess boards, hints, autoplay and odds.

Any aid may take seconds, and the window must not wait. So a request only sets a field, such as `wants_hint`
or `first_cell`. The window calls `advance` often, which puts the question to a worker, and acts once the
answer is there. Each question is about one snapshot of the board. Every move discards the snapshot, so a
late answer about an earlier board is never shown.
"""

import time
from collections.abc import Callable
from typing import Literal

from minepot.engine import Hint, Snapshot, SoloGame, SoloStatus
from minepot.engine.board import HIDDEN
from minepot.engine.figures import Figures
from minepot.engine.odds import Odds
from minepot.engine.position import FLAG
from minepot.engine.solo import Cell

from ..threads.worker import Question, Worker
from .ledger import Ledger, Recorded

AUTOPLAY_PACE_S = 0.12
KEEP_AFTER_IDLE_S = 3  # so that a crash costs little, and the disk never holds up a run of clicks

Failure = Literal["no_board", "no_hint"]


class SoloSession:
    def __init__(self, game: SoloGame, worker: Worker, ledger: Ledger) -> None:
        self.show_odds = False
        self._ledger = ledger
        self._mines = Question(worker, _plan_mines)
        self._hint = Question(worker, Snapshot.hint)
        self._odds = Question(worker, Snapshot.odds)
        self._begin(game)

    # Whole games

    def restart(self) -> None:
        """A game in progress is given up."""
        if not self.game.over:
            self._ledger.close(self.game)
        self._begin(SoloGame(self.game.level, no_guess=self.game.no_guess))

    def play_again(self) -> None:
        if self.game.over:
            self._begin(self.game.again())

    def switch_to(self, game: SoloGame) -> None:
        """A game in progress is kept."""
        self.pause()
        self.show_odds = False  # or they would cost the other game its record
        self._begin(game)

    def undo(self) -> None:
        if self.game.status is SoloStatus.LOST:
            self.game.undo(time.monotonic())
            self._begin(self.game)

    def pause(self) -> None:
        """Pausing also stores the game on disk."""
        if not self.game.paused and self.game.status is SoloStatus.PLAYING:
            self.game.pause(time.monotonic())
            self._board_changed()
            self._keep()

    def resume(self) -> None:
        if self.game.paused:
            self.game.resume(time.monotonic())
            self._board_changed()

    def _begin(self, game: SoloGame) -> None:
        self.game = game
        self.autoplay = False
        self.first_cell: Cell | None = None  # clicked, and waiting for its no-guess board
        self.recorded = Recorded()
        self.figures: Figures | None = None  # once the game is over
        self.before_loss: Snapshot | None = None
        self._moved_at = 0.0
        self._unkept = False
        self._board_changed()

    def _board_changed(self) -> None:
        self.rows = tuple(self.game.visible_rows())
        self.wants_hint = False
        self.hint: Hint | None = None  # after a loss, the move that was there to be made
        self.failure: Failure | None = None
        self._snapshot: Snapshot | None = None

    # Moves

    def open(self, cell: Cell) -> None:
        """Reveal a hidden cell, or chord on a number."""
        game = self.game
        if game.symbol(*cell) != HIDDEN:
            self.chord(cell)
        elif game.no_guess and game.needs_mines:
            self.first_cell, self.failure = self.first_cell or cell, None
        else:
            self._move(game.reveal, cell)

    def chord(self, cell: Cell) -> None:
        self._move(self.game.chord, cell)

    def flag(self, cell: Cell) -> None:
        self._move(self.game.toggle_flag, cell)

    def _move(self, move: Callable[[int, int, float], list[Cell]], cell: Cell) -> None:
        if self.first_cell is None and move(*cell, time.monotonic()):
            self._moved_at, self._unkept = time.monotonic(), True
            self._board_changed()
            if self.game.over:
                self._end()

    def _end(self) -> None:
        self.autoplay = False
        self.figures = self.game.figures()
        self.recorded = self._ledger.close(self.game)
        if self.game.status is SoloStatus.LOST:
            self.before_loss = self.game.before_loss()

    def _keep(self) -> None:
        self._unkept = False
        self._ledger.keep(self.game, time.monotonic())

    # Aids

    @property
    def live(self) -> bool:
        """Moves can be made only while the game is live."""
        return not (self.game.over or self.game.paused)

    def ask_for_hint(self) -> None:
        self.wants_hint = self.live

    def set_autoplay(self, on: bool) -> None:
        self.autoplay = on and not self.game.over

    def set_odds(self, on: bool) -> None:
        self.show_odds = on

    def odds(self) -> Odds | BaseException | None:
        """Return the odds of the present board, or None while they are off or being worked out."""
        return self._odds.about(self._assist()) if self.show_odds and self.live else None

    def advance(self) -> None:
        if self._unkept and time.monotonic() - self._moved_at >= KEEP_AFTER_IDLE_S:
            self._keep()
        if self.before_loss and not (self.hint or self.failure):
            self._await_missed_move(self.before_loss)
        elif self.first_cell:
            self._await_board(self.first_cell)
        elif self.live and (self.wants_hint or self.autoplay):
            self._await_hint()

    def _await_missed_move(self, before_loss: Snapshot) -> None:
        hint = self._hint.about(before_loss)
        if isinstance(hint, BaseException):
            self.failure = "no_hint"
        else:
            self.hint = hint

    def _await_board(self, cell: Cell) -> None:
        mines = self._mines.about((self.game, cell))
        if isinstance(mines, BaseException):
            self.first_cell, self.autoplay, self.failure = None, False, "no_board"
        elif mines:
            self.first_cell = None
            self.game.lay_mines(mines)
            self.open(cell)

    def _await_hint(self) -> None:
        hint = self._hint.about(self._assist())
        if isinstance(hint, BaseException):
            self.wants_hint, self.autoplay, self.failure = False, False, "no_hint"
        elif hint and not self.autoplay:
            self.hint, self.wants_hint = hint, False
        elif hint and time.monotonic() - self._moved_at >= AUTOPLAY_PACE_S:
            cell = hint.row, hint.col
            if self.game.symbol(*cell) == FLAG:
                self.flag(cell)
            else:
                self.open(cell)

    def _assist(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = self.game.assist()
            self._unkept = True
        return self._snapshot


def _plan_mines(first_click: tuple[SoloGame, Cell]) -> list[Cell]:
    game, cell = first_click
    return game.plan_mines(*cell)
