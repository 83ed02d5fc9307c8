"""The statistics count games, wins and streaks at each level, for the terminal and the window alike."""

from collections.abc import Callable
from typing import Any

from attrs import asdict, astuple, frozen

from minepot.engine import LEVELS, SoloGame, SoloStatus
from minepot.runtime.home import data_folder

from ..files.best_times import table_for, table_name
from ..files.user_files import DamagedFile, JsonFile

_TOO_MANY = 10**9


@frozen
class WinCount:
    games: int = 0
    wins: int = 0
    streak: int = 0
    best_streak: int = 0

    def after(self, won: bool) -> "WinCount":
        if not won:
            return WinCount(self.games + 1, self.wins, 0, self.best_streak)
        return WinCount(
            self.games + 1, self.wins + 1, self.streak + 1, max(self.best_streak, self.streak + 1)
        )


class Statistics:
    """Both methods raise `OSError` where the data folder cannot be used."""

    def __init__(self, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / "statistics.json", 1, _parse, _unparse, on_damaged)

    def load(self, no_guess: bool = False) -> dict[str, WinCount]:
        """Return the count of every level in `LEVELS`."""
        win_counts = self._file.load()
        return {name: win_counts.get(table_name(name, no_guess), WinCount()) for name in LEVELS}

    def record(self, game: SoloGame) -> WinCount | None:
        """Add a game that has ended or is given up, if it counts, and return its level's new count."""
        name = table_for(game)
        if name is None:
            return None

        def add(win_counts: dict[str, WinCount]) -> dict[str, WinCount]:
            return {**win_counts, name: win_counts.get(name, WinCount()).after(game.status is SoloStatus.WON)}

        return self._file.update(add)[name]


def _parse(fields: dict[str, Any]) -> dict[str, WinCount]:
    win_counts = {name: WinCount(**saved) for name, saved in fields.items()}
    counts = (count for win_count in win_counts.values() for count in astuple(win_count))
    if not all(isinstance(count, int) and 0 <= count < _TOO_MANY for count in counts):
        raise ValueError("a count is out of range")
    return win_counts


def _unparse(win_counts: dict[str, WinCount]) -> dict[str, Any]:
    return {name: asdict(win_count) for name, win_count in win_counts.items()}
