"""A `Position` holds what a player knows about a board, and deduces what one or two numbers prove.

Each cell is in one of four states: `unknown`, known to be among the `mines`, proved `safe` but not yet
revealed, or revealed. Knowledge only grows, through `settle` and `learn`, so a solver keeps one position
for a whole game and pays only for what each move changes. A set of cells is a *bitboard*: an integer with
the bit `row * cols + col` set for each member.

Each revealed number that touches unknown cells has a *clue*: those cells, and how many mines it still
needs among them. Settling a cell updates the clues around it, and queues them for two rules.

- Singles: if a clue needs no mine, its cells are safe. If it needs as many as it has cells, all are mines.
- Pairs: if clue A needs k more mines than clue B, and has just k cells that B lacks, those k are mines.
  The rest of A's mines then lie in the shared cells and satisfy B, so B's other cells are safe.

These rules are cheap and make most of a game's moves, but they miss whatever takes three numbers or the
mine total. The `odds` package finds that. A clue that needs fewer than no mines, or more than it has cells,
raises `ImpossiblePositionError`, and leaves the position unusable: try a supposition on a `copy`.
"""

import re
from collections.abc import Sequence
from copy import copy
from typing import Self

from .bitboards import members, neighbour_masks
from .board import HIDDEN, MINE
from .budget import Budget
from .cells import MAX_SIDE, cell_name
from .errors import BadBoardError, ImpossiblePositionError

FLAG = "F"

Clue = tuple[int, int]

_SYMBOLS = HIDDEN + MINE + FLAG + "012345678"
_STRAY = re.compile(f"[^{re.escape(_SYMBOLS)}]")
_HIDDEN_BITS = str.maketrans(dict.fromkeys(_SYMBOLS, "0") | {HIDDEN: "1"})
_MINE_BITS = str.maketrans(dict.fromkeys(_SYMBOLS, "0") | {MINE: "1", FLAG: "1"})


