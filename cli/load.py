"""`minepot load` measures a server under a crowd of bots."""

import json
import os
import re
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from minepot.harness.junit import Case, cases_as_xml
from minepot.harness.load.display import live_display, print_summary
from minepot.harness.load.plan import CannotRun, Churn, Plan, default_processes, default_ramp_ms
from minepot.harness.load.report import render_report
from minepot.harness.load.result import Result
from minepot.harness.load.run import run_load
from minepot.harness.load.summary import RUNS_TO_ITS_END, cases
from minepot.protocol.address import Address
from minepot.protocol.client.status import ConnectionFailed
from minepot.protocol.codes import Refusal
from minepot.protocol.durations import parse_exact_duration_ms
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.requests import Configure
from minepot.protocol.settings import MIN_PLAYERS, SIZES, Settings
from minepot.protocol.tls import TlsError
from minepot.runtime.output_files import check_output
from minepot.runtime.parallel import MAX_PROCESSES, usable_cores
from minepot.runtime.reactors import raise_open_file_limit
from minepot.server.room.setup import Setup

from . import params
from .output import put_out
from .params import Command, duration_option
from .running import connection_mistake

DEFAULT_ROOMS = 10
MOST_BOTS = 1_000_000
LONGEST_MS = 24 * 3_600_000

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)
_CHURN = params.parsed_by(Churn.parse, "rate")


def _p99_limit(flag: str, name: str, what: str) -> Callable[[Command], Command]:
    def parse(text: str) -> float:
        limit_ms = float(parse_exact_duration_ms(text))
        number = text.strip()
        if limit_ms and not number[-1].isalpha():
            meaning = f"{flag} {number} means {number} seconds; for milliseconds, write {number}ms."
            click.echo(f"minepot: warning: {meaning}", err=True)
        return limit_ms

    kind = params.parsed_by(parse, "duration")
    return click.option(flag, name, type=kind, help=f"Fail if the p99 {what} is longer, such as 50ms.")


