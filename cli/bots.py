"""`minepot bots`"""

import os
import sys
from typing import Any

import click

from minepot.bots.bot import THINK_MS
from minepot.bots.builtin import DEFAULT_STRATEGY, STRATEGIES
from minepot.bots.crowd import Crowd, CrowdPlan
from minepot.bots.odds_runners import WorkerOdds
from minepot.protocol.address import Address
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from . import params
from .running import run_on_reactor

_SPARE_FILES = 32


@click.command("bots")
@click.argument("address", type=params.ADDRESS, default=str(Address()))
@click.option("--count", type=click.IntRange(min=1), default=1, show_default=True, help="How many bots.")
@click.option(
    "--strategy",
    type=params.STRATEGY,
    default=DEFAULT_STRATEGY,
    show_default=True,
    help=f"{', '.join(STRATEGIES)}, module:object or file.py:object.",
)
@click.option("--start", is_flag=True, help="Start a match once all are in, and each later one of --matches.")
@click.option("--matches", type=click.IntRange(min=1), help="Leave after playing this many matches.")
@click.option("--seed", type=int, help="Make the bots' choices repeatable.")
@click.option(
    "--name", type=params.TEXT, default="Bot", show_default=True, help="The nickname; several are numbered."
)
@click.option(
    "--think",
    "think_ms",
    type=params.DURATION_MS,
    default=f"{THINK_MS}ms",
    show_default=True,
    help="The longest wait before a pick, up to half the round.",
)
@params.password_option
@params.tls_ca_option
def command(**options: Any) -> None:
    """Run standalone bots in a room.

    ADDRESS is host[:port][/room], by default 127.0.0.1:18766/main.
    """
    plan = CrowdPlan(**options)
    open_files = raise_open_file_limit()
    if plan.count + _SPARE_FILES > open_files:
        raise click.ClickException(
            f"{plan.count} bots need more than the open-file limit of {open_files}. "
            "Raise it (ulimit -n), or run fewer in each process."
        )
    reactor = get_reactor()
    odds = WorkerOdds(reactor)
    crowd = Crowd(reactor, plan, odds, say=_say, warn=lambda line: click.echo(f"minepot: {line}", err=True))
    run_on_reactor(reactor, crowd.play, crowd.leave)
    odds.close()
    if crowd.failed:
        raise click.exceptions.Exit(1)


def _say(line: str) -> None:
    """The bots play on if nobody reads their progress any more, as after `| head -1`."""
    try:
        click.echo(line)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
