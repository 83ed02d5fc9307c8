"""Runs `minepot` commands as child processes, and leaves none behind."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from attrs import frozen

from minepot.protocol.address import Address

STOP_GRACE_S = 5

_LIFELINE = "MINEPOT_ENDS_WITH_STDIN"


class ChildFailed(Exception):
    """The message is the child's last word."""


@frozen
class Child:
    process: subprocess.Popen[bytes]
    _stderr: IO[bytes]

    def read_stderr(self) -> str:
        """All that it has written so far."""
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace")

    def failure(self) -> ChildFailed:
        last_line = self.read_stderr().strip().rpartition("\n")[2].removeprefix("minepot: ")
        return ChildFailed(last_line or f"a child process ended with status {self.process.poll()}")


def end_with_parent(stop: Callable[[], None]) -> None:
    """In a child, call `stop` on another thread once the parent is gone, even if that was killed outright."""

    def wait() -> None:
        os.read(0, 1)  # the parent holds the other end, and never writes
        stop()

    if _LIFELINE in os.environ:
        threading.Thread(target=wait, daemon=True).start()


def minepot_command(*arguments: object) -> list[str]:
    # -P: a user's own `random.py` in the working directory must not replace a library.
    return [sys.executable, "-P", "-m", "minepot.cli", *map(str, arguments)]


@contextmanager
def run_child(*arguments: object, stdout: int = subprocess.DEVNULL) -> Iterator[Child]:
    """Run `minepot ARGUMENTS` for the length of the block."""
    # A child does what its arguments say, whatever the user has set for their own commands.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MINEPOT_")}
    environment[_LIFELINE] = "1"
    # A file, since a pipe that nobody reads would block the child; appending, since we share its offset.
    with (
        tempfile.TemporaryFile("a+b") as stderr,
        subprocess.Popen(
            minepot_command(*arguments),
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            env=environment,
        ) as process,
    ):
        try:
            yield Child(process, stderr)
        finally:
            process.terminate()
            try:
                process.wait(STOP_GRACE_S)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def run_server(*options: object, port: int = 0) -> Iterator[tuple[Child, Address]]:
    """Run `minepot serve` on loopback, and yield once it accepts connections."""
    with run_child("serve", "--host", "127.0.0.1", "--port", port, *options, stdout=subprocess.PIPE) as child:
        assert child.process.stdout
        first_line = child.process.stdout.readline().decode()
        if not first_line:
            child.process.wait()
            raise child.failure()
        yield child, Address.parse(first_line.removeprefix("listening on "))
