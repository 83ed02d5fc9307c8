"""The solo game does no I/O and reads no clock: each move is handed the time, in seconds."""

from collections.abc import Iterable, Sequence
from enum import Enum
from math import inf
from random import Random
from typing import Self

from attrs import field, frozen
from attrs.validators import deep_iterable, ge, instance_of, lt, optional

from .board import HIDDEN, Board
from .figures import Figures, figures_of, safe_start
from .layout import SAFE, board_of, layout_of
from .levels import Level, random_mines
from .minefield import EXPLODED, WRONG_FLAG, Minefield
from .no_guess import check_no_guess_density, no_guess_mines
from .position import FLAG
from .snapshot import Snapshot

__all__ = ["EXPLODED", "WRONG_FLAG", "Cell", "SavedGame", "SoloGame", "SoloStatus"]

Cell = tuple[int, int]

_ROWS = deep_iterable(instance_of(str), instance_of(list))


class SoloStatus(Enum):
    READY = "ready"  # nothing is revealed, and the timer has not started
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


@frozen(kw_only=True)
class SavedGame:
    """This is all that an unfinished game needs in order to go on, in plain values that JSON can hold."""

    layout: list[str] = field(validator=_ROWS)
    visible: list[str] = field(validator=_ROWS)
    seconds: float = field(validator=[ge(0.0), lt(inf)])
    clicks: int = field(validator=[instance_of(int), ge(0)])
    start: int | None = field(validator=optional(instance_of(int)))  # counted along the rows
    no_guess: bool = field(validator=instance_of(bool))
    flags_win: bool = field(validator=instance_of(bool))
    assisted: bool = field(validator=instance_of(bool))
    practice: bool = field(validator=instance_of(bool))

    def __attrs_post_init__(self) -> None:
        cells = "".join(self.layout)
        if self.start is not None and not (0 <= self.start < len(cells) and cells[self.start] == SAFE):
            raise ValueError("the saved game's start is not a safe cell")


