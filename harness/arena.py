"""In the arena, strategies play many matches against each other, on the real server and a virtual clock."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from os import PathLike
from pathlib import Path
from statistics import fmean

from attrs import frozen

from minepot.bots.entries.loading import Source, find_strategy, load_strategy
from minepot.bots.failures import describe_failure, failure_details
from minepot.bots.strategy import Strategy
from minepot.protocol.settings import MIN_PLAYERS, SIZES
from minepot.runtime.parallel import run_jobs, usable_cores

from .bot_match import BotMatch, PlayedMatch, prepare_folder
from .confidence import mean_interval, rate_interval

MAX_SEATS = 500

_MATCHES_PER_BATCH = 5


class StrategyFailed(Exception):
    """A strategy raised, or made an impossible move. The message says which, where, and in what match.

    `details` has its traceback and the board, if any of that is its author's.
    """

    def __init__(self, message: str = "", details: str = "") -> None:
        super().__init__(message)
        self.details = details


@frozen
class ArenaScore:
    """This is one seat's result. A match won by several is shared among them. Intervals are 95%."""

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
    out: str | PathLike[str] | None = None,
) -> list[ArenaScore]:
    """Each of `strategies` gets a seat. They are named as for `minepot bots`.

    The result depends on the seed alone, whatever the machine or the number of processes. With `out`,
    each match is saved in that folder. It raises ValueError for a wrong argument, OSError, and
    `StrategyFailed`.
    """
    if not MIN_PLAYERS <= len(strategies) <= MAX_SEATS:
        raise ValueError(f"a match needs {MIN_PLAYERS} to {MAX_SEATS} strategies; repeat one for more seats")
    if matches < 1 or size not in SIZES:
        raise ValueError(f"play at least one match, on one of these sizes: {', '.join(SIZES)}")
    _load.cache_clear()  # a file may have been edited since the last call
    found = {given: find_strategy(given) for given in dict.fromkeys(strategies)}
    with _seeded_and_redirected(str(seed)):
        for source in found.values():
            _load(source)
    scores: list[list[int]] = [[] for _ in strategies]
    wins = [0.0] * len(strategies)
    if out is not None:
        prepare_folder(Path(out))

    def count(match: PlayedMatch) -> None:
        for seat, result in enumerate(match.seats):
            scores[seat].append(result.score)
            wins[seat] += result.win_share
        if out is not None:
            match.save(Path(out))
        on_match_done()

    run_jobs(
        partial(_play, tuple(found[given] for given in strategies), size, seed),
        range(1, matches + 1),
        count,
        processes=min(processes or usable_cores(), -(-matches // _MATCHES_PER_BATCH)),
        batch_size=_MATCHES_PER_BATCH,
    )
    return list(map(_summary, strategies, scores, wins))


def _summary(strategy: str, scores: list[int], wins: float) -> ArenaScore:
    matches = len(scores)
    interval = mean_interval(scores) if matches > 1 else None
    return ArenaScore(
        strategy, matches, fmean(scores), interval, wins / matches, rate_interval(wins, matches)
    )


@cache  # once in each process
def _load(source: Source) -> Strategy:
    return load_strategy(source)


def _play(sources: tuple[Source, ...], size: str, seed: int, number: int) -> PlayedMatch:
    match = BotMatch("arena", size, seed, number)
    with _seeded_and_redirected(f"{seed}/{number}/shared"):
        for place, source in enumerate(sources):
            give_up = partial(_give_up, source.given, number, seed)
            match.seat_bot(f"seat{place}", _load(source), give_up, watched_as=source.given)
        return match.play()


@contextmanager
def _seeded_and_redirected(seed: str) -> Iterator[None]:
    """A strategy that prints must not spoil `--json`, nor one that uses `random` itself spoil the seed."""
    state = random.getstate()
    random.seed(seed)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        random.setstate(state)


def _give_up(strategy: str, number: int, seed: int, error: BaseException) -> None:
    message = f"{strategy} failed in match {number} of seed {seed}: {describe_failure(error)}"
    raise StrategyFailed(message, failure_details(error))
