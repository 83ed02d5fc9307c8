"""`bots`, `arena`, `contest` and `check` share these options and warnings."""

import secrets
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from minepot.bots.board_size import cells_of, crowding_warning
from minepot.bots.entries.confinement import CannotConfine, Confinement
from minepot.bots.programs.program import ProgramLimits
from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.names import printable
from minepot.protocol.settings import SIZES

from .output import warn
from .params import Command, parsed_by

_SEEDS = 10**12  # too many for a bot to try them all in search of its board
_LONGEST_LIMIT_MS = 3_600_000


def _time_limit_ms(text: str) -> int:
    milliseconds = parse_duration_ms(text)
    if not 0 < milliseconds <= _LONGEST_LIMIT_MS:
        raise ValueError("it must be from 1ms to 1h")
    return milliseconds


def _time_option(flag: str, name: str, help: str) -> Callable[[Command], Command]:
    default = f"{getattr(ProgramLimits(), name) / 1000:g}s"
    duration = parsed_by(_time_limit_ms, "duration")
    return click.option(flag, name, type=duration, default=default, show_default=True, help=help)


def limit_options(command: Command) -> Command:
    """Add an option for each field of `ProgramLimits`."""
    move = _time_option("--move-time", "move_ms", "The longest that an entry's process may take to move.")
    start = _time_option("--start-time", "start_ms", "The longest that it may take to get ready.")
    memory = click.option(
        "--memory",
        "memory_mb",
        metavar="MB",
        type=click.IntRange(min=64),
        default=ProgramLimits().memory_mb,
        show_default=True,
        help="The most that it may use, with all that it starts.",
    )
    return move(start(memory(command)))


def confinement_options(command: Command) -> Command:
    allow = click.option(
        "--allow-read",
        metavar="PATH",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
        help="Let confined entries read this file or folder too. Repeat it for more.",
    )
    trust = click.option(
        "--trust-entries",
        is_flag=True,
        help="Run entries from copies, but unconfined: they can do all that you can.",
    )
    return allow(trust(command))


def confine(
    private: Iterable[Path | None], allow_read: Iterable[Path], *, trust: bool, needed: bool = True
) -> Confinement | None:
    """Return what confines the entries. A system that cannot is refused, if confining is `needed`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that their copies are removed
    if trust:
        return None
    try:
        confinement = Confinement(filter(None, private), allow_read)
    except ValueError as error:
        raise click.BadParameter(printable(str(error)), param_hint="'--allow-read'") from None
    except CannotConfine as reason:
        if not needed:
            return None
        raise click.UsageError(
            f"the entries cannot be confined, as {printable(str(reason))}. Each could read and change your "
            "files and its rivals'. Use a recent Linux, or give --trust-entries if you trust them all."
        ) from None
    if needed and not confinement.has_namespaces:
        warn(
            "this system forbids user namespaces, so Landlock alone confines the entries: they cannot use "
            "multiprocessing, and can still change files' permissions and each other's limits"
        )
    return confinement


def limit_words(limits: ProgramLimits) -> list[str]:
    """Return the options that give another command these limits."""
    usual = ProgramLimits()
    return [
        *(["--move-time", f"{limits.move_ms}ms"] if limits.move_ms != usual.move_ms else []),
        *(["--start-time", f"{limits.start_ms}ms"] if limits.start_ms != usual.start_ms else []),
        *(["--memory", str(limits.memory_mb)] if limits.memory_mb != usual.memory_mb else []),
    ]


matches_option = click.option("--matches", type=click.IntRange(min=1), default=200, show_default=True)
size_option = click.option(
    "--size", type=click.Choice(list(SIZES), case_sensitive=False), default="small", show_default=True
)
seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: secrets.randbelow(_SEEDS),
    help="The same seed gives the same boards and the same result.",
)


def explain(text: str) -> None:
    for line in text.splitlines():
        click.echo(printable(line), sys.stderr)


def warn_if_crowded(size: str, seats: int) -> None:
    if warning := crowding_warning(cells_of(size), seats):
        warn(warning)


@contextmanager
def saving() -> Iterator[None]:
    """Report a failure to write `--out` as a mistake of usage."""
    try:
        yield
    except BrokenPipeError:
        raise  # nobody reads the result any more, which is no fault of --out
    except OSError as error:
        cause = f"cannot save in {error.filename or '--out'}: {error.strerror}"
        raise click.UsageError(printable(cause)) from None
