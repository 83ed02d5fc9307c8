"""This module shows a load test in the terminal: live while it runs, and then as a summary."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from . import summary
from .result import Result

LOG_EVERY_READINGS = 10  # where standard error is not a terminal

_VERDICT_STYLES = {"good": "bold green", "bad": "bold red", "doubtful": "bold yellow"}


@contextmanager
def live_display() -> Iterator[Callable[[Result], None]]:
    """Give a function that shows the result so far on standard error."""
    console = Console(stderr=True)

    def log(result: Result) -> None:
        if len(result.timeline) % LOG_EVERY_READINGS == 0:
            console.print(_latest(result), soft_wrap=True)

    if not console.is_terminal:
        yield log
        return
    with Live(
        Text("Starting..."), console=console, transient=True, auto_refresh=False, redirect_stdout=False
    ) as live:
        live.refresh()
        yield lambda result: live.update(_progress(result), refresh=True)


def print_summary(result: Result) -> None:
    console = Console()
    console.print(_figures(result))
    console.print(Text(summary.headline(result).capitalize(), _VERDICT_STYLES[summary.tone(result)]))
    console.print(Text(result.judged_by))


def _progress(result: Result) -> RenderableType:
    total_s = (result.plan.ramp_ms + result.plan.duration_ms) / 1000
    trouble = [Text(failure, "red") for failure in list(result.totals.failures)[:3]]
    bar = Table.grid(padding=(0, 1))
    bar.add_row(ProgressBar(total_s, result.elapsed_s, width=50), f"of {total_s:g} s; Ctrl-C ends it early")
    return Group(_figures(result), bar, _latest(result), *trouble)


def _latest(result: Result) -> Text:
    now = result.timeline[-1]
    pick = now.latency["pick"]
    line = f"{now.at_s:.0f} s: {now.connections:,} connected, {now.picks_per_s:,.0f} picks a second"
    return Text(
        line + (f", p99 {pick.p99_ms:,.1f} ms" if pick else "") + (", ramping" if now.ramping else "")
    )


def _figures(result: Result) -> RenderableType:
    facts = Table.grid(padding=(0, 2))
    for name, value in summary.facts(result):
        facts.add_row(Text(name, "bold"), Text(value))
    latencies = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, heading in enumerate(summary.LATENCY_HEADINGS):
        latencies.add_column(heading, justify="right" if number else "left")
    for row in summary.latency_rows(result):
        latencies.add_row(*row)
    heading_lines = Text(summary.title(result.plan), "bold"), Text(summary.conditions(result.plan), "dim")
    return Group(*heading_lines, "", facts, "", latencies, "")
