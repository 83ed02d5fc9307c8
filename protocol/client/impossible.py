"""Finds events that are well formed but cannot be true, before anything trips over them."""

import re
from collections.abc import Iterable

from minepot.engine.board import HIDDEN
from minepot.engine.cells import MAX_SIDE, MIN_SIDE

from .. import events
from ..events import Event, Player, Rows
from ..settings import RANGES, Settings
from ..view import RoomView

# Far above what a server can hold, or a room can score.
MAX_COUNT = 10**7
MAX_POINTS = 10**11
MAX_TIME_MS = RANGES["match_ms"][1]

_CELL_CHARACTERS = frozenset("012345678*")
_ROW = re.compile(r"[.0-8*]+")
_OF_A_ROUND = (
    events.Picked,
    events.Picks,
    events.Undecided,
    events.Hold,
    events.Paused,
    events.Reveal,
    events.Outcome,
)


class _Impossible(Exception):
    pass


def why_impossible(event: Event, view: RoomView) -> str | None:
    """Say why `event` cannot be the next one for `view`, such as `a cell off the board`, if it cannot."""
    try:
        if isinstance(event, _OF_A_ROUND):
            _require(view.phase != "lobby", "no match running")
        _check_play(event, view)
        _check_room(event)
    except _Impossible as fault:
        return str(fault)
    return None


def _check_play(event: Event, view: RoomView) -> None:
    match event:
        case events.Match():
            _check_board(event.board)
            _require(0 <= event.mines <= len(event.board) * len(event.board[0]), "more mines than cells")
        case events.Round():
            _require(any(HIDDEN in row for row in view.board), "no cell to pick")
            _check_times(event.round_ms, event.match_ms)
            _check_points([event.pot])
        case events.Picked():
            _check_places(view.board, [(event.row, event.col)])
        case events.Picks():
            _check_picks(view.board, event.tallies, event.calls or ())
        case events.Undecided():
            _check_count(event.count)
        case events.Hold():
            _check_times(event.reveal_ms)
        case events.Paused():
            _check_times(event.round_ms, event.match_ms, event.reveal_ms or 0, event.pause_ms or 0)
        case events.Reveal():
            _check_places(view.board, event.cells)
            _require({cell[2] for cell in event.cells} <= _CELL_CHARACTERS, "an unknown kind of cell")
            _check_picks(view.board, event.tallies, event.calls)
            _check_points(points for score in event.scores for points in score[1:])
        case events.Outcome():
            _check_points([event.delta, event.score, event.total])
        case events.Standings():
            _check_board(event.board)
            _require(bool(event.players) or event.you is None, "no players")  # a host can erase them all
            _check_players(event.players, event.total)


def _check_room(event: Event) -> None:
    match event:
        case events.Roster() | events.Players():
            _check_players(event.players or (), event.total)
        case events.Totals():
            _check_count(event.total)
            _check_points(row.points for row in event.rows)
        case events.Welcome():
            _check_players([event.you], 1)
        case events.You():
            _check_players([event.player], 1)
        case events.Countdown():
            _check_times(event.start_ms or 0)
        case events.NewSettings():
            _check_settings(event.settings)


def _check_settings(settings: Settings) -> None:
    _check_sides(settings.rows, settings.cols)
    _check_times(settings.match_ms, settings.round_ms, settings.hold_ms, settings.gather_ms)
    _require(0 <= settings.mines <= settings.rows * settings.cols, "more mines than cells")


def _check_board(board: Rows) -> None:
    _require(len({len(row) for row in board}) == 1, "a board that is no rectangle")
    _check_sides(len(board), len(board[0]))
    _require(all(map(_ROW.fullmatch, board)), "an unknown kind of cell")


def _check_sides(*sides: int) -> None:
    _require(all(MIN_SIDE <= side <= MAX_SIDE for side in sides), "a board of an impossible size")


def _check_picks(board: Rows, tallies: tuple[events.Tally, ...], calls: tuple[events.Call, ...]) -> None:
    _check_places(board, tallies)
    _check_places(board, [call[1:3] for call in calls])
    counts_fit = all(0 <= safe <= MAX_COUNT and 0 <= mine <= MAX_COUNT for _, _, safe, mine in tallies)
    _require(counts_fit, "an impossible number of players")


def _check_places(board: Rows, places: Iterable[tuple[int, int] | events.Cell | events.Tally]) -> None:
    rows, cols = len(board), len(board[0])
    _require(all(0 <= place[0] < rows and 0 <= place[1] < cols for place in places), "a cell off the board")


def _check_players(players: Iterable[Player], total: int) -> None:
    _check_count(total)
    _check_points(points for player in players for points in (player.score, player.total))


def _check_count(players: int) -> None:
    _require(0 <= players <= MAX_COUNT, "an impossible number of players")


def _check_points(points: Iterable[int]) -> None:
    _require(max(map(abs, points), default=0) <= MAX_POINTS, "an impossible score")


def _check_times(*times_ms: int) -> None:
    _require(all(0 <= time_ms <= MAX_TIME_MS for time_ms in times_ms), "an impossible time")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise _Impossible(fault)
