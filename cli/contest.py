"""`minepot contest` ranks a folder of entries."""

import json
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

import click
from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from minepot.bots.board_size import cells_of, seats_that_suit
from minepot.bots.builtin import STRATEGIES
from minepot.bots.entries.finding import entry_name
from minepot.bots.programs.program import ProgramLimits
from minepot.client.web.review_page import review_page
from minepot.harness.contest.entries import MAX_ENTRIES, Entry, find_entries
from minepot.harness.contest.ranking import RankingRow
from minepot.harness.contest.report import FIGURES, KEY, figures, headline, json_rows, trouble, write_results
from minepot.harness.contest.run import Contest, ContestPlan
from minepot.protocol.address import Address
from minepot.protocol.names import printable
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.parallel import usable_cores
from minepot.runtime.reactors import raise_open_file_limit

from .bot_params import (
    limit_options,
    limit_words,
    matches_option,
    saving,
    seed_option,
    size_option,
    warn,
    warn_if_crowded,
)

FINALISTS = 4

_REDRAW_S = 0.5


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
@limit_options
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_ENTRIES),
    default=lambda: min(max(usable_cores() // 2, 1), MAX_ENTRIES),
    help="How many of a round's seats may think at once.  [default: half the cores]",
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
    jobs: int,
    out: Path | None,
    as_json: bool,
    **limits: int,
) -> None:
    """Rank the bots in a folder, in any language.

    An entry is NAME.py with a function `play`, or a folder or zip that holds either such a bot.py or a
    bot.toml with a `command`.

    This is no sandbox: an entry can do whatever you can on this machine.
    """
    entries = _entries(folder, yardsticks)
    seats = min(seats or seats_that_suit(cells_of(size)), len(entries))
    warn_if_crowded(size, seats)
    if min(jobs, seats) > usable_cores():
        warn(f"--jobs {jobs} is more than the {usable_cores()} cores, so entries may be late for want of one")
    plan = ContestPlan(
        matches=matches, seats=seats, size=size, seed=seed, limits=ProgramLimits(**limits), out=out, jobs=jobs
    )
    raise_open_file_limit()  # each entry has its pipes
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with saving():
        contest = Contest(entries, plan, warn)
        try:
            with _live_table(contest) as update:
                contest.play(update)
        except KeyboardInterrupt:
            if contest.matches_played:
                _report(contest, as_json)
            raise
        _report(contest, as_json)
    if contest.matches_played == 0:
        raise click.ClickException("no match was played, as fewer than two entries could load")
    if contest.matches_played < matches:
        warn(f"stopped after match {contest.matches_played:,}, as fewer than two entries were left")
    elif not as_json:
        _print_final(contest, entries)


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


@contextmanager
def _live_table(contest: Contest) -> Iterator[Callable[[], None]]:
    """Show the ranking to a person at a terminal, and yield a function to call after each match."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda: None
        return
    drawn_at = 0.0
    with Live("Starting the entries", console=console, transient=True, auto_refresh=False) as live:

        def update() -> None:
            nonlocal drawn_at
            if monotonic() - drawn_at >= _REDRAW_S:
                heading = Text(f"Match {contest.matches_played:,} of {contest.plan.matches:,}")
                live.update(Group(heading, _table(contest.ranking())), refresh=True)
                drawn_at = monotonic()

        yield update


def _table(ranking: list[RankingRow]) -> Table:
    table = Table(
        Column("#", justify="right", no_wrap=True),
        Column("Entry", overflow="fold"),
        *(Column(heading, justify="right", no_wrap=True) for heading in FIGURES),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    for row in ranking:
        name = Text(row.name, style="italic" if row.yardstick else "")
        table.add_row(str(row.rank), name, *figures(row, ranking), style=None if row.is_rated else "dim")
    return table


def _report(contest: Contest, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(json_rows(contest)))
    else:
        ranking = contest.ranking()
        click.echo(f"{headline(contest)}\n")
        Console(highlight=False).print(_table(ranking))
        click.echo("\n".join(["", *KEY, *filter(None, map(trouble, ranking))]))
    if contest.plan.out:
        write_results(contest, review_page)
        if not as_json:
            click.echo(f"\nOpen {printable(str(contest.plan.out / 'index.html'))} for each entry's feedback.")


def _print_final(contest: Contest, entries: list[Entry]) -> None:
    sources = {entry.name: entry.source for entry in entries}
    rated = [row for row in contest.ranking() if row.is_rated]
    handed_in = sum(not row.yardstick for row in rated)
    # A yardstick plays only to give a lone entry a rival.
    finalists = sorted(rated, key=lambda row: row.yardstick)[: max(min(handed_in, FINALISTS), MIN_PLAYERS)]
    if not handed_in or len(finalists) < MIN_PLAYERS:
        return
    words, names, usual_names = ["minepot", "bots"], [], []
    for row in finalists:
        source = sources[row.name]
        is_mistakable = isinstance(source, Path) and str(source).lower() in STRATEGIES
        words += ["--strategy", f"./{source}" if is_mistakable else str(source)]
        names.append(contest.nicknames[row.name])
        usual_names.append(entry_name(source) if isinstance(source, Path) else source)
    if names != usual_names:
        words += [word for name in names for word in ("--name", name)]
    words += limit_words(contest.plan.limits)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    click.echo(
        f"\nFor a final, run `minepot serve --size {contest.plan.size}`, "
        f"and show {Address().link}?screen=host on the big screen.\n"
        f"Seat the best {len(finalists)} with this command, and then press Start Game there:"
    )
    click.echo(printable(join(words)))
