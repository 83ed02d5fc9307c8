"""`minepot bots` seats bots in a room of a running server."""

import os
import signal
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click
from attrs import fields_dict
from click.core import ParameterSource

from minepot.bots.bot import THINK_MS
from minepot.bots.builtin import DEFAULT_STRATEGY, STRATEGIES
from minepot.bots.crowd import Crowd, CrowdPlan, Member
from minepot.bots.entries.confinement import Confinement
from minepot.bots.entries.copies import PrivateCopy
from minepot.bots.entries.finding import nicknames
from minepot.bots.entries.hand_ins import hand_in_at
from minepot.bots.entries.loading import FORMS, CannotLoad, Source, find_strategy, load_strategy
from minepot.bots.programs.as_strategy import program_strategy
from minepot.bots.programs.program import ProgramLimits
from minepot.bots.strategy import Strategy
from minepot.bots.watchdog import watchdog
from minepot.protocol.address import Address
from minepot.protocol.names import cut_name, printable
from minepot.runtime.jobs import ProcessJobs
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from . import params
from .bot_params import confine, confinement_options, explain, limit_options
from .output import warn
from .running import run_on_reactor

_SPARE_FILES = 32


@click.command("bots")
@click.argument("address", type=params.ADDRESS, default=str(Address()))
@click.option(
    "--count", type=click.IntRange(min=1), default=1, show_default=True, help="Bots for each strategy."
)
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="STRATEGY",
    default=(DEFAULT_STRATEGY,),
    show_default=True,
    help=f"{FORMS}. Repeat it for more.",
)
@click.option("--start", is_flag=True, help="Start a match once all are in, and each later one of --matches.")
@click.option("--matches", type=click.IntRange(min=1), help="Leave after playing this many matches.")
@click.option("--seed", type=int, help="Make the bots' choices repeatable.")
@click.option(
    "--name",
    "names",
    type=params.TEXT,
    multiple=True,
    default=("Bot",),
    help="The nickname, or one for each --strategy; several are numbered.  [default: the entry's, or Bot]",
)
@params.duration_option(
    "--think",
    "think_ms",
    default=f"{THINK_MS}ms",
    help="The longest wait before a pick, up to half the round.",
)
@limit_options
@click.option(
    "--confine", "confined", is_flag=True, help="Run entries from copies, confined as in a contest."
)
@confinement_options
@params.password_option
@params.tls_ca_option
def command(
    strategies: tuple[str, ...],
    names: tuple[str, ...],
    count: int,
    confined: bool,
    allow_read: tuple[Path, ...],
    trust_entries: bool,
    **options: Any,
) -> None:
    """Run standalone bots in a room.

    ADDRESS is host[:port][/room], by default 127.0.0.1:18766/main.
    """
    open_files = raise_open_file_limit()
    if count * len(strategies) + _SPARE_FILES > open_files:
        raise click.ClickException(
            f"{count * len(strategies)} bots need more than the open-file limit of {open_files}. "
            "Raise it (ulimit -n), or run fewer in each process."
        )
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_forget_signal_handlers)
    limits = ProgramLimits(**{name: options.pop(name) for name in fields_dict(ProgramLimits)})
    if allow_read and not (confined or trust_entries):
        raise click.UsageError("--allow-read is for confined entries; add --confine")
    try:
        if confined or trust_entries:
            classes = [Path(given).parent for given in strategies if given.lower() not in STRATEGIES]
            confinement = confine(classes, allow_read, trust=trust_entries)
            loaded = [_load_copy(given, limits, confinement) for given in strategies]
        else:
            sources = [find_strategy(given) for given in strategies]
            is_final = len(sources) > 1 and count == 1  # one entry that hangs must not stop its rivals
            loaded = [(source, load_strategy(source, limits, as_program=is_final)) for source in sources]
    except ValueError as error:
        raise click.BadParameter(printable(str(error)), param_hint="'--strategy'") from None
    plan = CrowdPlan(members=_members(loaded, names, count), **options)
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


def _load_copy(given: str, limits: ProgramLimits, confinement: Confinement | None) -> tuple[Source, Strategy]:
    if given.lower() in STRATEGIES:
        return find_strategy(given), load_strategy(given)
    try:
        hand_in = hand_in_at(Path(given))
        strategy = program_strategy(PrivateCopy(hand_in, confinement).prepare(), limits)
    except (ValueError, OSError) as error:
        is_object = ":" in Path(given).name and not os.path.lexists(given)
        raise CannotLoad(given, "only a whole entry runs from a copy" if is_object else str(error)) from None
    return Source(given, hand_in.name, is_entry=True), strategy


def _members(loaded: list[tuple[Source, Strategy]], names: tuple[str, ...], count: int) -> tuple[Member, ...]:
    sources = [source for source, _ in loaded]
    if click.get_current_context().get_parameter_source("names") is ParameterSource.DEFAULT:
        if len(sources) > 1 or sources[0].is_entry:
            names = tuple(nicknames([source.name for source in sources]))
    elif len(names) == 1:
        names *= len(sources)
    elif len(names) != len(sources):
        raise click.UsageError("give --name once, or once for each --strategy")
    members, numbers = list[Member](), Counter[str]()
    for name, (source, strategy) in zip(names, loaded, strict=True):
        for _ in range(count):
            short = cut_name(name, 10)
            numbers[short] += 1
            is_shared = count > 1 or names.count(name) > 1
            members.append(Member(f"{short} {numbers[short]}" if is_shared else name, strategy, source.given))
    return tuple(members)


def _forget_signal_handlers() -> None:
    """A strategy's `multiprocessing.Pool` ends its workers with SIGTERM, which is not meant for us."""
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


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
