"""The one way to run a child process. Neither it nor its descendants outlive their use, or this process."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any, Literal, Self

import psutil

from .family import Family

STOP_GRACE_S = 5

Stream = int | IO[Any] | None


class ChildFailed(Exception):
    """The message is the child's last word."""


class Child:
    """Starts `command`, or raises OSError. Call `stop` at the end, or use it in a `with` block.

    The streams are as for `subprocess.Popen`, and `stderr="keep"` keeps that one for `read_stderr`. Ctrl-C
    does not reach a child, so its parent decides what that means.

    If this process is killed, a janitor process kills the child. A child that can be trusted to end when its
    standard input does needs no janitor: say so with `ends_with_stdin`.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        stdin: Stream = PIPE,
        stdout: Stream = DEVNULL,
        stderr: Stream | Literal["keep"] = "keep",
        ends_with_stdin: bool = False,
    ) -> None:
        self._kept_stderr: IO[bytes] | None = None
        if stderr == "keep":
            # A file, since a pipe that nobody reads would block the child; appending, as we share its offset.
            stderr = self._kept_stderr = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        program, *arguments = command
        if folder and Path(program).name != program:
            program = str(folder.absolute() / program)  # Windows would look for `./bot` in our own folder
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            [program, *arguments],
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
        )
        self.family = Family(self.process.pid)
        self._ends_with_stdin = ends_with_stdin
        self._stopped = False
        if not ends_with_stdin:
            try:
                _janitor.watch(self.process.pid)
            except BaseException:
                self.stop(0)
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def read_stderr(self) -> str:
        """Return all that it has written so far."""
        if self._kept_stderr is None:
            return ""
        self._kept_stderr.seek(0)
        return self._kept_stderr.read().decode(errors="replace")

    def failure(self) -> ChildFailed:
        last_line = self.read_stderr().strip().rpartition("\n")[2].removeprefix("minepot: ")
        return ChildFailed(last_line or f"a child process ended with status {self.process.poll()}")

    def kill(self) -> None:
        """Kill the whole family, from any thread. Whoever is blocked on one of its pipes then wakes."""
        if not self._stopped:
            self.family.kill()

    def stop(self, grace_s: float = STOP_GRACE_S) -> None:
        """Ask it to end, kill whatever is left after `grace_s`, and close its pipes."""
        if self._stopped:
            return
        try:
            if grace_s:
                self._let_it_end(grace_s)
        finally:
            self.kill()
            self._stopped = True
            self.process.wait()
            if not self._ends_with_stdin:
                _janitor.forget(self.process.pid)
            for stream in (self.process.stdin, self.process.stdout, self.process.stderr, self._kept_stderr):
                if stream:
                    with suppress(OSError):  # it never read what was left in our buffer
                        stream.close()

    def _let_it_end(self, grace_s: float) -> None:
        descendants = self.family.members()[1:]
        if sys.platform == "win32" and self._ends_with_stdin and self.process.stdin:
            self.process.stdin.close()  # there, `terminate` leaves it no time to save anything
        else:
            self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(grace_s)
        for descendant in descendants:  # one that left the group cannot be found once its parent has ended
            with suppress(psutil.Error):
                descendant.kill()


class _Janitor:
    """Its process runs only while there is a child to watch."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watched: set[int] = set()
        self._child: Child | None = None

    def watch(self, pid: int) -> None:
        with self._lock:
            if self._child is None:
                self._child = Child(python_command(Family.__module__), stderr=DEVNULL, ends_with_stdin=True)
            self._watched.add(pid)
            _tell(self._child, f"watch {pid}")

    def forget(self, pid: int) -> None:
        with self._lock:
            self._watched.discard(pid)
            if self._child is None:
                return
            _tell(self._child, f"forget {pid}")
            if not self._watched:
                self._child.stop(0)
                self._child = None


_janitor = _Janitor()


def _tell(child: Child, line: str) -> None:
    assert child.process.stdin
    with suppress(OSError):
        child.process.stdin.write(f"{line}\n".encode())
        child.process.stdin.flush()


def python_command(module: str, *arguments: object) -> list[str]:
    # -P: a user's own `random.py` in the working directory must not replace a library.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def take_stdin() -> IO[bytes]:
    """In a child, take the parent's pipe off descriptor 0, which then reads as empty.

    On Windows, a thread that is blocked on descriptor 0 hangs any new process that inherits it.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe
