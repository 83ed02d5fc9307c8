"""The quickest solo wins at each level, shared by the terminal game and the window."""

from collections.abc import Callable
from datetime import date
from math import inf
from typing import Any

from attrs import frozen

from minepot.engine import LEVELS, SoloGame, SoloStatus

from .user_files import DamagedFile, JsonFile, data_folder

KEPT_PER_LEVEL = 5


@frozen
class BestTime:
    seconds: float
    day: date


TimesByLevel = dict[str, list[BestTime]]


class BestTimes:
    """Both methods raise `OSError` where the data folder cannot be used."""

    def __init__(self, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / "best-times.json", 1, _parse, _unparse, on_damaged)

    def load(self) -> TimesByLevel:
        """The times of every level in `LEVELS`, quickest first."""
        times = self._file.load()
        return {name: times.get(name, []) for name in LEVELS}

    def record(self, game: SoloGame, today: date) -> int | None:
        """Keep a finished game's time if it counts and is among the best. Returns its place, from 1."""
        name = game.level.name
        if game.status is not SoloStatus.WON or game.assisted or name not in LEVELS:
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
