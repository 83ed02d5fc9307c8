"""python -m tests.simulation [--steps N] [--seed N]"""

import secrets
import time
from collections import Counter

import click

from minepot.cli.progress import progress_bar
from minepot.runtime.parallel import MAX_PROCESSES, run_jobs
from tests.simulation.simulation import STEPS_PER_SEED, SimulationFailure, simulate_job


@click.command()
@click.option("--steps", type=click.IntRange(min=1), default=100_000, show_default=True)
@click.option(
    "--seed", type=int, help=f"The first seed. Each runs {STEPS_PER_SEED:,} steps.  [default: random]"
)
@click.option("--processes", type=click.IntRange(1, MAX_PROCESSES), help="[default: one for each core]")
def main(steps, seed, processes):
    """Run the simulation, and print how often each thing happened."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    starts = range(0, steps, STEPS_PER_SEED)
    jobs = [(seed + number, min(STEPS_PER_SEED, steps - start)) for number, start in enumerate(starts)]
    seen, began_at = Counter(), time.perf_counter()
    try:
        with progress_bar("Seeds", len(jobs)) as advance:
            processes = 1 if len(jobs) == 1 else processes  # a replay, which may want a debugger
            run_jobs(simulate_job, jobs, lambda counts: (seen.update(counts), advance()), processes=processes)
    except SimulationFailure as failure:
        if not str(failure).partition(":")[0].isalpha():  # an exception, not a check
            raise
        raise click.ClickException(str(failure)) from None
    del seen["checksum"]
    for what, times in sorted(seen.items()):
        click.echo(f"{times:12,}  {what}")
    took_s = time.perf_counter() - began_at
    click.echo(f"{steps:,} steps of seeds {seed} to {jobs[-1][0]} passed in {took_s:.0f} s")


if __name__ == "__main__":
    main()
