"""The server benchmark: `python -m benchmarks.server`. docs/performance.md has the method."""

import click

from benchmarks.server.loop import BenchmarkFailed
from benchmarks.server.measure import say
from benchmarks.server.results import Results, markdown_table
from benchmarks.server.workloads import WORKLOADS, Options
from minepot.cli.params import DURATION_MS
from minepot.protocol.runtime import raise_open_file_limit


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option(
    "--duration", "duration_ms", type=DURATION_MS, help="Measure each server for this long instead."
)
@click.option("--minepot-only", is_flag=True, help="Leave out Colyseus and the floor.")
def main(names: tuple[str, ...], duration_ms: int | None, minepot_only: bool) -> None:
    """Run the named workloads, or all. Exits 1 if a target is missed."""
    raise_open_file_limit()
    results: Results = {}
    failed = False
    for name in names or WORKLOADS:
        workload = WORKLOADS[name]
        say(f"{name}: {workload.title}")
        try:
            seconds = duration_ms / 1000 if duration_ms else workload.seconds
            results[workload.title] = workload.run(Options(seconds, minepot_only))
        except BenchmarkFailed as failure:
            say(f"{name} failed: {failure}")
            failed = True
    click.echo(markdown_table(results))
    if failed or any(figure.missed for figures in results.values() for figure in figures):
        raise click.exceptions.Exit(1)


if __name__ == "__main__":
    main()
