"""This module has solvers play the same seeded solo games, and counts their wins."""

from collections.abc import Callable, Sequence
from functools import partial
from time import process_time

from attrs import define

from minepot.engine import Level
from minepot.engine.solvers import solver_wins
from minepot.runtime.parallel import run_jobs

from .confidence import rate_interval

_BOARDS_PER_BATCH = 10


@define
class SolverScore:
    solver: str
    games: int = 0
    wins: int = 0
    cpu_s: float = 0.0
    longest_cpu_s: float = 0.0  # of one game
    moves_over_budget: int = 0

    @property
    def interval(self) -> tuple[float, float]:
        return rate_interval(self.wins, self.games)


def compare_solvers(
    solvers: Sequence[str],
    level: Level,
    games: int,
    seed: int,
    *,
    classic: bool,
    processes: int | None,
    on_board_done: Callable[[], None],
) -> list[SolverScore]:
    """The wins depend on the seed alone, whatever the machine or the number of processes."""
    scores = [SolverScore(solver) for solver in solvers]

    def count(on_one_board: list[SolverScore]) -> None:
        for score, game in zip(scores, on_one_board, strict=True):
            score.games += 1
            score.wins += game.wins
            score.cpu_s += game.cpu_s
            score.longest_cpu_s = max(score.longest_cpu_s, game.cpu_s)
            score.moves_over_budget += game.moves_over_budget
        on_board_done()

    board_seeds = (f"{seed}/{game}" for game in range(games))
    play = partial(_play_board, solvers, level, classic)
    run_jobs(play, board_seeds, count, processes=processes, batch_size=_BOARDS_PER_BATCH)
    return scores


def _play_board(solvers: Sequence[str], level: Level, classic: bool, seed: str) -> list[SolverScore]:
    return [_play_game(solver, level, classic, seed) for solver in solvers]


def _play_game(solver: str, level: Level, classic: bool, seed: str) -> SolverScore:
    score, started_s = SolverScore(solver, games=1), process_time()

    def count_move() -> None:
        score.moves_over_budget += 1

    score.wins = int(solver_wins(solver, level, seed, classic=classic, on_over_budget=count_move))
    score.cpu_s = process_time() - started_s
    return score
