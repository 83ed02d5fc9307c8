"""One run of a program: its pipes, and the bounds on its time, output and memory.

Each pipe has a thread, since Windows cannot wait on a pipe with a time limit.
"""

import os
import threading
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from math import inf
from queue import Empty, SimpleQueue
from subprocess import PIPE, TimeoutExpired
from time import monotonic
from typing import IO, Any

import orjson
import psutil

from minepot.runtime.children import Child

from ..failures import BadMove
from .launch import Launch

MIB = 1024 * 1024
MOST_OUTPUT_A_MOVE = 4 * MIB
MOST_PROCESSES = 64

_LONGEST_LINE = 64 * 1024
_WEIGH_EVERY_S = 0.1
# Finding descendants takes a look at every process of the machine, so it is rare while answers are quick.
_SEARCH_EVERY_S = 10
_SEARCH_WHEN_SLOW_S = 0.4
_LAST_WORDS_S = 0.5
_QUOTED = 120

Message = dict[str, Any]


class ProcessLost(BadMove):
    """The process ended or had to be killed. `stop` it, and start another."""


class Process:
    """`on_output` gets all that is no answer, on other threads. Raises OSError if it cannot start."""

    def __init__(self, launch: Launch, memory_mb: int, on_output: Callable[[bytes], object]) -> None:
        self._memory_mb = memory_mb
        self._on_output = on_output
        self._lines_to_send: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[Message | None] = SimpleQueue()  # None: there will be no more
        self._answer_due = True  # first of all, that it is ready
        self._asked_at = monotonic()
        self._printed = 0  # since the last turn, as is the next
        self._stray_line = b""
        self._killed_because = ""
        self._stopping = threading.Event()
        self._child = Child(
            launch.command, folder=launch.folder, environment=_environment(), stdout=PIPE, stderr=PIPE
        )
        pipes = self._child.process
        self._threads = [
            _start(self._write, pipes.stdin),
            _start(self._read_answers, _own_reader(pipes.stdout)),
            _start(self._read_errors, _own_reader(pipes.stderr)),
            _start(self._watch_memory),
        ]

    def ask(self, line: bytes, within_s: float) -> Message:
        self._printed, self._stray_line = 0, b""
        self._asked_at, self._answer_due = monotonic(), True
        self._lines_to_send.put(line)
        return self.answer(within_s, "it gave no answer")

    def answer(self, within_s: float, if_late: str) -> Message:
        """The next JSON object that it prints. Raises `ProcessLost`."""
        try:
            answer = self._answers.get(timeout=within_s)
        except Empty:
            raise ProcessLost(
                self._killed_because or f"{if_late} within {within_s:g} s{self._hint()}"
            ) from None
        if answer is None:
            raise ProcessLost(self._killed_because or self._ending())
        return answer

    def stop(self) -> None:
        self._stopping.set()
        self._lines_to_send.put(b"")
        self._child.kill()
        for thread in self._threads:
            thread.join(_LAST_WORDS_S)
        self._child.stop(0)

    def _hint(self) -> str:
        if not self._stray_line:
            return ""
        return f", and printed {self._stray_line.decode(errors='replace')!r}, which is no JSON object"

    def _ending(self) -> str:
        try:
            return f"it ended with status {self._child.process.wait(_LAST_WORDS_S)}"
        except TimeoutExpired:
            return "it closed its standard output"

    def _kill(self, reason: str) -> None:
        self._killed_because = self._killed_because or reason
        self._child.kill()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):  # that it has ended is for the reader to find
            while line := self._lines_to_send.get():
                pipe.write(line)
                pipe.flush()

    def _read_answers(self, reader: BufferedReader) -> None:
        with reader:
            while not self._killed_because and (line := reader.readline(_LONGEST_LINE)):
                message = _json_object(line) if self._answer_due else None
                if message is None:
                    self._stray_line = line.strip()[:_QUOTED] or self._stray_line
                    self._keep(line)
                else:
                    self._answer_due = False
                    self._answers.put(message)
        self._answers.put(None)

    def _read_errors(self, reader: BufferedReader) -> None:
        with reader:
            while not self._killed_because and (chunk := reader.read1()):
                self._keep(chunk)

    def _keep(self, output: bytes) -> None:
        self._on_output(output)
        self._printed += len(output)
        if self._printed > MOST_OUTPUT_A_MOVE:
            self._kill(f"it printed more than {MOST_OUTPUT_A_MOVE // MIB} MB for one move")

    def _watch_memory(self) -> None:
        """The system's own limits count address space, of which Node and Java reserve gigabytes."""
        family: list[psutil.Process] = []
        searched_at = -inf
        while not self._stopping.wait(_WEIGH_EVERY_S):
            is_slow = self._answer_due and monotonic() - self._asked_at > _SEARCH_WHEN_SLOW_S
            if monotonic() - searched_at > (_SEARCH_WHEN_SLOW_S if is_slow else _SEARCH_EVERY_S):
                family, searched_at = self._child.family.members(), monotonic()
            if len(family) > MOST_PROCESSES:
                self._kill(f"it started more than {MOST_PROCESSES} processes")
            if sum(map(_resident_bytes, family)) > self._memory_mb * MIB:
                self._kill(f"it used more than {self._memory_mb:,} MB of memory")


def _start(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _own_reader(pipe: IO[bytes] | None) -> BufferedReader:
    """Closing `pipe` would wait for its reader, and so for any runaway process that holds the other end."""
    assert pipe
    return os.fdopen(os.dup(pipe.fileno()), "rb")


def _environment() -> dict[str, str]:
    ours = {name: value for name, value in os.environ.items() if not name.startswith("MINEPOT_")}
    # A set of strings is then in the same order in every run, and a Python program needs no `flush`.
    return {**ours, "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}


def _json_object(line: bytes) -> Message | None:
    line = line.removeprefix(BOM_UTF8).strip()
    if not line.startswith(b"{"):
        return None
    try:
        message: Message = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return message


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