class Position:
    def __init__(self, rows: int, cols: int, total_mines: int) -> None:
        self.rows = rows
        self.cols = cols
        self.total_mines = total_mines
        self.around = neighbour_masks(rows, cols)
        self.unknown = (1 << rows * cols) - 1
        self.mines = 0  # revealed, flagged or proved
        self.safe = 0  # proved, and not yet revealed
        self.clues: dict[int, Clue] = {}  # by the cell of each number that still touches an unknown cell
        self.numbers = 0  # the keys of `clues`
        self._unpaired: set[int] = set()  # clues that changed since they were last compared with others
        self._unread: list[int] = []  # clues that changed since they were last looked at alone

    @classmethod
    def from_rows(cls, rows: Sequence[str], total_mines: int) -> Self:
        check_shape(rows)
        position = cls(len(rows), len(rows[0]), total_mines)
        text = "".join(rows)
        position.unknown = int(text.translate(_HIDDEN_BITS)[::-1], 2)
        position.mines = int(text.translate(_MINE_BITS)[::-1], 2)
        for cell, symbol in enumerate(text):
            if symbol.isdigit():
                position._add_clue(cell, int(symbol))
        return position

    @property
    def mines_left(self) -> int:
        return self.total_mines - self.mines.bit_count()

    def touching(self, cells: int) -> int:
        """Return the neighbours of these cells."""
        found = 0
        while cells:
            cell = cells.bit_length() - 1
            found |= self.around[cell]
            cells ^= 1 << cell
        return found

    def copy(self) -> Self:
        twin = copy(self)
        twin.clues = self.clues.copy()
        twin._unpaired = self._unpaired.copy()
        twin._unread = self._unread.copy()
        return twin

    def learn(self, cell: int, number: int) -> None:
        """Record that `cell` was revealed and shows `number`."""
        bit = 1 << cell
        if self.unknown & bit:
            self.settle(safe=bit)
        self.safe &= ~bit
        self._add_clue(cell, number)

    def settle(self, safe: int = 0, mines: int = 0) -> None:
        """Record that these unknown cells are safe, and those are mines."""
        self.safe |= safe
        self.mines |= mines
        self.unknown ^= safe | mines
        for number in members(self.touching(safe | mines) & self.numbers):
            cells, need = self.clues[number]
            self._set_clue(number, cells & self.unknown, need - (cells & mines).bit_count())

    def apply_singles(self) -> None:
        """Settle the cells around each number that has all its mines, or only just room for them."""
        while self._unread:
            if clue := self.clues.get(self._unread.pop()):
                cells, need = clue
                if need == 0:
                    self.settle(safe=cells)
                elif need == cells.bit_count():
                    self.settle(mines=cells)

    def apply_pairs(self, budget: Budget) -> None:
        """Settle all that single numbers and pairs of numbers prove."""
        # An offset may wrap round the edge, which is harmless: the rule holds for any two clues.
        offsets = [row * self.cols + col for row in range(-2, 3) for col in range(-2, 3) if row or col]
        self.apply_singles()
        while self._unpaired:
            number = self._unpaired.pop()
            if number in self.clues:
                budget.spend(len(offsets))
                self._compare(number, offsets)

    def contradiction(self, number: int) -> ImpossiblePositionError:
        row, col = divmod(number, self.cols)
        return ImpossiblePositionError(
            f"no layout of mines fits the number at {cell_name(row, col)} (row {row + 1}, column {col + 1}); "
            "check it and the numbers and flags near it",
            (row, col),
        )

    def _compare(self, number: int, offsets: list[int]) -> None:
        """Apply the rule for pairs to this clue and each clue near it, until one pair proves something."""
        clues = self.clues
        cells, need = clues[number]
        for offset in offsets:
            if number + offset not in clues:
                continue
            other_cells, other_need = clues[number + offset]
            shared = cells & other_cells
            if not shared or cells == other_cells:
                continue
            own, others = cells ^ shared, other_cells ^ shared
            if need - other_need == own.bit_count():
                self.settle(safe=others, mines=own)
            elif other_need - need == others.bit_count():
                self.settle(safe=own, mines=others)
            else:
                continue
            self._unpaired.add(number)
            self.apply_singles()
            return

    def _add_clue(self, cell: int, number: int) -> None:
        around = self.around[cell]
        cells, need = around & self.unknown, number - (around & self.mines).bit_count()
        if cells or need:
            self.numbers |= 1 << cell
            self._set_clue(cell, cells, need)

    def _set_clue(self, number: int, cells: int, need: int) -> None:
        if not 0 <= need <= cells.bit_count():
            raise self.contradiction(number)
        if cells:
            self.clues[number] = cells, need
            self._unread.append(number)
            self._unpaired.add(number)
        else:
            del self.clues[number]
            self.numbers ^= 1 << number


def obvious_cells(rows: Sequence[str]) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the hidden cells that single numbers prove safe, and those they prove mines, as (row, column).

    Each deduction is used for the next. Revealed mines and flags count as mines.
    """
    position = Position.from_rows(rows, total_mines=0)  # single numbers never look at the total
    shown_mines = position.mines
    position.apply_singles()
    safe, mines = members(position.safe), members(position.mines ^ shown_mines)
    return (
        [divmod(cell, position.cols) for cell in reversed(safe)],
        [divmod(cell, position.cols) for cell in reversed(mines)],
    )


def check_shape(rows: Sequence[str]) -> None:
    if isinstance(rows, str):
        raise BadBoardError("the board is one string; give a list with a string for each row")
    if not rows or not rows[0]:
        raise BadBoardError("the board is empty; give it at least one row of cells")
    for row, text in enumerate(rows):
        if stray := _STRAY.search(text):
            raise BadBoardError(
                f"row {row + 1}, column {stray.start() + 1} holds {stray[0]!r}; "
                "write . for hidden, 0 to 8, * for a revealed mine or F for a flag"
            )
        if len(text) != len(rows[0]):
            raise BadBoardError(
                f"row {row + 1} has {len(text)} cells but row 1 has {len(rows[0])}; make them equally long"
            )
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise BadBoardError(
            f"the board has {len(rows)} rows and {len(rows[0])} columns; the most is {MAX_SIDE} of each"
        )
