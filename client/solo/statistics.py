"""The statistics count games, wins and streaks at each level, for the terminal and the window alike."""

from collections.abc import Callable
from typing import Any

from attrs import asdict, astuple, field, frozen
from attrs.validators import and_, ge, instance_of

from minepot.engine import LEVELS, SoloGame, SoloStatus
from minepot.runtime.home import data_folder

from ..files.best_times import table_for, table_name
from ..files.user_files import DamagedFile, JsonFile

_COUNT = and_(instance_of(int), ge(0))
_TOO_MANY = 10**9


@frozen
class WinCount:
    games: int = field(default=0, validator=_COUNT)
    wins: int = field(default=0, validator=_COUNT)
    streak: int = field(default=0, validator=_COUNT)
    best_streak: int = field(default=0, validator=_COUNT)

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
        if game.status is SoloStatus.READY or name is None:
            return None

        def add(win_counts: dict[str, WinCount]) -> dict[str, WinCount]:
            return {**win_counts, name: win_counts.get(name, WinCount()).after(game.status is SoloStatus.WON)}

        return self._file.update(add)[name]


def _parse(fields: dict[str, Any]) -> dict[str, WinCount]:
    win_counts = {name: WinCount(**counts) for name, counts in fields.items()}
    if any(max(astuple(win_count)) >= _TOO_MANY for win_count in win_counts.values()):
        raise ValueError("a count is out of range")
    return win_counts


def _unparse(win_counts: dict[str, WinCount]) -> dict[str, Any]:
    return {name: asdict(win_count) for name, win_count in win_counts.items()}
