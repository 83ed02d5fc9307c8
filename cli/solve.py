"""`minepot solve` has solvers play solo games."""

import json
import secrets
from concurrent.futures import BrokenExecutor

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table

from minepot.engine import LEVELS
from minepot.engine.solvers import SOLVER_NAMES
from minepot.harness.confidence import percent
from minepot.harness.solve import SolverScore, compare_solvers
from minepot.runtime.parallel import MAX_PROCESSES

from .progress import progress_bar


@click.command()
@click.option(
    "--solver",
    "solvers",
    type=click.Choice(SOLVER_NAMES, case_sensitive=False),
    multiple=True,
    help="Repeat it to compare several.  [default: all]",
)
@click.option("--level", type=click.Choice(LEVELS, case_sensitive=False), default="hard", show_default=True)
@click.option(
    "--start",
    type=click.Choice(["opening", "classic"], case_sensitive=False),
    default="opening",
    show_default=True,
    help="The first cell is a zero, or only safe.",
)
@click.option("--games", type=click.IntRange(min=1), default=200, show_default=True, help="For each solver.")
@click.option("--seed", type=int, help="The same seed gives the same boards and the same wins.")
@click.option("--processes", type=click.IntRange(1, MAX_PROCESSES), help="[default: one for each core]")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list instead of a table.")
def command(
    solvers: tuple[str, ...],
    level: str,
    start: str,
    games: int,
    seed: int | None,
    processes: int | None,
    as_json: bool,
) -> None:
    """Have solvers play the same solo games, and count their wins."""
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    names = list(dict.fromkeys(solvers or SOLVER_NAMES))
    try:
        with progress_bar("Solving", games) as advance:
            scores = compare_solvers(
                names,
                LEVELS[level],
                games,
                seed,
                classic=start == "classic",
                processes=processes,
                on_board_done=advance,
            )
    except BrokenExecutor:
        raise click.ClickException("a worker process was ended from outside; try --processes 1") from None
    if as_json:
        conditions = {"seed": seed, "level": level, "start": start}
        click.echo(json.dumps([_as_json(score) | conditions for score in scores]))
    else:
        size = LEVELS[level]
        rule = ", classic start" if start == "classic" else ""
        click.echo(f"{level.title()}: {size.cols}x{size.rows} with {size.mines} mines{rule}, seed {seed}")
        Console().print(_table(scores))
    for score in scores:
        if moves := score.moves_over_budget:
            cause = f"{score.solver} ran over its budget on {moves:,} of its moves"
            click.echo(f"minepot: warning: {cause}, and single made those instead.", err=True)


def _as_json(score: SolverScore) -> dict[str, object]:
    return {
        "solver": score.solver,
        "games": score.games,
        "wins": score.wins,
        "interval": score.interval,
        "cpu_s_per_game": score.cpu_s / score.games,
        "longest_cpu_s": score.longest_cpu_s,
        "moves_over_budget": score.moves_over_budget,
    }


def _table(scores: list[SolverScore]) -> Table:
    figures = ("Wins", "Games", "Rate", "95% interval", "Mean CPU", "Longest")
    table = Table(
        "Solver",
        *(Column(name, justify="right") for name in figures),
        box=box.SIMPLE_HEAD,
        collapse_padding=True,
    )
    for score in scores:
        low, high = score.interval
        table.add_row(
            score.solver,
            str(score.wins),
            str(score.games),
            percent(score.wins / score.games),
            f"{percent(low)} to {percent(high)}",
            f"{1000 * score.cpu_s / score.games:.1f} ms",
            f"{1000 * score.longest_cpu_s:.0f} ms",
        )
    return table
