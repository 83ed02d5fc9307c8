"""This module works out who would play the next match, and which board suits them."""

from math import ceil, sqrt

from minepot.engine.cells import MAX_SIDE
from minepot.protocol import RoomView, Settings
from minepot.protocol.requests import Configure
from minepot.protocol.settings import SIZES

CELLS_A_PLAYER = 10  # with fewer, a match is over in a few rounds
IDLE_ROUNDS = 2
GATHER_MS = 10_000
_PLAYING = ("player", "waiting")


def players_present(view: RoomView) -> int:
    """Count who would play. The unlisted count too, unless the list has reached the spectators at its end."""
    listed = view.listed
    unlisted = view.total - len(listed) if listed and listed[-1].role in _PLAYING else 0
    return len([player for player in listed if player.connected and player.role in _PLAYING]) + unlisted


def size_name(settings: Settings) -> str:
    fits = (
        size for size, fields in SIZES.items() if all(getattr(settings, k) == v for k, v in fields.items())
    )
    return next(fits, "custom")


def larger_board(settings: Settings, players: int) -> Configure | None:
    """Return the request for a board that fits, or None if this one does or is the largest."""
    cells = min(players * CELLS_A_PLAYER, MAX_SIDE**2)
    if settings.rows * settings.cols >= cells:
        return None
    for size, board in SIZES.items():
        if board["rows"] * board["cols"] >= cells:
            return Configure(size=size, rows=board["rows"], cols=board["cols"])
    side = ceil(sqrt(cells))
    return Configure(size="large", rows=side, cols=side)  # the size gives it the longest clock


def same_share_of_mines(settings: Settings, rows: int, cols: int) -> int:
    mines = round(settings.mines * rows * cols / (settings.rows * settings.cols))
    return max(min(mines, rows * cols - 1), 1)
