"""The entry point finds the subcommand, and turns every mistake into one line and an exit status."""

import errno
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

# Each is a module of this package that holds a `command`. It is imported only to be run, so that neither
# `minepot odds` nor `minepot --help` waits for Twisted. That is why the summaries are here.
COMMANDS = {
    "demo": "Watch bots play one fast match on a server of its own.",
    "serve": "Run a dedicated room server.",
    "play": "Play in a window, alone or in a room.",
    "bots": "Run standalone bots in a room.",
    "load": "Measure a server under a crowd of bots.",
    "script": "Run match scripts.",
    "arena": "Have strategies play each other, and compare them.",
    "solo": "Play alone, in the terminal.",
    "odds": "Show the exact odds of a mine in each hidden cell.",
    "solve": "Have solvers play the same solo games, and count their wins.",
    "history": "List a server's finished matches, or print one as a script.",
    "totals": "Print who leads a room's season or evening.",
    "contest": "Rank the bots in a folder, in any language.",
    "check": "Try one entry as a contest would.",
    "review": "Show what was skill in a finished match, and what was luck.",
    "admin": "See and govern a running server.",
    "schema": "Print the protocol's JSON Schema, for whoever writes a client.",
}

INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"minepot.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="minepot")
def _minepot() -> None:
    """Multiplayer Minesweeper: one shared board, secret calls, and a pot for those who are right."""


def main() -> None:
    """Run `minepot`. A command raises `click.UsageError` to exit 2, or `click.ClickException` to exit 1."""
    _prepare_streams()
    # A shell script starts its background jobs with SIGINT ignored, and then `kill -INT` would not stop us.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        # On Windows, click would expand `$`, `%`, `~` and `*` in every argument, passwords included.
        status = _minepot.main(prog_name="minepot", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as no_command:
        no_command.show()
        status = no_command.exit_code
    except click.ClickException as mistake:
        click.echo(f"minepot: {' '.join(mistake.format_message().split())}", err=True)
        status = mistake.exit_code
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status)


class _WindowsPipe(io.FileIO):
    """On Windows, a write that nobody will read fails as an invalid argument."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def _prepare_streams() -> None:
    """Make the standard streams behave alike on every system."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())  # a closed one reads as empty
    if sys.platform == "win32":
        # A pipe or a file would get the ANSI code page, which cannot hold every name.
        original = sys.__stdout__
        if original and original is sys.stdout and not original.isatty():
            pipe = _WindowsPipe(original.fileno(), "w", closefd=False)
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), "utf-8", line_buffering=True)
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Chinese nickname must not crash a legacy terminal
