"""The server benchmark: `python -m benchmarks.server`. docs/performance.md has the method."""

import click

from benchmarks.server.fairness import SCENES
from benchmarks.server.loop import BenchmarkFailed
from benchmarks.server.measure import Options, say
from benchmarks.server.publish import publish
from benchmarks.server.results import Results, markdown_table, rows_of
from benchmarks.server.workloads import WORKLOADS
from minepot.cli.params import DURATION_MS


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option(
    "--duration",
    "duration_ms",
    type=DURATION_MS,
    help="Measure each server, load or scene for this long instead.",
)
@click.option("--runs", type=click.IntRange(1, 20), default=5, show_default=True, help="Of capacity.")
@click.option(
    "--scene", "scenes", multiple=True, type=click.Choice(list(SCENES)), help="Only this of fairness."
)
@click.option("--minepot-only", is_flag=True, help="Leave out Colyseus and the floor.")
@click.option("--write-docs", is_flag=True, help="Put the figures and the chart into docs/.")
def main(
    names: tuple[str, ...],
    duration_ms: int | None,
    runs: int,
    scenes: tuple[str, ...],
    minepot_only: bool,
    write_docs: bool,
) -> None:
    """Run the named workloads, or all. The exit status is 1 if a target is missed."""
    if write_docs and minepot_only:
        raise click.UsageError("The docs need the comparisons: leave out --minepot-only.")
    if write_docs and (scenes or runs < 5):
        raise click.UsageError("The docs need every scene, and at least 5 runs.")
    results: Results = {}
    failed = False
    for name in names or WORKLOADS:
        workload = WORKLOADS[name]
        say(f"{name}: {workload.title}")
        try:
            seconds = duration_ms / 1000 if duration_ms else workload.seconds
            results[workload.title] = workload.run(Options(seconds, minepot_only, runs, scenes))
        except BenchmarkFailed as failure:
            say(f"{name} failed: {failure}")
            failed = True
        if write_docs:  # at once, so that an interrupted run keeps what it has measured
            publish(results)
    click.echo(markdown_table(rows_of(results)))
    if failed or any(figure.missed for figures in results.values() for figure in figures):
        raise click.exceptions.Exit(1)


if __name__ == "__main__":
    main()
