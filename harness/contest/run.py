"""A contest plays its matches one after another, on the real server with a virtual clock.

Game time and real time are kept apart, so that a result depends on the seed alone. A seat is asked for its
move at a moment of game time that its own generator draws, and its pick is made a fixed game time later.
All seats are asked before the first pick is due, so with `jobs` threads that many really think at once.
Who answers first changes nothing: the picks are made in the order of asking.

A seed that people type can be guessed, and an entry that knew it could deal the boards for itself. So all
chance comes from a secret: a hash of the seed and of every hand-in, of which an entry can read only its own.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from attrs import frozen

from minepot.bots.bot import THINK_MS, Bot
from minepot.bots.entries.confinement import Confinement
from minepot.bots.entries.finding import nicknames
from minepot.bots.failures import BadMove
from minepot.bots.programs.program import ProgramLimits
from minepot.bots.strategy import Odds
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.parallel import usable_cores

from ..bot_match import BotMatch
from .contestant import Contestant
from .entries import Entry
from .entry_files import EntryFiles, prepare_results
from .ranking import RankingRow, Ratings

# Every round takes the same game time, about as long as a usual one. With the usual clocks a missing answer
# would use up 20 s of the match, and so cost the whole table.
_CLOCKS = "set round 4s\nset hold 4s"
_PICK_AFTER_S = THINK_MS / 1000 - 0.001  # seats are asked within THINK_MS, so this is inside the round
_TABLES_TRIED = 8


@frozen(kw_only=True)
class ContestPlan:
    matches: int
    seats: int
    size: str
    seed: int
    limits: ProgramLimits
    out: Path | None
    jobs: int = 1
    confinement: Confinement | None = None  # without it, the entries are trusted
    seed_alone: bool = False  # so that an author meets the same boards after an edit


class Contest:
    """A contest raises OSError, when it is made or in `play`, if `plan.out` cannot be written."""

    def __init__(self, entries: Sequence[Entry], plan: ContestPlan, warn: Callable[[str], object]) -> None:
        if plan.out:
            prepare_results(plan.out)
        self.matches_played = 0
        self.table_sizes: set[int] = set()  # smaller than planned, if too few entries are left
        self.plan = plan
        self.files = {entry.name: EntryFiles(plan.out, entry.name) for entry in entries}
        self.nicknames = dict(zip(self.files, nicknames(list(self.files)), strict=True))
        self._contestants = [
            Contestant(
                entry, self.nicknames[entry.name], plan.limits, self.files[entry.name], warn, plan.confinement
            )
            for entry in entries
        ]
        self._ratings = Ratings(self._contestants)

    def play(self, on_match_done: Callable[[], object] = lambda: None, needed: str | None = None) -> None:
        """Play until all matches are done, under two entries are left, or the one called `needed` sits out.

        No process or copy outlives this call.
        """
        starters, thinkers = ThreadPoolExecutor(usable_cores()), ThreadPoolExecutor(self.plan.jobs)
        try:
            list(starters.map(Contestant.prepare, self._contestants))
            secret = self._secret()
            schedule = Schedule(Random(f"{secret}/tables"))
            list(starters.map(Contestant.start, self._contestants))
            while self.matches_played < self.plan.matches:
                playing = {each.name: each for each in self._contestants if not each.sat_out}
                if len(playing) < MIN_PLAYERS or (needed and needed not in playing):
                    return
                names = schedule.next_table(list(playing), self.plan.seats)
                self._play_match([playing[name] for name in names], secret, self.matches_played + 1, thinkers)
                self.matches_played += 1
                on_match_done()
        finally:
            for threads in (starters, thinkers):
                threads.shutdown(wait=False, cancel_futures=True)
            for contestant in self._contestants:
                contestant.stop()

    def ranking(self) -> list[RankingRow]:
        return self._ratings.ranking()

    def _secret(self) -> int:
        if self.plan.seed_alone:
            return self.plan.seed
        digests = sorted(each.copy.digest for each in self._contestants if not each.yardstick)
        return int.from_bytes(hashlib.sha256(b"%d/%s" % (self.plan.seed, b"".join(digests))).digest())

    def _play_match(self, table: list[Contestant], secret: int, number: int, thinkers: Executor) -> None:
        match = BotMatch("contest", self.plan.size, secret, number)
        match.run(_CLOCKS)
        make_bot = partial(_ThreadedBot, thinkers)
        for contestant in table:
            match.seat_bot(
                contestant.nickname, contestant.strategy(number), _raise_unless_a_fault, make_bot=make_bot
            )
        played = match.play()
        self.table_sizes.add(len(table))
        self._ratings.add_match(table, [seat.rank for seat in played.seats])
        for contestant, seat in zip(table, played.seats, strict=True):
            contestant.add_result(played, seat)
        if self.plan.out:
            played.save(self.plan.out)


class Schedule:
    """The schedule seats one table at a time, since an entry may drop out at any point.

    Those who have played least are seated first. Among them, those who have met least sit together.
    """

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._played: Counter[str] = Counter()
        self._met: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def next_table(self, names: Sequence[str], seats: int) -> list[str]:
        tables = [self._fill_table(names, seats) for _ in range(_TABLES_TRIED)]
        table = min(tables, key=self._meetings_so_far)
        for name in table:
            self._played[name] += 1
            self._met[name].update(table)
        self._rng.shuffle(table)
        return table

    def _fill_table(self, names: Sequence[str], seats: int) -> list[str]:
        meetings = dict.fromkeys(self._rng.sample(names, len(names)), 0)  # with those seated so far
        table: list[str] = []
        while meetings and len(table) < seats:
            chosen = min(meetings, key=lambda name: (self._played[name], meetings[name]))
            table.append(chosen)
            del meetings[chosen]
            for name in meetings:
                meetings[name] += self._met[chosen][name]
        return table

    def _meetings_so_far(self, table: list[str]) -> int:
        return sum(self._met[one][other] for one in table for other in table if one < other)


class _ThreadedBot(Bot):
    def __init__(self, thinkers: Executor, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._thinkers = thinkers

    def _choose(self, odds: Odds | None) -> None:
        move = self._thinkers.submit(self._chooser.choose, copy(self._view), self._rng, odds)
        self._timer.set(_PICK_AFTER_S, partial(self._send_move, move.result))


def _raise_unless_a_fault(error: BaseException) -> None:
    if not isinstance(error, BadMove):
        raise error
