"""Runs `minepot` commands as child processes."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from minepot.protocol.address import Address
from minepot.runtime.children import Child, python_command, take_stdin
from minepot.runtime.home import HOME_VARIABLE

_LIFELINE = "MINEPOT_ENDS_WITH_STDIN"


def end_with_parent(stop: Callable[[], None]) -> None:
    """In a child, call `stop` on another thread once the parent is gone, even if that was killed outright."""

    def wait(lifeline: IO[bytes]) -> None:
        os.read(lifeline.fileno(), 1)  # the parent holds the other end, and never writes
        stop()

    if os.environ.pop(_LIFELINE, None):
        threading.Thread(target=wait, args=(take_stdin(),), daemon=True).start()


def minepot_command(*arguments: object) -> list[str]:
    return python_command("minepot.cli", *arguments)


def run_child(*arguments: object, stdout: int = subprocess.DEVNULL) -> Child:
    """Run `minepot ARGUMENTS`, for the length of a `with` block."""
    # A child does what its arguments say, whatever the user has set for their own commands.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name == HOME_VARIABLE or not name.startswith("MINEPOT_")
    }
    environment[_LIFELINE] = "1"
    return Child(minepot_command(*arguments), environment=environment, stdout=stdout, ends_with_stdin=True)


@contextmanager
def run_server(*options: object, port: int = 0) -> Iterator[tuple[Child, Address]]:
    """Run `minepot serve` on loopback, and yield once it listens. It stores only with `--data`."""
    if port and "--data" not in options:
        options += ("--no-data",)
    with run_child("serve", "--host", "127.0.0.1", "--port", port, *options, stdout=subprocess.PIPE) as child:
        assert child.process.stdout
        first_line = child.process.stdout.readline().decode()
        if not first_line:
            child.process.wait()
            raise child.failure()
        yield child, Address.parse(first_line.removeprefix("listening on "))
