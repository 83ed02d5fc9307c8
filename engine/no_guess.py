"""This module makes boards that logic alone clears from the first reveal.

Drawing boards until one needs no guess is hopeless if they are large or dense. So one random board is
played with the logic that people use (single numbers, pairs of numbers and the mine counter), and repaired
wherever that gets stuck. There are two repairs, and both keep the number of mines.

- Choose a number, and trade mines between its unknown neighbours and other unknown cells, until those
  neighbours are all safe or all mines. The number then proves them, and the game goes on.
- If there is no such number or trade, move one mine from the stuck area to anywhere, and end that game.

A repair changes numbers that earlier deductions used. So the board is played again from the start, and is
accepted only after a whole game with no repair. That last game is the guarantee. The search need not
converge, so it is bounded, and the boards that it finds are not a uniform sample of all that need no guess.
"""

from random import Random

from .bitboards import mask_of, members
from .budget import Budget
from .errors import NoGuessError
from .levels import Level, minable_cells
from .position import Position

_MAX_GAMES = 400
_MAX_CELLS_PLAYED = 800_000  # a few seconds


def most_no_guess_mines(rows: int, cols: int) -> int:
    """Beyond this many mines, repairs spoil as much as they mend."""
    percent = 40 if rows * cols <= 500 else 30
    return rows * cols * percent // 100


def check_no_guess_density(level: Level) -> None:
    most = most_no_guess_mines(level.rows, level.cols)
    if level.mines > most:
        raise NoGuessError(
            f"{level.mines} mines in {level.cells} cells are too dense for a no-guess board; "
            f"choose at most {most}, or allow guessing"
        )


def no_guess_mines(level: Level, first: int, rng: Random) -> list[int]:
    """Return the cells of the mines, or raise `NoGuessError`."""
    minable = minable_cells(level, first)
    draft = _Draft(level, mask_of(rng.sample(minable, level.mines)), mask_of(minable), rng)
    for _ in range(min(_MAX_GAMES, _MAX_CELLS_PLAYED // level.cells)):
        if draft.play_and_repair(first):
            return members(draft.mines)
    raise NoGuessError(
        f"found no no-guess board of {level.rows} rows by {level.cols} columns with {level.mines} mines "
        "from that cell; start elsewhere, choose fewer mines, or allow guessing"
    )


class _Draft:
    def __init__(self, level: Level, mines: int, minable: int, rng: Random) -> None:
        self.mines = mines
        self._level = level
        self._minable = minable
        self._rng = rng

    def play_and_repair(self, first: int) -> bool:
        """Play one game, and return whether it was won with no repair."""
        position = Position(self._level.rows, self._level.cols, self._level.mines)
        position.settle(safe=1 << first)
        flawless = True
        while not self._play_until_stuck(position):
            flawless = False
            if not self._resolve_a_clue(position):
                self._disturb(position)
                break
        return flawless

    def _play_until_stuck(self, position: Position) -> bool:
        """Return whether the mine counter tells the rest."""
        position.apply_pairs(Budget())
        while position.safe:
            while position.safe:
                self._show(position, position.safe)
                position.apply_singles()
            position.apply_pairs(Budget())
        return position.mines_left in (0, position.unknown.bit_count())

    def _show(self, position: Position, cells: int) -> None:
        for cell in members(cells):
            position.learn(cell, (position.around[cell] & self.mines).bit_count())

    def _resolve_a_clue(self, position: Position) -> bool:
        """Make one number's unknown cells all safe or all mines, by trading with other unknown cells."""
        if not position.clues:
            return False
        cells, need = self._rng.choice(list(position.clues.values()))
        mines, safe = position.unknown & self.mines, position.unknown & ~self.mines
        trades = [(cells & mines, safe & ~cells), (cells & safe, mines & ~cells)]
        if 2 * need + self._rng.random() > cells.bit_count() + 0.5:
            trades.reverse()  # prefer the trade that moves fewer mines
        for inside, outside in trades:
            if outside.bit_count() >= inside.bit_count():
                moved = inside | self._sample(outside, inside.bit_count())
                self.mines ^= moved
                self._show(position, position.touching(moved) & position.numbers)
                return True
        return False

    def _disturb(self, position: Position) -> None:
        """The last cells are a 50/50, or walled in by mines: move one mine there to anywhere else."""
        in_the_way = (position.unknown | position.touching(position.unknown)) & self.mines
        if free := self._minable & ~self.mines:
            self.mines ^= self._sample(in_the_way, 1) | self._sample(free, 1)

    def _sample(self, cells: int, count: int) -> int:
        return mask_of(self._rng.sample(members(cells), count))
