"""This module puts a result into words and rows, the same for the terminal and the report."""

from typing import Literal

from attrs import evolve

from minepot.runtime.plural import counted

from ..junit import Case
from .meter import Timing
from .plan import Plan
from .result import Result

Tone = Literal["good", "doubtful", "bad"]

RUNS_TO_ITS_END = "the test runs to its end"
LATENCY_HEADINGS = ("Latency, ms", "count", "p50", "p95", "p99", "max")

_TIMING_NAMES: dict[Timing, str] = {
    "join": "join",
    "pick": "pick to picked",
    "reveal": "reveal lateness",
    "lag": "generator's own lag",
}


def title(plan: Plan) -> str:
    return (
        f"{counted(plan.rooms, 'room')} of {plan.players:,} against {plan.address or 'a server of its own'}"
    )


def conditions(plan: Plan) -> str:
    settings = plan.settings
    return (
        f"{plan.duration_ms / 1000:g} s after a ramp of {plan.ramp_ms / 1000:g} s; "
        f"{settings.rows}x{settings.cols} boards; picks within {plan.think_ms / 1000:g} s; "
        f"hold {settings.hold_ms / 1000:g} s; {counted(len(plan.seats_by_worker()), 'worker')}"
    )


def headline(result: Result) -> str:
    stalls = len(result.totals.stalls)
    return result.verdict + (f", with {counted(stalls, 'stall')}" if stalls else "")


def tone(result: Result) -> Tone:
    """Only a pass with no warning is shown as good."""
    if result.verdict == "failed":
        return "bad"
    return "doubtful" if result.interrupted or result.warnings else "good"


def facts(result: Result) -> list[tuple[str, str]]:
    counts, errors = result.totals.counts, result.totals.errors
    rows = [
        ("Connections", f"{result.peak_connections:,} of {result.plan.bots:,}; {counts['lost']:,} lost"),
        ("Picks", f"{result.mean('picks_per_s'):,.0f} a second; {counts['picks']:,} in all"),
        (
            "Completed",
            f"{counted(counts['rounds'], 'round')}; {counted(counts['matches'], 'match', 'matches')}",
        ),
    ]
    if result.plan.churn_per_s:
        drops = f"{counted(counts['drops'], 'drop')}; {counts['resumes']:,} resumed"
        rows.append(("Churn", f"{drops}; {counted(counts['late_joins'], 'late joiner')}"))
    rows.append(("Errors", "; ".join(f"{code} {times:,}" for code, times in errors.most_common()) or "none"))
    stalls = "; ".join(map(str, result.totals.stalls))
    rows.append(("Stalls", stalls or f"none of {result.plan.stall_s:g} s or more"))
    if server := result.server:
        rows.append(
            ("Server", f"{server['cpu_percent']:.0f}% of a core; {server['peak_memory_mb']:,.0f} MB at most")
        )
    rows.append(("Generator", f"{result.mean('worker_cpu_percent'):.0f}% of a core in the busiest worker"))
    return rows


def latency_rows(result: Result) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for timing, name in _TIMING_NAMES.items():
        if found := result.totals.latency(timing):
            times_ms = (found.p50_ms, found.p95_ms, found.p99_ms, found.max_ms)
            rows.append((name, f"{found.count:,}", *(f"{ms:,.{1 if ms < 1000 else 0}f}" for ms in times_ms)))
        else:
            rows.append((name, "0", *"----"))
    return rows


def cases(result: Result) -> list[Case]:
    """Return a case for each limit and check. Of an interrupted test, only the failures are known."""
    ending = Case(RUNS_TO_ITS_END, "passed", seconds=result.elapsed_s)
    if result.interrupted:
        ending = evolve(ending, verdict="error", report="The test was interrupted.")
    elif not any(interval.overtime for interval in result.timeline):
        ending = evolve(ending, verdict="error", report="A process died, which ended the test.")
    return [ending] + [
        Case(name, "failure" if found else "passed", "\n".join(found))
        for name, found in result.failures_by_check.items()
        if found or not result.interrupted
    ]
