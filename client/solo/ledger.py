"""The ledger records what becomes of each game. Trouble with the files is reported, and never ends a game."""

from collections.abc import Callable
from datetime import date
from typing import Any

from attrs import asdict, frozen

from minepot.engine import SoloGame, SoloStatus
from minepot.engine.solo import SavedGame
from minepot.runtime.home import data_folder

from ..files.best_times import BestTimes
from ..files.user_files import JsonFile, Trouble, reporting
from .statistics import Statistics, WinCount

MOST_KEPT = 10

_TOO_MANY = 10**9


@frozen
class Recorded:
    """This is what a game did to the records. Both are None for a game that does not count."""

    place: int | None = None  # among the best times
    win_count: WinCount | None = None


class Ledger:
    """An unfinished game is known by its mines."""

    def __init__(self, kept_file_name: str, on_trouble: Callable[[Trouble], None]) -> None:
        self._on_trouble = on_trouble
        self._times = BestTimes(on_trouble)
        self._statistics = Statistics(on_trouble)
        self._kept = JsonFile(data_folder() / kept_file_name, 1, _parse, _unparse, on_trouble)

    def close(self, game: SoloGame) -> Recorded:
        """Record a game that is won, lost or given up."""
        if game.status is SoloStatus.READY:
            return Recorded()
        place = win_count = None
        with reporting(self._on_trouble):
            place = self._times.record(game, date.today())
            win_count = self._statistics.record(game)
            layout = game.layout()  # last, as a look at the mines makes an unfinished game practice
            if any(saved.layout == layout for saved in self._kept.load()):
                self._kept.update(lambda games: _without(games, layout))
        return Recorded(place, win_count)

    def keep(self, game: SoloGame, now_s: float) -> bool:
        """Store a game in progress, and return whether it was stored."""
        if game.status is SoloStatus.PLAYING:
            with reporting(self._on_trouble):
                saved = game.saved(now_s)
                self._kept.update(lambda games: [saved, *_without(games, saved.layout)][:MOST_KEPT])
                return True
        return False

    def kept(self) -> list[SoloGame]:
        """Return the unfinished games, paused, with the latest first."""
        with reporting(self._on_trouble):
            return [SoloGame.restored(saved) for saved in self._kept.load()]
        return []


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
