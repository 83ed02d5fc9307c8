"""The quickest solo wins at each level, shared by the terminal game and the window."""

from collections.abc import Callable
from datetime import date
from math import inf
from typing import Any

from attrs import frozen

from minepot.engine import LEVELS, SoloGame, SoloStatus
from minepot.runtime.home import data_folder

from .user_files import DamagedFile, JsonFile

KEPT_PER_LEVEL = 5

_NO_GUESS_SUFFIX = "-no-guess"


@frozen
class BestTime:
    seconds: float
    day: date


TimesByLevel = dict[str, list[BestTime]]


def table_name(level_name: str, no_guess: bool) -> str:
    """No-guess games are quicker and surer, so each level has a table of their own for them."""
    return level_name + _NO_GUESS_SUFFIX if no_guess else level_name


def table_for(game: SoloGame) -> str | None:
    """Return where this game's result belongs, unless it sets no record."""
    if game.assisted or game.practice or game.level.name not in LEVELS:
        return None
    return table_name(game.level.name, game.no_guess)


class BestTimes:
    """Both methods raise `OSError` where the data folder cannot be used."""

    def __init__(self, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / "best-times.json", 1, _parse, _unparse, on_damaged)

    def load(self, no_guess: bool = False) -> TimesByLevel:
        """Return the times of every level in `LEVELS`, quickest first."""
        times = self._file.load()
        return {name: times.get(table_name(name, no_guess), []) for name in LEVELS}

    def record(self, game: SoloGame, today: date) -> int | None:
        """Keep a finished game's time if it counts and is among the best. Returns its place, from 1."""
        name = table_for(game)
        if game.status is not SoloStatus.WON or name is None:
            return None
        new = BestTime(round(game.elapsed_s(now_s=0), 3), today)  # the timer has stopped

        def add(times: TimesByLevel) -> TimesByLevel:
            return {**times, name: _quickest([*times.get(name, []), new])}

        kept = self._file.update(add)[name]
        return next((place for place, time in enumerate(kept, 1) if time is new), None)


def _quickest(times: list[BestTime]) -> list[BestTime]:
    return sorted(times, key=lambda time: time.seconds)[:KEPT_PER_LEVEL]


def _parse(fields: dict[str, Any]) -> TimesByLevel:
    return {name: _quickest([_parse_time(time) for time in times]) for name, times in fields.items()}


def _parse_time(fields: dict[str, Any]) -> BestTime:
    if not 0 <= fields["seconds"] < inf:
        raise ValueError("a time is out of range")
    return BestTime(float(fields["seconds"]), date.fromisoformat(fields["day"]))


def _unparse(times: TimesByLevel) -> dict[str, Any]:
    return {
        name: [{"seconds": time.seconds, "day": time.day.isoformat()} for time in kept]
        for name, kept in times.items()
    }
