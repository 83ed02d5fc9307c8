"""`minepot bots`"""

import os
import signal
import sys
from typing import Any

import click

from minepot.bots.bot import THINK_MS
from minepot.bots.builtin import DEFAULT_STRATEGY
from minepot.bots.crowd import Crowd, CrowdPlan
from minepot.bots.jobs import ProcessJobs
from minepot.bots.loading import FORMS, load_strategy
from minepot.bots.programs.program import Allowance
from minepot.bots.watchdog import watchdog
from minepot.protocol.address import Address
from minepot.protocol.names import printable
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from . import params
from .bot_params import allowance_option, explain, warn
from .running import run_on_reactor

_SPARE_FILES = 32


@click.command("bots")
@click.argument("address", type=params.ADDRESS, default=str(Address()))
@click.option("--count", type=click.IntRange(min=1), default=1, show_default=True, help="How many bots.")
@click.option(
    "--strategy",
    "strategy_name",
    metavar="STRATEGY",
    default=DEFAULT_STRATEGY,
    show_default=True,
    help=f"{FORMS}.",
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
@allowance_option(
    "--move-time", "move_ms", "The longest that a program with a bot.toml may take over a move."
)
@params.password_option
@params.tls_ca_option
def command(strategy_name: str, move_ms: int, **options: Any) -> None:
    """Run standalone bots in a room.

    ADDRESS is host[:port][/room], by default 127.0.0.1:18766/main.
    """
    try:
        strategy = load_strategy(strategy_name, Allowance(move_ms=move_ms))
    except ValueError as error:
        raise click.BadParameter(printable(str(error)), param_hint="'--strategy'") from None
    plan = CrowdPlan(strategy=strategy, strategy_name=strategy_name, **options)
    open_files = raise_open_file_limit()
    if plan.count + _SPARE_FILES > open_files:
        raise click.ClickException(
            f"{plan.count} bots need more than the open-file limit of {open_files}. "
            "Raise it (ulimit -n), or run fewer in each process."
        )
    reactor = get_reactor()
    odds = ProcessJobs(reactor)
    crowd = Crowd(reactor, plan, odds, say=_say, warn=warn, explain=explain)

    async def play() -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            _also_interrupt_strategies(number)
        await crowd.play()

    async def leave() -> None:
        odds.close()  # while the reactor still runs, so that no worker reports to one that has stopped
        await crowd.leave()

    run_on_reactor(reactor, play, leave)
    if crowd.failed:
        raise click.exceptions.Exit(1)


def _also_interrupt_strategies(number: int) -> None:
    """The usual handler asks the reactor to stop, which it cannot do while a strategy holds its thread."""
    usual = signal.getsignal(number)
    assert callable(usual)

    def handle(*arguments: Any) -> None:
        usual(*arguments)
        watchdog.interrupt()

    signal.signal(number, handle)


def _say(line: str) -> None:
    """The bots play on if nobody reads their progress any more, as after `| head -1`."""
    try:
        click.echo(printable(line))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
