"""Writes down what becomes of each game. Trouble with the files is reported, and never ends a game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date

from attrs import frozen

from minepot.engine import SoloGame, SoloStatus

from ..files.best_times import BestTimes
from ..files.user_files import DamagedFile
from .kept_games import KeptGames
from .statistics import Statistics, Tally


@frozen
class Standing:
    """How a game left the records. Both are None for a game that does not count."""

    place: int | None = None  # among the best times
    tally: Tally | None = None


class Ledger:
    def __init__(self, kept_file_name: str, on_trouble: Callable[[DamagedFile | OSError], None]) -> None:
        self._on_trouble = on_trouble
        self._times = BestTimes(on_trouble)
        self._statistics = Statistics(on_trouble)
        self._kept = KeptGames(kept_file_name, on_trouble)

    def close(self, game: SoloGame) -> Standing:
        """The game is won, lost or given up."""
        if game.status is SoloStatus.READY:
            return Standing()
        place = tally = None
        with self._reporting():
            place = self._times.record(game, date.today())
            tally = self._statistics.record(game)
            self._kept.drop(game.layout())
        return Standing(place, tally)

    def keep(self, game: SoloGame, now_s: float) -> bool:
        """False if the game is not in progress, or could not be kept."""
        if game.status is SoloStatus.PLAYING:
            with self._reporting():
                self._kept.keep(game.saved(now_s))
                return True
        return False

    def kept(self) -> list[SoloGame]:
        """Paused, and the latest first."""
        with self._reporting():
            return self._kept.load()
        return []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as trouble:
            self._on_trouble(trouble)
