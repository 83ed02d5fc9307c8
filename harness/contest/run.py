"""Plays a contest's matches. One entry thinks at a time, so that none is slowed by another."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from attrs import frozen

from minepot.bots.failures import BadMove
from minepot.bots.programs.program import Allowance
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.parallel import usable_cores

from ..bot_match import BotMatch, prepare_folder
from .contestant import Contestant
from .entries import Entry
from .papers import PageMaker, Papers
from .ranking import Placing, Ratings
from .schedule import Schedule

# Every round takes the same game time, about as long as a usual one. With the usual clocks a missing answer
# would use up 20 s of the match, and so cost the whole table.
_CLOCKS = "set round 4s\nset hold 4s"


@frozen(kw_only=True)
class Plan:
    matches: int
    seats: int
    size: str
    seed: int
    allowance: Allowance
    out: Path | None


class Contest:
    """Raises OSError, here or in `play`, if `plan.out` cannot be written."""

    def __init__(self, entries: Sequence[Entry], plan: Plan, warn: Callable[[str], object]) -> None:
        if plan.out:
            prepare_folder(plan.out)
        self.matches_played = 0
        self.most_seats = 0  # fewer than planned, if too few entries could load
        self._plan = plan
        self._papers = {entry.name: Papers(plan.out, entry.name) for entry in entries}
        self._contestants = [
            Contestant(entry, plan.allowance, self._papers[entry.name], warn) for entry in entries
        ]
        self._ratings = Ratings(self._contestants)
        self._schedule = Schedule(Random(f"{plan.seed}/tables"))

    def play(self, on_match_done: Callable[[], object] = lambda: None) -> None:
        """Until the matches are played, or fewer than two entries are left. No process outlives it."""
        starters = ThreadPoolExecutor(usable_cores())
        try:
            list(starters.map(Contestant.start, self._contestants))
            while self.matches_played < self._plan.matches:
                playing = {each.name: each for each in self._contestants if not each.sat_out}
                if len(playing) < MIN_PLAYERS:
                    return
                names = self._schedule.next_table(list(playing), self._plan.seats)
                self._play_match([playing[name] for name in names], self.matches_played + 1)
                self.matches_played += 1
                on_match_done()
        finally:
            starters.shutdown(wait=False, cancel_futures=True)
            for contestant in self._contestants:
                contestant.stop()

    def ranking(self) -> list[Placing]:
        return self._ratings.ranking()

    def write_reviews(self, make_page: PageMaker) -> None:
        """Of each entry's best and worst match, into `plan.out`."""
        for papers in self._papers.values():
            papers.write_reviews(make_page)

    def _play_match(self, table: list[Contestant], number: int) -> None:
        match = BotMatch("contest", self._plan.size, self._plan.seed, number)
        match.run(_CLOCKS)
        for contestant in table:
            match.seat(contestant.name, contestant.strategy(number), _raise_unless_a_fault)
        played = match.play()
        self.most_seats = max(self.most_seats, len(table))
        self._ratings.add_match(table, [seat.rank for seat in played.seats])
        for contestant, seat in zip(table, played.seats, strict=True):
            contestant.add_result(played, seat)
        if self._plan.out:
            played.save(self._plan.out)


def _raise_unless_a_fault(error: BaseException) -> None:
    if not isinstance(error, BadMove):
        raise error
