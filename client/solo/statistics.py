"""Games, wins and streaks at each level, shared by the terminal game and the window."""

from collections.abc import Callable
from typing import Any

from attrs import asdict, field, frozen
from attrs.validators import and_, ge, instance_of

from minepot.engine import LEVELS, SoloGame, SoloStatus

from ..files.best_times import table_for, table_name
from ..files.user_files import DamagedFile, JsonFile, data_folder

_COUNT = and_(instance_of(int), ge(0))


@frozen
class Tally:
    games: int = field(default=0, validator=_COUNT)
    wins: int = field(default=0, validator=_COUNT)
    streak: int = field(default=0, validator=_COUNT)
    best_streak: int = field(default=0, validator=_COUNT)

    def after(self, won: bool) -> "Tally":
        if not won:
            return Tally(self.games + 1, self.wins, 0, self.best_streak)
        return Tally(self.games + 1, self.wins + 1, self.streak + 1, max(self.best_streak, self.streak + 1))


class Statistics:
    """Both methods raise `OSError` where the data folder cannot be used."""

    def __init__(self, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / "statistics.json", 1, _parse, _unparse, on_damaged)

    def load(self, no_guess: bool = False) -> dict[str, Tally]:
        """The tally of every level in `LEVELS`."""
        tallies = self._file.load()
        return {name: tallies.get(table_name(name, no_guess), Tally()) for name in LEVELS}

    def record(self, game: SoloGame) -> Tally | None:
        """Count a game that has ended or is given up, if it is one that counts. Returns its level's tally."""
        name = table_for(game)
        if game.status is SoloStatus.READY or name is None:
            return None

        def add(tallies: dict[str, Tally]) -> dict[str, Tally]:
            return {**tallies, name: tallies.get(name, Tally()).after(game.status is SoloStatus.WON)}

        return self._file.update(add)[name]


def _parse(fields: dict[str, Any]) -> dict[str, Tally]:
    return {name: Tally(**counts) for name, counts in fields.items()}


def _unparse(tallies: dict[str, Tally]) -> dict[str, Any]:
    return {name: asdict(tally) for name, tally in tallies.items()}
