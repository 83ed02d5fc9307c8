"""`minepot contest`: a folder of entries, and their ranking."""

import json
import signal
from pathlib import Path

import click
from attrs import asdict
from rich.console import Console

from minepot.bots.board_size import cells_of, seats_that_suit
from minepot.bots.builtin import STRATEGIES
from minepot.bots.programs.program import Allowance
from minepot.client.web.review_page import review_page
from minepot.harness.contest.entries import MAX_ENTRIES, Entry, find_entries
from minepot.harness.contest.run import Contest, Plan
from minepot.protocol.names import printable
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.reactors import raise_open_file_limit

from .bot_params import (
    allowance_option,
    cannot_save,
    matches_option,
    seed_option,
    size_option,
    warn,
    warn_if_crowded,
)
from .contest_screen import live_table, print_ranking

RANKING_FILE = "ranking.json"


@click.command("contest")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@matches_option
@click.option(
    "--seats",
    type=click.IntRange(MIN_PLAYERS, MAX_ENTRIES),
    help="Entries in each match.  [default: as many as the board suits]",
)
@size_option
@seed_option
@click.option(
    "--yardstick",
    "--strategy",
    "yardsticks",
    type=click.Choice(list(STRATEGIES), case_sensitive=False),
    multiple=True,
    help="Also enter this built-in strategy. Repeat it for more.",
)
@allowance_option("--move-time", "move_ms", "The longest that a move may take.")
@allowance_option("--start-time", "start_ms", "The longest that an entry may take to get ready.")
@click.option(
    "--memory",
    "memory_mb",
    metavar="MB",
    type=click.IntRange(min=64),
    default=Allowance().memory_mb,
    show_default=True,
    help="The most that an entry's processes may use.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the ranking, the matches, and each entry's output, faults and reviews in this folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list instead of a table.")
def command(
    folder: Path,
    matches: int,
    seats: int | None,
    size: str,
    seed: int,
    yardsticks: tuple[str, ...],
    out: Path | None,
    as_json: bool,
    **allowance: int,
) -> None:
    """Rank the bots in a folder, in any language.

    An entry is NAME.py or NAME/bot.py with a function `play`, or NAME/bot.toml with a `command`.

    This is no sandbox: an entry can do whatever you can on this machine.
    """
    entries = _entries(folder, yardsticks)
    seats = min(seats or seats_that_suit(cells_of(size)), len(entries))
    warn_if_crowded(size, seats)
    plan = Plan(matches=matches, seats=seats, size=size, seed=seed, allowance=Allowance(**allowance), out=out)
    raise_open_file_limit()  # each entry has its pipes
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        contest = Contest(entries, plan, warn)
        try:
            with live_table(contest, matches) as update:
                contest.play(update)
        except KeyboardInterrupt:
            if contest.matches_played:
                _report(contest, plan, as_json)
            raise
        _report(contest, plan, as_json)
    except BrokenPipeError:
        raise  # nobody reads the ranking any more, which is no fault of --out
    except OSError as error:
        raise cannot_save(error) from None
    if contest.matches_played == 0:
        raise click.ClickException("no match was played, as fewer than two entries could load")
    if contest.matches_played < matches:
        warn(f"stopped after match {contest.matches_played:,}, as fewer than two entries were left")


def _entries(folder: Path, yardsticks: tuple[str, ...]) -> list[Entry]:
    try:
        entries = find_entries(folder, yardsticks, warn)
    except (ValueError, OSError) as error:
        raise click.UsageError(printable(str(error))) from None
    if len(entries) < MIN_PLAYERS:
        found = len(entries) - len(yardsticks)
        raise click.UsageError(
            f"a contest needs two entries, and {printable(str(folder))} has {found}. "
            "Add NAME.py, NAME/bot.py or NAME/bot.toml to it, or give --yardstick casual."
        )
    return entries


def _report(contest: Contest, plan: Plan, as_json: bool) -> None:
    ranking = contest.ranking()
    rows = [{**asdict(placing), "size": plan.size, "seed": plan.seed} for placing in ranking]
    if as_json:
        click.echo(json.dumps(rows))
    else:
        played = f"{contest.matches_played:,} {'match' if contest.matches_played == 1 else 'matches'}"
        click.echo(f"{played} with {contest.most_seats} seats on the {plan.size} board, seed {plan.seed}")
        print_ranking(Console(highlight=False), ranking)
    if plan.out:
        (plan.out / RANKING_FILE).write_text(json.dumps(rows, indent=1) + "\n", "utf-8")
        contest.write_reviews(review_page)
