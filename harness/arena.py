"""Has strategies play many matches against each other, on the real server and a virtual clock."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial

from attrs import frozen

from minepot.bots.bot import describe_failure
from minepot.bots.loading import load_strategy
from minepot.bots.strategy import Strategy
from minepot.protocol.settings import MIN_PLAYERS, SIZES
from minepot.runtime.parallel import run_jobs, usable_cores

from .confidence import mean_interval, rate_interval
from .script.table import Table

MAX_SEATS = 500

_MATCHES_PER_BATCH = 5


class StrategyFailed(Exception):
    """A strategy raised, or made an impossible move. The message says which, where, and in what match."""


@frozen
class ArenaScore:
    """One seat's result. A match won by several is shared among them. Intervals are 95%."""

    strategy: str
    matches: int
    mean_score: float
    score_interval: tuple[float, float] | None  # None after a single match
    win_share: float
    win_interval: tuple[float, float]


def run_arena(
    strategies: Sequence[str],
    matches: int,
    *,
    size: str = "small",
    seed: int = 0,
    processes: int | None = None,
    on_match_done: Callable[[], object] = lambda: None,
) -> list[ArenaScore]:
    """One seat for each of `strategies`, which are named as for `minepot bots`.

    The result depends on the seed alone, whatever the machine or the number of processes. Raises ValueError
    for a wrong argument, and `StrategyFailed`.
    """
    if not MIN_PLAYERS <= len(strategies) <= MAX_SEATS:
        raise ValueError(f"a match needs {MIN_PLAYERS} to {MAX_SEATS} strategies; repeat one for more seats")
    if matches < 1 or size not in SIZES:
        raise ValueError(f"play at least one match, on one of these sizes: {', '.join(SIZES)}")
    _load.cache_clear()  # a file may have been edited since the last call
    with _tamed(str(seed)):
        for name in strategies:
            _load(name)
    seats = [_Sums() for _ in strategies]

    def count(scores: list[int]) -> None:
        best = max(scores)
        for seat, score in zip(seats, scores, strict=True):
            seat.add(score, wins=(score == best) / scores.count(best))
        on_match_done()

    run_jobs(
        partial(_play, tuple(strategies), size, seed),
        range(1, matches + 1),
        count,
        processes=min(processes or usable_cores(), -(-matches // _MATCHES_PER_BATCH)),
        batch_size=_MATCHES_PER_BATCH,
    )
    return [seat.summary(name, matches) for seat, name in zip(seats, strategies, strict=True)]


class _Sums:
    def __init__(self) -> None:
        self._scores = self._squares = 0
        self._wins = 0.0

    def add(self, score: int, wins: float) -> None:
        self._scores += score
        self._squares += score * score
        self._wins += wins

    def summary(self, strategy: str, matches: int) -> ArenaScore:
        mean, interval = self._scores / matches, None
        if matches > 1:
            variance = (matches * self._squares - self._scores**2) / (matches * (matches - 1))
            interval = mean_interval(mean, variance, matches)
        wins = self._wins
        return ArenaScore(strategy, matches, mean, interval, wins / matches, rate_interval(wins, matches))


@cache  # once in each process
def _load(name: str) -> Strategy:
    return load_strategy(name)


def _play(strategies: tuple[str, ...], size: str, seed: int, number: int) -> list[int]:
    """Each match has a server of its own, whose boards are drawn apart from its bots' choices."""
    table = Table(seed=random.Random(f"{seed}/{number}").getrandbits(64))
    table.run(f"set size {size}")
    seats = [f"seat{place}" for place in range(len(strategies))]
    with _tamed(f"{seed}/{number}/shared"):
        for seat, name in zip(seats, strategies, strict=True):
            table._add_bot(seat, _load(name), on_failure=partial(_give_up, name, number, seed))
        table.play_match()
    return [you.score for seat in seats if (you := table.view(seat).you)]


@contextmanager
def _tamed(seed: str) -> Iterator[None]:
    """A strategy that prints must not spoil `--json`, nor one that uses `random` itself spoil the seed."""
    state = random.getstate()
    random.seed(seed)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        random.setstate(state)


def _give_up(strategy: str, number: int, seed: int, error: BaseException) -> None:
    raise StrategyFailed(f"{strategy} failed in match {number} of seed {seed}: {describe_failure(error)}")
