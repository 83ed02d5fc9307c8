"""Hints and odds are worked out from a snapshot, so that the game can go on meanwhile."""

from attrs import frozen

from .board import HIDDEN
from .odds import Odds, mine_odds
from .position import FLAG
from .solvers import Hint, hint


@frozen
class Snapshot:
    """This is the visible board at one moment. Its methods may take 1.5 s, and may run on any thread.

    A board that was laid out in advance does not promise a safe first reveal, except at a `known_start`.
    """

    rows: tuple[str, ...]
    mines: int
    first_is_safe: bool = True
    known_start: tuple[int, int] | None = None

    def odds(self) -> Odds:
        """This calls `mine_odds`. `ImpossiblePositionError` means that the flags fit no layout."""
        if self.first_is_safe and self._untouched:
            return [[0.0] * len(row) for row in self.rows]
        if self.known_start and self._untouched and (odds := self._odds_beside(*self.known_start)):
            return odds
        return mine_odds(self.rows, self.mines)

    def hint(self) -> Hint:
        if self.first_is_safe or not self._untouched:
            return hint(self.rows, self.mines)
        if self.known_start:
            return Hint(*self.known_start, odds=0.0)
        return Hint(0, 0, odds=self.mines / len("".join(self.rows)))  # a corner is the likeliest to be a zero

    def _odds_beside(self, row: int, col: int) -> Odds | None:
        """Share the safe start's chance among the other hidden cells, unless the flags disagree."""
        hidden = "".join(self.rows).count(HIDDEN)
        left = self.mines - "".join(self.rows).count(FLAG)
        if self.rows[row][col] == FLAG or not 0 <= left < hidden:
            return None
        chance = left / max(hidden - 1, 1)
        odds: Odds = [[1.0 if symbol == FLAG else chance for symbol in symbols] for symbols in self.rows]
        odds[row][col] = 0.0
        return odds

    @property
    def _untouched(self) -> bool:
        return not any(symbol.isdigit() for row in self.rows for symbol in row)
