"""A contest's table: live on standard error for a person at a terminal, and then for good."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from minepot.harness.contest.ranking import RankingRow
from minepot.harness.contest.report import FIGURES, KEY, figures, trouble
from minepot.harness.contest.run import Contest

_REDRAW_S = 0.5


@contextmanager
def live_table(contest: Contest, matches: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each match."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda: None
        return
    drawn_at = 0.0
    with Live("Starting the entries", console=console, transient=True, auto_refresh=False) as live:

        def update() -> None:
            nonlocal drawn_at
            if monotonic() - drawn_at >= _REDRAW_S:
                heading = Text(f"Match {contest.matches_played:,} of {matches:,}")
                live.update(Group(heading, _table(contest.ranking())), refresh=True)
                drawn_at = monotonic()

        yield update


def print_ranking(console: Console, ranking: list[RankingRow]) -> None:
    console.print()
    console.print(_table(ranking))
    console.print()
    for line in (*KEY, *filter(None, map(trouble, ranking))):
        console.print(Text(line), soft_wrap=True)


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
