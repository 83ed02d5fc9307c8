"""The ledger records what becomes of each game. Trouble with the files is reported, and never ends a game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from attrs import asdict, frozen

from minepot.engine import SoloGame, SoloStatus
from minepot.engine.solo import SavedGame
from minepot.runtime.home import data_folder

from ..files.best_times import BestTimes
from ..files.user_files import DamagedFile, JsonFile
from .statistics import Statistics, WinCount

MOST_KEPT = 10

_TOO_MANY = 10**9


@frozen
class Recorded:
    """This is what a game did to the records. Both are None for a game that does not count."""

    place: int | None = None  # among the best times
    win_count: WinCount | None = None


class Ledger:
    def __init__(self, kept_file_name: str, on_trouble: Callable[[DamagedFile | OSError], None]) -> None:
        self._on_trouble = on_trouble
        self._times = BestTimes(on_trouble)
        self._statistics = Statistics(on_trouble)
        self._kept = _KeptGames(kept_file_name, on_trouble)

    def close(self, game: SoloGame) -> Recorded:
        """Record a game that is won, lost or given up."""
        if game.status is SoloStatus.READY:
            return Recorded()
        place = win_count = None
        with self._reporting():
            place = self._times.record(game, date.today())
            win_count = self._statistics.record(game)
            self._kept.drop(game.layout())
        return Recorded(place, win_count)

    def keep(self, game: SoloGame, now_s: float) -> bool:
        """Store a game in progress, and return whether it was stored."""
        if game.status is SoloStatus.PLAYING:
            with self._reporting():
                self._kept.keep(game.saved(now_s))
                return True
        return False

    def kept(self) -> list[SoloGame]:
        """Return the unfinished games, paused, with the latest first."""
        with self._reporting():
            return self._kept.load()
        return []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as trouble:
            self._on_trouble(trouble)


class _KeptGames:
    """A game is known by its mines. Every method raises `OSError` where the data folder cannot be used."""

    def __init__(self, file_name: str, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / file_name, 1, _parse, _unparse, on_damaged)

    def load(self) -> list[SoloGame]:
        """Return the unfinished games, paused, with the latest first."""
        return [SoloGame.restored(saved) for saved in self._file.load()]

    def keep(self, saved: SavedGame) -> None:
        self._file.update(lambda games: [saved, *_without(games, saved.layout)][:MOST_KEPT])

    def drop(self, layout: list[str]) -> None:
        if any(saved.layout == layout for saved in self._file.load()):
            self._file.update(lambda games: _without(games, layout))


def _without(games: list[SavedGame], layout: list[str]) -> list[SavedGame]:
    return [saved for saved in games if saved.layout != layout]


def _parse(fields: dict[str, Any]) -> list[SavedGame]:
    games = [SavedGame(**saved) for saved in fields.get("games", [])[:MOST_KEPT]]
    for saved in games:
        SoloGame.restored(saved)  # raises for a game that cannot be
        if max(saved.seconds, saved.clicks) >= _TOO_MANY:
            raise ValueError("a game's time or clicks are out of range")
    return games


def _unparse(games: list[SavedGame]) -> dict[str, Any]:
    return {"games": [asdict(saved) for saved in games]}
