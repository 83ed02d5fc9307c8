"""`minepot script`: runs match scripts."""

import glob
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from attrs import evolve
from twisted.internet.defer import Deferred, succeed

from minepot.harness.junit import Case, Verdict, cases_as_xml
from minepot.harness.script.live import LiveServer, run_live
from minepot.harness.script.steps import ScriptError, ScriptFailure
from minepot.harness.script.suite import find_scripts
from minepot.harness.script.table import run_script
from minepot.protocol.client.status import ConnectionFailed
from minepot.protocol.names import printable
from minepot.runtime.output_files import write_output
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from . import params
from .running import run_on_reactor

_LABELS = {"passed": ("PASS ", "green"), "failure": ("FAIL ", "red"), "error": ("ERROR", "red")}
_CUT_SHORT = "The run ended before this script had finished."


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave a pattern such as `*.match` to the program."""
    if sys.platform != "win32" or path.exists():
        return [path]
    return sorted(map(Path, glob.glob(str(path), recursive=True))) or [path]  # noqa: PTH207


@click.command("script")
@click.argument("paths", metavar="FILE_OR_DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--server",
    type=params.parsed_by(LiveServer.parse, "address"),
    help="Run in real time against this server.  [default: in memory, on a virtual clock]",
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here.")
@click.option(
    "--order",
    type=click.IntRange(min=1),
    metavar="N",
    help="Run a script's races only in this order, which its failure names.  [default: in every order]",
)
@click.option("--verbose", "-v", is_flag=True, help="Print every step, message and board.")
@params.password_option
@params.tls_ca_option
def command(
    paths: tuple[Path, ...],
    server: LiveServer | None,
    junit: Path | None,
    order: int | None,
    verbose: bool,
    password: str | None,
    tls_ca: Path | None,
) -> None:
    """Run match scripts: files, or all the .match files under a folder."""
    try:
        scripts = find_scripts(match for path in paths for match in _expanded(path))
    except ScriptError as error:
        raise click.UsageError(str(error)) from None
    if junit and junit.suffix.lower() == ".match":
        raise click.UsageError(f"--junit would overwrite the script {junit}; give it a name such as out.xml")
    if order and server:
        raise click.UsageError(
            "--order needs the server in memory, since a real network chooses its own order"
        )
    results: list[Case] = []
    transcript = click.echo if verbose else None
    _write_junit(junit, scripts, results)  # a bad path is better found now than after a long run
    try:
        if server:
            _run_all_live(evolve(server, password=password, tls_ca=tls_ca), scripts, transcript, results)
        else:
            for path in scripts:
                with _recording(path, results):
                    run_script(path, transcript=transcript, order=order)
    finally:
        _write_junit(junit, scripts, results)
    _summarise(results)


def _run_all_live(
    server: LiveServer, scripts: list[Path], transcript: Callable[[str], None] | None, results: list[Case]
) -> None:
    running: Deferred[None] = succeed(None)

    async def run_all() -> None:
        nonlocal running
        for path in scripts:
            with _recording(path, results):
                running = Deferred.fromCoroutine(run_live(reactor, server, path, transcript))
                await running

    def cut_short() -> Deferred[None]:
        running.cancel()  # it ends once it has tidied its room up
        return running

    raise_open_file_limit()
    reactor = get_reactor()
    if not run_on_reactor(reactor, run_all, cut_short):
        raise click.Abort


@contextmanager
def _recording(path: Path, results: list[Case]) -> Iterator[None]:
    began_at = time.perf_counter()

    def record(verdict: Verdict, report: str = "") -> None:
        results.append(_case(path, verdict, report, time.perf_counter() - began_at))

    try:
        yield
    except ConnectionFailed as failed:
        record("error", failed.message)
        raise
    except ScriptFailure as failure:
        record("failure", str(failure))
    except ScriptError as error:
        record("error", str(error))
    else:
        record("passed")
    result = results[-1]
    label, colour = _LABELS[result.verdict]
    click.echo(f"{click.style(label, fg=colour)} {printable(str(path))} ({result.seconds:.2f} s)")
    if result.verdict == "failure":
        click.echo(result.report)
    elif result.verdict == "error":
        click.echo(f"minepot: {printable(result.report)}", err=True)


def _case(script: Path, verdict: Verdict, report: str, seconds: float = 0) -> Case:
    return Case(script.as_posix(), verdict, report, seconds, script.as_posix())


def _write_junit(path: Path | None, scripts: list[Path], results: list[Case]) -> None:
    """A script that has no result counts as an error, or a run that was cut short would look green."""
    if path:
        unfinished = [_case(script, "error", _CUT_SHORT) for script in scripts[len(results) :]]
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_output(path, cases_as_xml("minepot.script", results + unfinished))
        except OSError as error:
            raise click.UsageError(f"cannot write {path}: {error.strerror}; choose another --junit") from None


def _summarise(results: list[Case]) -> None:
    verdicts = [result.verdict for result in results]
    failed, broken = verdicts.count("failure"), verdicts.count("error")
    counts = f"{verdicts.count('passed')} passed, {failed} failed"
    if broken:
        counts += f", {broken} not run"
    click.echo(f"{counts} in {sum(result.seconds for result in results):.2f} s")
    if failed or broken:
        raise click.exceptions.Exit(2 if broken else 1)
