"""The solo game. It does no I/O and reads no clock: each move is handed the time, in seconds."""

from collections.abc import Iterable
from enum import Enum
from random import Random

from attrs import frozen

from .board import HIDDEN, MINE, Board
from .levels import Level, random_mines
from .no_guess import check_no_guess_density, no_guess_mines
from .odds import Odds, mine_odds
from .position import FLAG
from .solvers import Hint, hint

EXPLODED = "!"
WRONG_FLAG = "X"

Cell = tuple[int, int]


class SoloStatus(Enum):
    READY = "ready"  # nothing is revealed, and the timer has not started
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


@frozen
class Snapshot:
    """The visible board at one moment. Its methods may take 1.5 s, and may run on any thread."""

    rows: tuple[str, ...]
    mines: int

    def odds(self) -> Odds:
        """As `mine_odds`. `ImpossiblePositionError` means that the flags fit no layout."""
        if not any(symbol.isdigit() for row in self.rows for symbol in row):
            return [[0.0] * len(row) for row in self.rows]  # the first reveal is always safe
        return mine_odds(self.rows, self.mines)

    def hint(self) -> Hint:
        return hint(self.rows, self.mines)


class SoloGame:
    """One game. A move returns the cells whose `symbol` changed: none, if the rules ignore it.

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
        self.assisted = False  # a hint or the odds were asked for, so the time is no record
        self._flags_win = flags_win
        self._rng = rng or Random()
        self._board = Board(level.rows, level.cols, ())  # stands in until the first reveal
        self._mines: frozenset[int] = frozenset()
        self._flags: set[int] = set()
        self._started_s = self._ended_s = 0.0

    @property
    def over(self) -> bool:
        return self.status in (SoloStatus.WON, SoloStatus.LOST)

    @property
    def needs_mines(self) -> bool:
        """Whether the next reveal has to place the mines first. See `plan_mines`."""
        return not self._mines

    @property
    def mines_left(self) -> int:
        """The mine counter. It goes below zero with too many flags."""
        return self.level.mines - len(self._flags)

    def elapsed_s(self, now_s: float) -> float:
        return (now_s if self.status is SoloStatus.PLAYING else self._ended_s) - self._started_s

    def symbol(self, row: int, col: int) -> str:
        """`.`, `F` or a digit. A lost game adds `!` a mine that went off, `*` a mine, `X` a wrong flag."""
        cell = self._cell(row, col)
        lost = self.status is SoloStatus.LOST
        if cell in self._flags:
            return WRONG_FLAG if lost and cell not in self._mines else FLAG
        if self._board.is_hidden(cell):
            return MINE if lost and cell in self._mines else HIDDEN
        return EXPLODED if cell in self._mines else self._board.solution[cell]

    def visible_rows(self) -> list[str]:
        cols = range(self.level.cols)
        return ["".join([self.symbol(row, col) for col in cols]) for row in range(self.level.rows)]

    def assist(self) -> Snapshot:
        """Mark the game as assisted, and return what hints and odds are worked out from."""
        if self.over:
            raise ValueError("the game is over, so it has no hints or odds")
        self.assisted = True
        return Snapshot(tuple(self.visible_rows()), self.level.mines)

    def plan_mines(self, row: int, col: int) -> list[Cell]:
        """Mines to suit a first reveal here. It leaves the game as it is, so it may run on any thread.

        `reveal` calls this by itself. A no-guess board can take seconds, though, or raise `NoGuessError`,
        so a window plans in the background and then calls `lay_mines` and `reveal`.
        """
        place = no_guess_mines if self.no_guess else random_mines
        return self._pairs(place(self.level, self._cell(row, col), self._rng))

    def lay_mines(self, cells: Iterable[Cell]) -> None:
        mines = frozenset(self._cell(row, col) for row, col in cells)
        if self.status is not SoloStatus.READY or len(mines) != self.level.mines:
            raise ValueError(f"lay exactly {self.level.mines} mines, before the first reveal")
        self._mines = mines
        self._board = Board(self.level.rows, self.level.cols, mines)

    def reveal(self, row: int, col: int, now_s: float) -> list[Cell]:
        if self.over or self.symbol(row, col) != HIDDEN:
            return []
        if self.status is SoloStatus.READY:
            if self.needs_mines:
                self.lay_mines(self.plan_mines(row, col))
            self.status = SoloStatus.PLAYING
            self._started_s = now_s
        return self._open([self._cell(row, col)], now_s)

    def chord(self, row: int, col: int, now_s: float) -> list[Cell]:
        """Reveal the other neighbours of a number that has as many flags around it."""
        neighbours = self._board.neighbours[self._cell(row, col)]
        if self.over or self.symbol(row, col) != str(len(self._flags.intersection(neighbours))):
            return []
        return self._open(neighbours, now_s)

    def toggle_flag(self, row: int, col: int, now_s: float) -> list[Cell]:
        if self.over or self.symbol(row, col) not in (HIDDEN, FLAG):
            return []
        cell = self._cell(row, col)
        self._flags ^= {cell}
        return self._pairs({cell} | self._win_if_done(now_s))

    def _open(self, cells: Iterable[int], now_s: float) -> list[Cell]:
        opened = set(self._board.reveal(cells, self._flags))
        if opened.isdisjoint(self._mines):
            return self._pairs(opened | self._win_if_done(now_s))
        self.status, self._ended_s = SoloStatus.LOST, now_s
        return self._pairs(opened | (self._mines ^ self._flags))

    def _win_if_done(self, now_s: float) -> set[int]:
        """Returns the mines that a win flags."""
        cleared = self._board.hidden_count == self.level.mines
        all_flagged = self._flags_win and self._flags == self._mines
        if self.status is not SoloStatus.PLAYING or not (cleared or all_flagged):
            return set()
        self.status, self._ended_s = SoloStatus.WON, now_s
        unflagged = set(self._mines - self._flags)
        self._flags |= unflagged
        return unflagged

    def _cell(self, row: int, col: int) -> int:
        if not (0 <= row < self.level.rows and 0 <= col < self.level.cols):
            raise IndexError(f"row {row}, column {col} is off the board")
        return row * self.level.cols + col

    def _pairs(self, cells: Iterable[int]) -> list[Cell]:
        return [divmod(cell, self.level.cols) for cell in sorted(cells)]