class SoloGame:
    """A move returns the cells whose `symbol` changed: none, if the rules ignore it.

    With `flags_win`, flagging exactly the mines wins too. With `no_guess`, logic alone clears the board,
    and a level too dense for that raises `NoGuessError`.
    """

    def __init__(
        self, level: Level, rng: Random | None = None, *, no_guess: bool = False, flags_win: bool = False
    ) -> None:
        if no_guess:
            check_no_guess_density(level)
        self.level = level
        self.no_guess = no_guess
        self.status = SoloStatus.READY
        self.paused = False
        self.assisted = False  # a hint or the odds were asked for, so the time is no record
        self.practice = False  # the player may have seen the mines, so the time is no record
        self.start: Cell | None = None  # a safe cell: the one marked, or else the first one revealed
        self._flags_win = flags_win
        self._rng = rng or Random()
        self._field = Minefield(Board(level.rows, level.cols, ()))  # stands in until the first reveal
        self._clicks = 0
        self._timer = _Stopwatch()

    @classmethod
    def from_layout(
        cls,
        layout: Sequence[str],
        *,
        no_guess: bool = False,
        flags_win: bool = False,
        mark_start: bool = False,
    ) -> Self:
        """Make a practice game on these mines, or raise `ValueError`.

        Its first reveal may lose. With `mark_start`, `start` is a safe cell to begin with.
        """
        board = board_of(layout)
        game = cls(Level(board.rows, board.cols, board.mines), no_guess=no_guess, flags_win=flags_win)
        game._field = Minefield(board)
        game.practice = True
        if mark_start:
            game.start = divmod(safe_start(board), board.cols)
        return game

    @classmethod
    def restored(cls, saved: SavedGame) -> Self:
        """Rebuild the `saved` game, paused. It raises `ValueError` if no game could have been so."""
        game = cls.from_layout(saved.layout, no_guess=saved.no_guess, flags_win=saved.flags_win)
        game._field = Minefield.showing(saved.layout, saved.visible)
        if saved.start is not None:
            game.start = divmod(saved.start, game.level.cols)
        game.status, game.paused = SoloStatus.PLAYING, True
        game.assisted, game.practice = saved.assisted, saved.practice
        game._clicks, game._timer = saved.clicks, _Stopwatch(float(saved.seconds))
        return game

    def saved(self, now_s: float) -> SavedGame:
        if self.status is not SoloStatus.PLAYING:
            raise ValueError("only a game in progress can be saved")
        return SavedGame(
            layout=layout_of(self._field.board),
            visible=self._field.rows(),
            seconds=self.elapsed_s(now_s),
            clicks=self._clicks,
            start=None if self.start is None else self._cell(*self.start),
            no_guess=self.no_guess,
            flags_win=self._flags_win,
            assisted=self.assisted,
            practice=self.practice,
        )

    def again(self) -> Self:
        """Make a practice game on the same mines."""
        game = self.from_layout(self.layout(), no_guess=self.no_guess, flags_win=self._flags_win)
        game.start = self.start
        return game

    @property
    def over(self) -> bool:
        return self.status in (SoloStatus.WON, SoloStatus.LOST)

    @property
    def needs_mines(self) -> bool:
        """This is true while the next reveal has to place the mines first. See `plan_mines`."""
        return not self._field.mines

    @property
    def marked_start(self) -> Cell | None:
        return self.start if self._field.board.hidden_count == self.level.cells and not self.paused else None

    @property
    def mines_left(self) -> int:
        """The mine counter goes below zero with too many flags."""
        return self.level.mines - len(self._field.flags)

    def elapsed_s(self, now_s: float) -> float:
        return self._timer.elapsed_s(now_s)

    def symbol(self, row: int, col: int) -> str:
        """Return `.`, `F` or a digit; after a loss, also `!` (it went off), `*` or `X` (a wrong flag)."""
        cell = self._cell(row, col)
        return HIDDEN if self.paused else self._field.symbol(cell)

    def visible_rows(self) -> list[str]:
        return [HIDDEN * self.level.cols] * self.level.rows if self.paused else self._field.rows()

    def layout(self) -> list[str]:
        """Return where the mines are. Asking before the end makes this a practice game."""
        if self.needs_mines:
            raise ValueError("the board has no mines until the first reveal")
        if not self.over:
            self.practice = True
        return layout_of(self._field.board)

    def figures(self) -> Figures:
        if not self.over:
            raise ValueError("the figures would give the board away, so they wait until the game is over")
        return figures_of(self._field.board, self._clicks, self.elapsed_s(now_s=0))  # the timer has stopped

    def assist(self) -> Snapshot:
        """Mark the game as assisted, and return what hints and odds are worked out from."""
        if self.over or self.paused:
            raise ValueError("the game is over or paused, so it has no hints or odds")
        self.assisted = True
        return self._snapshot(self._field)

    def before_loss(self) -> Snapshot:
        """Return the board before the losing click. Its hint tells whether a safe move existed."""
        return self._snapshot(self._field_before_loss())

    def plan_mines(self, row: int, col: int) -> list[Cell]:
        """Choose mines for a first reveal here. The game is left as it is, so any thread may call this.

        `reveal` calls this by itself. A no-guess board can take seconds, though, or raise `NoGuessError`,
        so a window plans in the background and then calls `lay_mines` and `reveal`.
        """
        place = no_guess_mines if self.no_guess else random_mines
        return self._pairs(place(self.level, self._cell(row, col), self._rng))

    def lay_mines(self, cells: Iterable[Cell]) -> None:
        mines = frozenset(self._cell(row, col) for row, col in cells)
        if self.status is not SoloStatus.READY or len(mines) != self.level.mines:
            raise ValueError(f"lay exactly {self.level.mines} mines, before the first reveal")
        self._field = Minefield(Board(self.level.rows, self.level.cols, mines), self._field.flags)

    def reveal(self, row: int, col: int, now_s: float) -> list[Cell]:
        if not self._take_click() or self.symbol(row, col) != HIDDEN:
            return []
        if self.needs_mines:
            self.lay_mines(self.plan_mines(row, col))
        if self.status is SoloStatus.READY:
            self.status = SoloStatus.PLAYING
            self._timer.start(now_s)
        cell = self._cell(row, col)
        if self.start is None and cell not in self._field.mines:
            self.start = row, col
        return self._after(self._field.open([cell]), now_s)

    def chord(self, row: int, col: int, now_s: float) -> list[Cell]:
        """Reveal the other neighbours of a number that has as many flags around it."""
        neighbours = self._field.board.neighbours(self._cell(row, col))
        flags = self._field.flags.intersection(neighbours)
        if not self._take_click() or self.symbol(row, col) != str(len(flags)):
            return []
        return self._after(self._field.open(neighbours), now_s)

    def toggle_flag(self, row: int, col: int, now_s: float) -> list[Cell]:
        if not self._take_click() or self.symbol(row, col) not in (HIDDEN, FLAG):
            return []
        return self._after(self._field.toggle_flag(self._cell(row, col)), now_s)

    def pause(self, now_s: float) -> None:
        """Stop the timer of a game in progress. Until `resume`, every cell is hidden and no move is made."""
        if self.status is SoloStatus.PLAYING:
            self.paused = True
            self._timer.stop(now_s)

    def resume(self, now_s: float) -> None:
        if self.paused:
            self.paused = False
            self._timer.start(now_s)

    def undo(self, now_s: float) -> None:
        """Take back the losing click. The game goes on as practice."""
        self._field = self._field_before_loss()
        self.status, self.practice = SoloStatus.PLAYING, True
        self._timer.start(now_s)

    def _take_click(self) -> bool:
        if self.over or self.paused:
            return False
        self._clicks += 1
        return True

    def _after(self, changed: set[int], now_s: float) -> list[Cell]:
        """End the game if this change did."""
        field = self._field
        all_flagged = self._flags_win and field.flags == field.mines
        if field.exploded:
            self.status = SoloStatus.LOST
        elif self.status is SoloStatus.PLAYING and (field.cleared or all_flagged):
            self.status = SoloStatus.WON
            changed = changed | field.flag_every_mine()
        if self.over:
            # The records keep milliseconds. A finer time could round to another hundredth than its record.
            self._timer = _Stopwatch(round(self.elapsed_s(now_s), 3))
        return self._pairs(changed)

    def _field_before_loss(self) -> Minefield:
        if self.status is not SoloStatus.LOST:
            raise ValueError("the game is not lost, so it has no losing click")
        return self._field.before_last_open()

    def _snapshot(self, field: Minefield) -> Snapshot:
        return Snapshot(tuple(field.rows()), self.level.mines, not self.practice, self.start)

    def _cell(self, row: int, col: int) -> int:
        if not (0 <= row < self.level.rows and 0 <= col < self.level.cols):
            raise IndexError(f"row {row}, column {col} is off the board")
        return row * self.level.cols + col

    def _pairs(self, cells: Iterable[int]) -> list[Cell]:
        return [divmod(cell, self.level.cols) for cell in sorted(cells)]


class _Stopwatch:
    def __init__(self, elapsed_s: float = 0.0) -> None:
        self._earlier_s = elapsed_s
        self._started_s: float | None = None

    def start(self, now_s: float) -> None:
        if self._started_s is None:
            self._started_s = now_s

    def stop(self, now_s: float) -> None:
        self._earlier_s = self.elapsed_s(now_s)
        self._started_s = None

    def elapsed_s(self, now_s: float) -> float:
        if self._started_s is None:
            return self._earlier_s
        return self._earlier_s + (now_s - self._started_s)
