"""What one client knows of its room, folded from the events it has been sent."""

from functools import lru_cache
from typing import Literal

from attrs import evolve

from minepot.engine.board import HIDDEN
from minepot.engine.cells import coordinates

from . import events
from .events import Event, Player, Rows
from .requests import Pick
from .settings import Settings

Phase = Literal["lobby", "picking", "holding"]

# What bots derive from a board is cached for this many boards. Bots of different rooms think in any order,
# so with fewer entries than busy rooms each bot would work it all out again.
SHARED_BOARDS = 256


class RoomView:
    """Feed it every event with `apply`. Times are seconds on the clock that the caller passes in."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.is_whole = False  # until `ready`, a running match still looks like a lobby
        self.room = ""
        self.you: Player | None = None
        self.settings = Settings()
        self.host: int | None = None
        self.host_stands_in = False
        self.total = 0
        self.phase: Phase = "lobby"
        self.match = 0
        self.round = 0
        self.mines = 0
        self.pot = 0
        self.board: Rows = ()
        self.starts_at: float | None = None  # of an auto-start that has been announced
        self.round_ends_at = 0.0
        self.match_ends_at = 0.0
        self.reveal_at = 0.0  # the end of the hold, or else of the round
        self.pause: events.Paused | None = None  # its times are what the stopped clocks show
        self.pick: events.Picked | None = None
        self.tallies: dict[tuple[int, int], tuple[int, int]] = {}  # (row, col): (not a mine, mine)
        self.calls: tuple[events.Call, ...] = ()
        self.last_reveal: events.Reveal | None = None
        self.last_outcome: events.Outcome | None = None
        self.standings: events.Standings | None = None
        self.undecided: events.Undecided | None = None  # sent only until you have picked
        self.access = events.Access(closed=False, locked=False)
        self._listed: tuple[Player, ...] = ()
        self._scores_since_roster: dict[int, events.Score] = {}

    @property
    def listed(self) -> list[Player]:
        """Return the first 100 players in the server's order, with their current scores."""
        scores = self._scores_since_roster
        return [
            evolve(player, score=scores[player.id][2], total=scores[player.id][3])
            if player.id in scores
            else player
            for player in self._listed
        ]

    @property
    def players(self) -> list[Player]:
        """Return the list as this viewer is shown it: themself, then the other listed players."""
        you = self.you
        return [you, *(player for player in self.listed if player.id != you.id)] if you else []

    @property
    def is_host(self) -> bool:
        return self.you is not None and (self.you.id == self.host or bool(self.you.owner))

    @property
    def is_stand_in(self) -> bool:
        """Say whether this viewer hosts, but may not ban, lock the room or change the totals."""
        return self.you is not None and self.you.id == self.host and self.host_stands_in

    @property
    def can_pick(self) -> bool:
        playing = self.you is not None and self.you.role == "player"
        return playing and self.phase != "lobby" and self.pick is None

    @property
    def hidden_cells(self) -> tuple[tuple[int, int], ...]:
        """Return the row and column of each cell that can be picked."""
        return _hidden_cells(self.board)

    def is_hidden(self, row: int, col: int) -> bool:
        on_board = 0 <= row < len(self.board) and 0 <= col < len(self.board[row])
        return on_board and self.board[row][col] == HIDDEN

    def pick_request(self, row: int, col: int, mine: bool) -> Pick:
        return Pick(self.match, self.round, row, col, mine)

    def apply(self, event: Event, now: float) -> None:
        match event:
            case events.Picks():
                self._update_picks(event)
            case events.Picked():
                self.pick, self.undecided = event, None
            case events.Undecided():
                self.undecided = event
            case events.Round():
                self._open_round(event, now)
            case events.Hold():
                self.phase, self.reveal_at = "holding", now + event.reveal_ms / 1000
                self.undecided = None
            case events.Reveal():
                self._reveal(event)
            case events.Outcome() if self.you:
                self.last_outcome = event
                self.you = evolve(self.you, score=event.score, total=event.total)
            case _:
                self._apply_to_the_room(event, now)

    def _apply_to_the_room(self, event: Event, now: float) -> None:
        match event:
            case events.Roster():
                self._update_roster(event)
            case events.Access():
                self.access = event
            case events.Countdown():
                self.starts_at = None if event.start_ms is None else now + event.start_ms / 1000
            case events.Paused():
                self._set_pause(event, now)
            case events.You():
                self.you = event.player
            case events.NewSettings():
                self.settings = event.settings
            case events.Match():
                self.match, self.mines, self.board = event.match, event.mines, event.board
                self.last_reveal = self.last_outcome = self.standings = self.starts_at = None
            case events.Standings():
                self._clear_picks()
                self.phase, self.match, self.board, self.standings = "lobby", event.match, event.board, event
                self.pause = None
            case events.Welcome():
                self._clear()
                self.room, self.you = event.room, event.you
            case events.Ready():
                self.is_whole = True

    def _update_roster(self, roster: events.Roster) -> None:
        self.host, self.host_stands_in, self.total = roster.host, bool(roster.stands_in), roster.total
        if roster.players is not None:
            self._listed, self._scores_since_roster = roster.players, {}

    def _open_round(self, event: events.Round, now: float) -> None:
        self._clear_picks()
        self.phase, self.round, self.pot = "picking", event.round, event.pot
        self.round_ends_at = self.reveal_at = now + event.round_ms / 1000
        self.match_ends_at = now + event.match_ms / 1000

    def _set_pause(self, event: events.Paused, now: float) -> None:
        self.pause = event if event.paused else None
        self.round_ends_at = now + event.round_ms / 1000
        self.match_ends_at = now + event.match_ms / 1000
        self.reveal_at = self.round_ends_at if event.reveal_ms is None else now + event.reveal_ms / 1000

    def _update_picks(self, picks: events.Picks) -> None:
        for row, col, not_a_mine, mine in picks.tallies:
            if not_a_mine or mine:
                self.tallies[row, col] = (not_a_mine, mine)
            else:
                self.tallies.pop((row, col), None)
        if picks.calls is not None:
            self.calls = picks.calls

    def _reveal(self, reveal: events.Reveal) -> None:
        self.last_reveal, self.last_outcome = reveal, None
        self.board = _with_cells(self.board, reveal.cells)
        self._scores_since_roster.update({score[0]: score for score in reveal.scores})

    def _clear_picks(self) -> None:
        self.pick, self.tallies, self.calls = None, {}, ()
        self.undecided = None


# Cached, because a process that runs a crowd of bots asks the same question once for each.
@lru_cache(maxsize=8)
def _with_cells(board: Rows, cells: tuple[events.Cell, ...]) -> Rows:
    rows = list(board)
    for row, col, char in cells:
        rows[row] = rows[row][:col] + char + rows[row][col + 1 :]
    return tuple(rows)


@lru_cache(maxsize=SHARED_BOARDS)
def _hidden_cells(board: Rows) -> tuple[tuple[int, int], ...]:
    places = coordinates(len(board), len(board[0])) if board else ()
    return tuple([place for place, char in zip(places, "".join(board), strict=False) if char == HIDDEN])
