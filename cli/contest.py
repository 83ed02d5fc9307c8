"""`minepot contest` ranks a folder of entries."""

import json
import shlex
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
from minepot.bots.entries.downloads import is_from_a_platform
from minepot.bots.entries.hand_ins import MAX_ENTRIES, HandIn, hand_in_at
from minepot.bots.programs.program import ProgramLimits
from minepot.client.web.review_page import review_page
from minepot.harness.contest.entries import Entry, find_entries
from minepot.harness.contest.ranking import RankingRow
from minepot.harness.contest.report import FIGURES, KEY, figures, headline, json_rows, trouble, write_results
from minepot.harness.contest.run import Contest, ContestPlan
from minepot.protocol.address import Address
from minepot.protocol.names import printable
from minepot.protocol.settings import MIN_PLAYERS
from minepot.runtime.parallel import usable_cores
from minepot.runtime.reactors import raise_open_file_limit

from .bot_params import (
    confine,
    confinement_options,
    limit_options,
    limit_words,
    matches_option,
    saving,
    seed_option,
    size_option,
    warn_if_crowded,
)
from .output import warn

FINALISTS = 4

_REDRAW_S = 0.5


@click.command("contest")
@click.argument("folder", metavar="CLASS", type=click.Path(exists=True, path_type=Path))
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
@confinement_options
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
    allow_read: tuple[Path, ...],
    trust_entries: bool,
    jobs: int,
    out: Path | None,
    as_json: bool,
    **limits: int,
) -> None:
    """Rank a class's bots, in any language.

    CLASS is a folder of entries, or the zip that Moodle or Canvas gave you. An entry is NAME.py with a
    function `play`, or a folder or zip that holds either such a file or a bot.toml with a `command`.

    Each entry runs in a copy of its own files, confined to that copy. Confining needs Linux.
    """
    confinement = confine([folder, out], allow_read, trust=trust_entries)
    entries = _entries(folder, yardsticks, out)
    seats = min(seats or seats_that_suit(cells_of(size)), len(entries))
    warn_if_crowded(size, seats)
    if min(jobs, seats) > usable_cores():
        warn(f"--jobs {jobs} is more than the {usable_cores()} cores, so entries may be late for want of one")
    plan = ContestPlan(
        matches=matches,
        seats=seats,
        size=size,
        seed=seed,
        limits=ProgramLimits(**limits),
        out=out,
        jobs=jobs,
        confinement=confinement,
    )
    raise_open_file_limit()  # each entry has its pipes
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
        _print_final(contest, entries, folder, allow_read)


def _entries(folder: Path, yardsticks: tuple[str, ...], out: Path | None) -> list[Entry]:
    if not (folder.is_dir() or folder.suffix.lower() == ".zip"):
        raise click.UsageError(
            printable(
                f"{folder} is no folder or .zip. Name the whole class, or try one entry with minepot check."
            )
        )
    try:
        entries = find_entries(folder, yardsticks, warn, out)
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
        *(Column(heading.replace(" ", "\n"), justify="right", no_wrap=True) for heading in FIGURES),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    for row in ranking:
        name = Text(f"{row.name} (yardstick)", "italic") if row.yardstick else Text(row.name)
        table.add_row(
            str(row.rank or "-"), name, *figures(row, ranking), style=None if row.is_rated else "dim"
        )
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


def _print_final(contest: Contest, entries: list[Entry], folder: Path, allow_read: tuple[Path, ...]) -> None:
    sources = {entry.name: entry.source for entry in entries}
    rated = [row for row in contest.ranking() if row.is_rated]
    handed_in = sum(not row.yardstick for row in rated)
    # A yardstick plays only to give a lone entry a rival.
    finalists = sorted(rated, key=lambda row: row.yardstick)[: max(min(handed_in, FINALISTS), MIN_PLAYERS)]
    if not handed_in or len(finalists) < MIN_PLAYERS:
        return
    words = ["minepot", "bots", "--confine" if contest.plan.confinement else "--trust-entries"]
    words += [word for path in allow_read for word in ("--allow-read", str(path))]
    chosen = [sources[row.name] for row in finalists]
    given = [source if isinstance(source, str) else _path_to(source, folder) for source in chosen]
    words += [word for each in given for word in ("--strategy", each)]
    names = [contest.nicknames[row.name] for row in finalists]
    if names != [Path(each).name.removesuffix(".py") for each in given]:
        words += [word for name in names for word in ("--name", name)]
    words += limit_words(contest.plan.limits)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    click.echo(
        f"\nFor a final, run `minepot serve --size {contest.plan.size}`, "
        f"and show {Address().link}?screen=host on the big screen.\n"
        f"Seat the best {len(finalists)} with this command, and then press Start Game there:"
    )
    click.echo(printable(join(words)))


def _path_to(hand_in: HandIn, folder: Path) -> str:
    """Name its own file or folder if that means the same entry, and else name it as one of its class."""
    path = folder / hand_in.files[0][1].name
    if is_from_a_platform(path.name) or not path.exists() or hand_in_at(path).files != hand_in.files:
        path = folder / hand_in.name
    return f"./{path}" if str(path).lower() in STRATEGIES else str(path)
