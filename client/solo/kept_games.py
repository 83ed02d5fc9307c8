"""Unfinished games, kept on disk until the player returns to them."""

from collections.abc import Callable
from typing import Any

from attrs import asdict

from minepot.engine import SoloGame
from minepot.engine.saved_game import SavedGame

from ..files.user_files import DamagedFile, JsonFile, data_folder

MOST_KEPT = 10


class KeptGames:
    """A game is known by its mines. Every method raises `OSError` where the data folder cannot be used."""

    def __init__(self, file_name: str, on_damaged: Callable[[DamagedFile], None]) -> None:
        self._file = JsonFile(data_folder() / file_name, 1, _parse, _unparse, on_damaged)

    def load(self) -> list[SoloGame]:
        """Paused, and the latest first."""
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
    return games


def _unparse(games: list[SavedGame]) -> dict[str, Any]:
    return {"games": [asdict(saved) for saved in games]}
