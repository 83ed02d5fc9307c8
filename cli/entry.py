"""Finds the subcommand, and turns every mistake into one line and an exit status."""

import signal
import sys
from importlib import import_module

import click

from .streams import prepare_streams

# Each is a module of this package that holds a `command`. It is imported only when asked for,
# so that `minepot odds` does not wait for Twisted.
COMMANDS = (
    "demo",
    "serve",
    "play",
    "bots",
    "load",
    "script",
    "arena",
    "solo",
    "odds",
    "solve",
    "history",
    "contest",
    "review",
    "admin",
)

INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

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
    prepare_streams()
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
