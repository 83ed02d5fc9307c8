"""The arena and contests play their matches here, and record each from the room's facts, as a server does."""

import errno
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

from attrs import evolve, frozen

from minepot.bots.entries.hand_ins import MATCHES_FOLDER
from minepot.engine.board import MINE
from minepot.runtime.output_files import check_output, write_output
from minepot.server.room.facts import Fact, MatchEnded, RoundScored
from minepot.server.room.state import RoomState
from minepot.server.storage import snapshot
from minepot.server.storage.history import HistoryEntry
from minepot.server.storage.records import FinishedMatch, RoundRecord

from .replay import match_script
from .script.table import Table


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
    stored: HistoryEntry
    rounds: tuple[RoundRecord, ...]

    @property
    def file(self) -> str:
        return f"{MATCHES_FOLDER}/{self.number:04}.match"

    def save(self, folder: Path) -> None:
        write_output(folder / self.file, match_script(self.stored, self.rounds))


def prepare_folder(folder: Path) -> None:
    """Make a folder for saved matches, or raise OSError, also if it holds those of an earlier run."""
    matches = folder / MATCHES_FOLDER
    check_output(matches)
    matches.mkdir(parents=True, exist_ok=True)
    if any(matches.iterdir()):
        cause = "it holds an earlier run's matches; remove it, or name another folder"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(folder))


class BotMatch(Table):
    """A match has a server of its own. Its board depends on the seed, the size and its number alone."""

    def __init__(self, room: str, size: str, seed: int, number: int) -> None:
        super().__init__(seed=Random(f"{seed}/{number}").getrandbits(64))
        self._room = room
        self._number = number
        self._rounds: list[RoundRecord] = []
        self._finished: FinishedMatch | None = None
        self._stage.observers.append(self._observe)
        self.run(f"set size {size}")

    def play(self) -> PlayedMatch:
        self.play_match()
        assert self._finished
        match, rounds = evolve(self._finished, number=self._number), tuple(self._rounds)
        stored = HistoryEntry(self._number, self._room, match)
        return PlayedMatch(self._number, _seat_results(match, rounds), stored, rounds)

    def _observe(self, room: RoomState, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, RoundScored) and fact.calls:
                self._rounds.append(snapshot.scored_round(fact))
            elif isinstance(fact, MatchEnded):
                self._finished = snapshot.finished_match(fact)


def _seat_results(match: FinishedMatch, rounds: Sequence[RoundRecord]) -> tuple[SeatResult, ...]:
    cells = "".join(match.layout)
    right, wrong, shared = Counter[int](), Counter[int](), Counter[int]()
    for scored in rounds:
        callers = Counter((cell, mine) for _, cell, mine, *_ in scored.picks)
        for player, cell, mine, *_ in scored.picks:
            (right if mine == (cells[cell] == MINE) else wrong)[player] += 1
            shared[player] += callers[cell, mine] > 1
    winners = sum(player.rank == 1 for player in match.players)
    return tuple(
        SeatResult(
            nickname=player.name,
            score=player.score,
            rank=player.rank,
            win_share=1 / winners if player.rank == 1 else 0.0,
            right=right[player.id],
            wrong=wrong[player.id],
            shared=shared[player.id],
        )
        for player in sorted(match.players, key=lambda player: player.id)
    )
