"""`minepot arena`: strategies play each other."""

import json
import secrets
from concurrent.futures import BrokenExecutor

import click
from attrs import asdict
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from minepot.bots.builtin import STRATEGIES
from minepot.harness.arena import ArenaScore, StrategyFailed, run_arena
from minepot.protocol.names import printable
from minepot.protocol.settings import SIZES
from minepot.runtime.parallel import MAX_PROCESSES

from .progress import progress_bar


@click.command("arena")
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    help=f"One seat: {', '.join(STRATEGIES)}, module:object or file.py:object. "
    "Repeat it for each.  [default: one of each built-in]",
)
@click.option("--matches", type=click.IntRange(min=1), default=200, show_default=True)
@click.option(
    "--size", type=click.Choice(list(SIZES), case_sensitive=False), default="small", show_default=True
)
@click.option("--seed", type=int, help="The same seed gives the same boards and the same result.")
@click.option("--processes", type=click.IntRange(1, MAX_PROCESSES), help="[default: one for each core]")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list instead of a table.")
def command(
    strategies: tuple[str, ...],
    matches: int,
    size: str,
    seed: int | None,
    processes: int | None,
    as_json: bool,
) -> None:
    """Have strategies play each other on a virtual clock, and compare their scores and wins."""
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    try:
        with progress_bar("Playing", matches) as advance:
            scores = run_arena(
                strategies or list(STRATEGIES),
                matches,
                size=size,
                seed=seed,
                processes=processes,
                on_match_done=advance,
            )
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--strategy") from None
    except StrategyFailed as failure:
        raise click.ClickException(printable(str(failure))) from None
    except BrokenExecutor:
        raise click.ClickException("a worker process ended early; try --processes 1") from None
    if as_json:
        click.echo(json.dumps([{**asdict(score), "size": size, "seed": seed} for score in scores]))
    else:
        click.echo(f"{matches:,} {'match' if matches == 1 else 'matches'} on the {size} board, seed {seed}")
        Console().print(_table(scores))


def _table(scores: list[ArenaScore]) -> Table:
    headings = ("Mean score", "95% interval", "Win share", "95% interval")
    figures = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("Strategy", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for score in sorted(scores, key=lambda score: -score.mean_score):
        table.add_row(
            Text(printable(score.strategy)),
            f"{score.mean_score:.1f}",
            "{:.1f} to {:.1f}".format(*score.score_interval) if score.score_interval else "-",
            f"{score.win_share:.1%}",
            "{:.1%} to {:.1%}".format(*score.win_interval),
        )
    return table