def _parse_rate(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", text.strip()):
        raise ValueError(f"{text!r} is not a rate: write picks a second, like 500")
    return float(text)


@click.command("load")
@click.argument("address", type=params.ADDRESS, required=False)
@click.option(
    "--rooms",
    type=click.IntRange(min=1),
    help=f"How many rooms.  [default: {DEFAULT_ROOMS}, or 1 where ADDRESS names a room]",
)
@click.option(
    "--players", type=click.IntRange(min=MIN_PLAYERS), default=8, show_default=True, help="Bots in each room."
)
@duration_option("--duration", "duration_ms", default="30s", help="How long to play after the ramp.")
@duration_option(
    "--ramp", "ramp_ms", help="Spread the joins over this time.  [default: 1s for each 250 bots]"
)
@click.option(
    "--processes",
    type=click.IntRange(1, MAX_PROCESSES),
    help="Worker processes.  [default: one for each 500 bots, up to the free cores]",
)
@click.option(
    "--churn",
    type=_CHURN,
    default="0",
    help="Players a second (5, or 2% of all) who drop and resume, or make way for a late joiner.",
)
@duration_option("--think", "think_ms", default="1s", help="Each bot picks at a random moment within this.")
@duration_option("--hold", "hold_ms", default="250ms", help="The rooms' hold before a reveal.")
@duration_option("--round", "round_ms", default="20s", help="The rooms' round time.")
@duration_option("--match", "match_ms", help="The rooms' match time.  [default: the size's]")
@click.option(
    "--size", type=click.Choice(list(SIZES), case_sensitive=False), help="The board.  [default: small]"
)
@click.option("--rows", type=int, help="A custom board's rows.")
@click.option("--cols", type=int, help="A custom board's columns.")
@_p99_limit("--max-p99", "max_p99_ms", "from pick to picked")
@_p99_limit("--max-join-p99", "max_join_p99_ms", "of a join")
@_p99_limit("--max-reveal-p99", "max_reveal_p99_ms", "of a reveal's lateness")
@click.option(
    "--min-picks-per-s",
    type=params.parsed_by(_parse_rate, "rate"),
    help="Fail if fewer picks a second are confirmed after the ramp.",
)
@duration_option(
    "--max-stall",
    "max_stall_ms",
    default="0",
    help="Let answers stall this long. With 0, a stall of 1s fails.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--report", type=_OUTPUT, metavar="FILE.html", help="Write a report with plots over time.")
@click.option(
    "--junit", type=_OUTPUT, metavar="FILE", help="Write a JUnit XML case for each limit and check."
)
@params.password_option
@params.tls_ca_option
def command(as_json: bool, report: Path | None, junit: Path | None, **options: Any) -> None:
    """Measure the server at ADDRESS under a crowd of bots; without one, a server started for the test."""
    for file in filter(None, (report, junit)):
        if not (file.exists() or (file.parent.is_dir() and os.access(file.parent, os.W_OK))):
            raise click.UsageError(f"Cannot write {file}. Name a file in a folder that you can write to.")
        try:
            check_output(file)
        except OSError as error:
            raise click.UsageError(f"Cannot write {file}: {error.strerror}.") from None
    try:
        result = _run(options)
    except (click.ClickException, KeyboardInterrupt) as error:  # or CI would show an earlier run's file
        _write_junit([Case(RUNS_TO_ITS_END, "error", str(error) or "The test was interrupted.")], junit)
        raise
    if as_json:
        click.echo(json.dumps(result.to_json()))
    else:
        print_summary(result)
    for line in [*(f"warning: {warning}" for warning in result.warnings), *result.failures]:
        click.echo(f"minepot: {line}", err=True)
    _write_junit(cases(result), junit)
    if report:
        put_out(render_report(result), report)
        click.echo(f"wrote {report}", err=True)
    if result.interrupted:
        raise click.Abort
    if result.failures:
        raise click.exceptions.Exit(1)


def _write_junit(found: list[Case], file: Path | None) -> None:
    if file:
        put_out(cases_as_xml("minepot.load", found), file)


def _run(options: dict[str, Any]) -> Result:
    try:
        plan = _plan(**options)
        _treat_termination_as_ctrl_c()
        with live_display() as show:
            return run_load(plan, show)
    except CannotRun as error:
        raise click.ClickException(str(error)) from None
    except ConnectionFailed as failed:
        raise connection_mistake(failed) from None
    except (Refusal, TlsError) as error:
        raise click.UsageError(str(error)) from None


def _treat_termination_as_ctrl_c() -> None:
    """This lets the child processes be ended too. A signal that is ignored, as under nohup, stays so."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)


def _plan(
    address: Address | None,
    rooms: int | None,
    players: int,
    ramp_ms: int | None,
    processes: int | None,
    churn: Churn,
    **options: Any,
) -> Plan:
    room_options = {
        name: options.pop(name) for name in ("size", "rows", "cols", "match_ms", "round_ms", "hold_ms")
    }
    settings = Setup(Settings()).configured(Configure(**room_options), allow_layout=False).settings
    rooms = rooms or (1 if address and address.room != MAIN_ROOM else DEFAULT_ROOMS)
    bots, open_files = rooms * players, raise_open_file_limit()
    if bots > MOST_BOTS:
        raise click.UsageError(
            f"That is {bots:,} bots. Give --rooms and --players for at most {MOST_BOTS:,}."
        )
    server_cores = 1 if address is None else 0
    spare_cores = max(usable_cores() - server_cores, 1)
    plan = Plan(
        address=address,
        rooms=rooms,
        players=players,
        settings=settings,
        ramp_ms=default_ramp_ms(bots) if ramp_ms is None else ramp_ms,
        processes=processes or min(default_processes(bots, spare_cores, open_files), MAX_PROCESSES),
        churn_per_s=churn.per_second(bots),
        **options,
    )
    if not 0 < plan.duration_ms <= LONGEST_MS or plan.ramp_ms > LONGEST_MS:
        raise click.UsageError("Give a --duration of 1ms to 24h, and a --ramp of at most 24h.")
    if plan.think_ms > settings.round_ms:
        raise click.UsageError("Bots would miss rounds. Give a --think no longer than the --round.")
    if plan.churn_per_s > bots:
        raise click.UsageError(f"Give a --churn of at most 100%, which is {bots:,} players a second.")
    plan.check_open_files(open_files)
    return plan
