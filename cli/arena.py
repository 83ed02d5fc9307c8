"""`minepot arena` has strategies play each other."""

import json
from concurrent.futures import BrokenExecutor
from pathlib import Path

import click
from attrs import asdict
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from minepot.bots.builtin import STRATEGIES
from minepot.bots.entries.loading import FORMS
from minepot.harness.arena import ArenaScore, StrategyFailed, run_arena
from minepot.harness.confidence import percent
from minepot.protocol.names import printable
from minepot.runtime.parallel import MAX_PROCESSES
from minepot.runtime.plural import counted

from .bot_params import explain, matches_option, saving, seed_option, size_option, warn_if_crowded
from .output import warn
from .progress import progress_bar


@click.command("arena")
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    help=f"One seat: {FORMS}. Repeat it for each.  [default: one of each built-in]",
)
@matches_option
@size_option
@seed_option
@click.option("--processes", type=click.IntRange(1, MAX_PROCESSES), help="[default: one for each core]")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Save the matches in this folder."
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list instead of a table.")
def command(
    strategies: tuple[str, ...],
    matches: int,
    size: str,
    seed: int,
    processes: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Have strategies play each other on a virtual clock, and compare their scores and wins."""
    warn_if_crowded(size, len(strategies))
    try:
        with saving(), progress_bar("Playing", matches) as advance:
            scores = run_arena(
                strategies or list(STRATEGIES),
                matches,
                size=size,
                seed=seed,
                processes=processes,
                on_match_done=advance,
                out=out,
            )
    except ValueError as error:
        raise click.BadParameter(printable(str(error)), param_hint="--strategy") from None
    except StrategyFailed as failure:
        warn(str(failure))
        if failure.details:
            explain(failure.details)
        raise click.exceptions.Exit(1) from None
    except BrokenExecutor:
        raise click.ClickException("a worker process ended early; try --processes 1") from None
    if as_json:
        click.echo(json.dumps([{**asdict(score), "size": size, "seed": seed} for score in scores]))
    else:
        click.echo(f"{counted(matches, 'match', 'matches')} on the {size} board, seed {seed}")
        # A strategy that plays to win may well give up points for it, so wins come first.
        best, second, *_ = scores = sorted(scores, key=lambda score: (-score.win_share, -score.mean_score))
        Console().print(_table(scores))
        if best.win_interval[0] <= second.win_interval[1]:
            click.echo("The first two may be equally good: their win intervals overlap. Play more --matches.")


def _table(scores: list[ArenaScore]) -> Table:
    headings = ("Mean score", "95% interval", "Win share", "95% interval")
    figures = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("Strategy", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for score in scores:
        table.add_row(
            Text(printable(score.strategy)),
            f"{score.mean_score:.1f}",
            "{:.1f} to {:.1f}".format(*score.score_interval) if score.score_interval else "-",
            percent(score.win_share),
            " to ".join(map(percent, score.win_interval)),
        )
    return table
