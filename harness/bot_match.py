"""One match between bots, for the arena and for contests: how each seat did, and the match as a script."""

import errno
import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from attrs import asdict, frozen
from attrs.filters import exclude

from minepot.bots.bot import Bot
from minepot.bots.strategy import Strategy
from minepot.engine.board import HIDDEN, MINE
from minepot.protocol import events
from minepot.protocol.view import RoomView
from minepot.server.room.setup import OPENING
from minepot.server.storage.history import HistoryEntry
from minepot.server.storage.records import FinishedMatch, RoundRecord, SettingsRecord, Standing

from .replay import match_script
from .script.table import Table

MATCHES_FOLDER = "matches"


@frozen
class SeatResult:
    nickname: str
    score: int
    rank: int
    win_share: float  # a tie shares the win
    right: int
    wrong: int
    shared: int  # calls that another seat made too


@frozen
class PlayedMatch:
    number: int
    seats: tuple[SeatResult, ...]  # in the order of seating
    entry: HistoryEntry
    rounds: tuple[RoundRecord, ...]

    @property
    def file(self) -> str:
        return f"{MATCHES_FOLDER}/{self.number:04}.match"

    def save(self, folder: Path) -> None:
        (folder / self.file).write_text(match_script(self.entry, self.rounds), "utf-8")


def prepare_folder(folder: Path) -> None:
    """Make room for saved matches, without mixing them with those of an earlier run. Raises OSError."""
    matches = folder / MATCHES_FOLDER
    matches.mkdir(parents=True, exist_ok=True)
    if any(matches.iterdir()):
        cause = "it holds an earlier run's matches; remove it, or name another folder"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(folder))


class BotMatch(Table):
    """It has a server of its own, whose board depends on the seed, the size and its number alone."""

    def __init__(self, room: str, size: str, seed: int, number: int) -> None:
        super().__init__(seed=Random(f"{seed}/{number}").getrandbits(64))
        self._room = room
        self._number = number
        self._names: list[str] = []
        self._record = _Record()
        self.run(f"set size {size}")

    def seat(
        self,
        name: str,
        strategy: Strategy,
        on_failure: Callable[[BaseException], object],
        *,
        watched_as: str | None = None,
    ) -> None:
        self._names.append(name)
        make_bot = partial(_RecordedBot, self._record)
        self._add_bot(name, strategy, on_failure, watched_as=watched_as, make_bot=make_bot)

    def play(self) -> PlayedMatch:
        standings = self.play_match()
        views = [self.view(name) for name in self._names]
        # Standings list only the best 100, so each seat is asked for its own.
        players = [view.standings.you for view in views if view.standings and view.standings.you]
        best_first = sorted(players, key=lambda player: -player.score)
        record = self._record
        match = FinishedMatch(
            number=self._number,
            ended_at=0,
            reason=standings.reason,
            rounds=views[0].round,
            scored_picks=sum(record.right.values()) + sum(record.wrong.values()),
            settings=SettingsRecord(**asdict(views[0].settings, filter=exclude("fixed"))),
            layout=record.layout(standings.board),
            players=tuple(
                Standing(each.id, each.name, each.bot, each.rank or 0, each.score, each.total)
                for each in best_first
            ),
        )
        winners = [player.id for player in players if player.rank == 1]
        seats = tuple(
            SeatResult(
                nickname=player.name,
                score=player.score,
                rank=player.rank or 0,
                win_share=1 / len(winners) if player.id in winners else 0.0,
                right=record.right[player.id],
                wrong=record.wrong[player.id],
                shared=record.shared[player.id],
            )
            for player in players
        )
        return PlayedMatch(
            self._number, seats, HistoryEntry(self._number, self._room, match), record.rounds()
        )


class _Record:
    """What the seats were told, put together. Counts are by the player's id."""

    def __init__(self) -> None:
        self.right: Counter[int] = Counter()
        self.wrong: Counter[int] = Counter()
        self.shared: Counter[int] = Counter()
        self._first_board = ""
        self._picks: dict[int, list[tuple[int, int, bool, int, int]]] = {}
        self._ms_left_before: dict[int, int] = {}

    def see(self, view: RoomView, event: events.Event) -> None:
        match event:
            case events.Match():
                self._first_board = "".join(event.board)
            case events.Round():
                self._ms_left_before[event.round] = event.match_ms
            case events.Outcome():
                self._add_pick(view, event)

    def rounds(self) -> tuple[RoundRecord, ...]:
        return tuple(
            RoundRecord(number, self._ms_left_before.get(number + 1, 0), tuple(sorted(picks)), (), ())
            for number, picks in self._picks.items()
        )

    def layout(self, solution: events.Rows) -> tuple[str, ...]:
        shown = [cell for cell, char in enumerate(self._first_board) if char != HIDDEN]
        opening = min(shown, key=self._first_board.__getitem__)  # any of its zeros opens the same cells
        cells = [MINE if char == MINE else "." for char in "".join(solution)]
        cells[opening] = OPENING
        cols = len(solution[0])
        return tuple("".join(cells[start : start + cols]) for start in range(0, len(cells), cols))

    def _add_pick(self, view: RoomView, outcome: events.Outcome) -> None:
        assert view.you
        assert view.pick
        assert view.last_reveal
        player, pick = view.you.id, view.pick
        cell = pick.row * len(view.board[0]) + pick.col
        self._picks.setdefault(pick.round, []).append((player, cell, pick.mine, outcome.score, outcome.total))
        if outcome.correct:
            self.right[player] += 1
        else:
            self.wrong[player] += 1
        for row, col, safe_calls, mine_calls in view.last_reveal.tallies:
            if (row, col) == (pick.row, pick.col) and (mine_calls if pick.mine else safe_calls) > 1:
                self.shared[player] += 1


class _RecordedBot(Bot):
    def __init__(self, record: _Record, strategy: Strategy, view: RoomView, **options: Any) -> None:
        super().__init__(strategy, view, **options)
        self._record = record

    def see(self, event: events.Event) -> None:
        self._record.see(self._view, event)
        super().see(event)
