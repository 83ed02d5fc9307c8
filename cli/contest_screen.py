"""A contest's table: live on standard error for a person at a terminal, and then for good."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from minepot.harness.contest.ranking import Placing
from minepot.harness.contest.run import Contest

_REDRAW_S = 0.5
_FIGURES = ("Rating", "Level", "Score", "Wins", "Right", "Wrong", "Shared", "ms", "Faults")
_KEY = (
    "Level: the ranks that cannot be told apart from it. More --matches narrow them.\n"
    "Score and calls are for an average match, and ms for an average move."
)


@contextmanager
def live_table(contest: Contest, matches: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each match."""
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


def print_ranking(console: Console, ranking: list[Placing]) -> None:
    console.print()
    console.print(_table(ranking))
    console.print()
    console.print(Text(_KEY), soft_wrap=True)
    for placing in ranking:
        if placing.sat_out:
            console.print(Text(f"{placing.name} sat out, as {placing.sat_out}"), soft_wrap=True)
        elif placing.first_fault:
            console.print(Text(f"{placing.name} first failed in {placing.first_fault}"), soft_wrap=True)


def _table(ranking: list[Placing]) -> Table:
    figures = (Column(heading, justify="right", no_wrap=True) for heading in _FIGURES)
    table = Table(
        Column("#", justify="right", no_wrap=True),
        Column("Entry", overflow="fold"),
        *figures,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    ranks = {placing.name: placing.rank for placing in ranking}
    for placing in ranking:
        name = Text(placing.name, style="italic" if placing.yardstick else "")
        rating = "sat out" if placing.sat_out else f"{placing.rating:.0f} ±{placing.uncertainty:.0f}"
        level = [ranks[other] for other in (placing.name, *placing.level_with)]
        table.add_row(
            str(placing.rank),
            name,
            rating,
            f"{min(level)}-{max(level)}" if placing.level_with else "",
            *_averages(placing),
            str(placing.faults),
            style="dim" if placing.sat_out else None,
        )
    return table


def _averages(placing: Placing) -> list[str]:
    if not placing.matches:
        return ["-"] * 6
    calls = (f"{count / placing.matches:.1f}" for count in (placing.right, placing.wrong, placing.shared))
    return [f"{placing.mean_score:.1f}", f"{placing.win_share:.0%}", *calls, f"{placing.move_ms:.1f}"]
