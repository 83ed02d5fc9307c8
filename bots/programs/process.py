"""A `Process` is one run of a program, with its pipes and the bounds on its time, output and memory.

It is either idle or owes an answer: first that it is ready, and then a move for each turn. Whatever it prints
while idle, or that is no answer, is its output. A process that is late, has ended or has passed a bound is
lost for good, because its next line could not be matched to a turn.

A doubtful answer (see `answers`) is held for up to a second, in case a plain one follows. Once a doubtful
move has stood, later ones count at once: that is how this program answers, and the wait would add up.

Each pipe has a thread, since Windows cannot wait on a pipe with a time limit. A fourth thread weighs memory.
"""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from math import inf
from queue import Empty, SimpleQueue
from subprocess import PIPE, TimeoutExpired
from time import monotonic
from typing import IO

import psutil

from minepot.runtime.children import Child

from ..failures import BadMove
from .answers import STACK, Answer, Message, read_answer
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
_DOUBT_S = 1.0
_QUOTED = 200
_LAST_OUTPUT = 4_000  # bytes, which is room for a traceback
_NAMES_AN_ERROR = re.compile(
    r"(?!\s*at ).*?(error\b|exception\b|not found|no such file|denied|read-only)", re.I
)


class ProcessLost(BadMove):
    """The process ended or had to be killed. `stop` it, and start another."""


class Process:
    """`on_output` gets all that is no answer, on other threads. A failure to start is an OSError."""

    def __init__(self, launch: Launch, memory_mb: int, on_output: Callable[[bytes], object]) -> None:
        self._memory_mb = memory_mb
        self._on_output = on_output
        self._lines_to_send: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[Answer | None] = SimpleQueue()  # None: there will be no more
        self._answer_due = True
        self._is_ready = False
        self._takes_doubtful = False
        self._asked_at = monotonic()
        self._answered_at = inf
        self._printed = 0  # since the last turn, as are the next three
        self._stray_line = b""
        self._last_output = b""
        self._stack = ""
        self._killed_because = ""
        self._stopping = threading.Event()
        command, environment = [*launch.prefix, *launch.command], _environment(launch)
        self._child = Child(command, folder=launch.folder, environment=environment, stdout=PIPE, stderr=PIPE)
        pipes = self._child.process
        self._error_reader = _start(self._read_errors, _own_reader(pipes.stderr))
        self._threads = [
            _start(self._write, pipes.stdin),
            _start(self._read_answers, _own_reader(pipes.stdout)),
            self._error_reader,
            _start(self._watch_memory),
        ]

    def ask(self, line: bytes, within_s: float) -> Message:
        self._printed, self._stray_line, self._last_output, self._stack = 0, b"", b"", ""
        for _ in range(self._answers.qsize()):  # an answer may come just as a doubtful one stands
            if self._answers.get() is None:
                self._answers.put(None)
        self._asked_at, self._answered_at = monotonic(), inf
        self._is_ready = self._answer_due = True
        self._lines_to_send.put(line)
        return self.answer(within_s, "it gave no answer")

    def thinking_s(self) -> float:
        """Return the time that the last turn took, without any wait for a plainer answer."""
        return min(self._answered_at, monotonic()) - self._asked_at

    def answer(self, within_s: float, if_late: str) -> Message:
        """Wait for the answer that is due, or raise `ProcessLost`."""
        deadline, doubtful = monotonic() + within_s, None
        try:
            while answer := self._answers.get(timeout=max(deadline - monotonic(), 0)):
                if answer.is_plain:
                    return answer.message
                if doubtful is None or answer.message:
                    doubtful = answer.message
                deadline = min(deadline, monotonic() + _DOUBT_S)
        except Empty:
            if doubtful is None:
                raise self._lost(f"{if_late} within {within_s:g} s{self._hint()}") from None
            self._answer_due, self._takes_doubtful = False, self._is_ready
            return doubtful
        self._stack = self._stack if self._killed_because else ""  # it may have ended anywhere
        raise self._lost(self._ending())

    def stop(self) -> None:
        self._stopping.set()
        self._lines_to_send.put(b"")
        self._child.kill()
        for thread in self._threads:
            thread.join(_LAST_WORDS_S)
        self._child.stop(0)

    def _lost(self, cause: str) -> ProcessLost:
        place, _, stack = self._stack.partition("\n")
        details = stack or self._last_output.decode(errors="replace").strip()
        return ProcessLost((self._killed_because or cause) + (f" (at {place})" if place else ""), details)

    def _hint(self) -> str:
        if not self._stray_line:
            return ""
        return f", and printed {self._stray_line.decode(errors='replace')!r}, which is no answer"

    def _ending(self) -> str:
        try:
            ending = f"it ended with status {self._child.process.wait(_LAST_WORDS_S)}"
        except TimeoutExpired:
            return "it closed its standard output"
        self._error_reader.join(_LAST_WORDS_S)
        lines = self._last_output.decode(errors="replace").splitlines()
        errors = [line.strip() for line in lines if _NAMES_AN_ERROR.match(line)]
        return f"{ending}, after printing {errors[-1][:_QUOTED]!r}" if errors else ending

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
                self._take(line)
        self._answers.put(None)

    def _take(self, line: bytes) -> None:
        answer = read_answer(line, is_move=self._is_ready)
        if answer and isinstance(stack := answer.message.get(STACK), str):
            self._stack = stack
            return
        if not (answer and answer.is_plain and self._answer_due):
            self._stray_line = line.strip()[:_QUOTED] or self._stray_line
            self._keep(line)
        if answer and self._answer_due:
            counts = answer.is_plain or self._takes_doubtful
            self._answer_due, self._answered_at = not counts, monotonic()
            self._answers.put(Answer(answer.message, counts))

    def _read_errors(self, reader: BufferedReader) -> None:
        with reader:
            while not self._killed_because and (chunk := reader.read1()):
                self._keep(chunk)

    def _keep(self, output: bytes) -> None:
        self._on_output(output)
        self._printed += len(output)
        self._last_output = (self._last_output + output)[-_LAST_OUTPUT:]
        if self._printed > MOST_OUTPUT_A_MOVE:
            self._kill(f"it printed more than {MOST_OUTPUT_A_MOVE // MIB} MB for one move")

    def _watch_memory(self) -> None:
        """The system's own limits count address space, of which Node and Java reserve gigabytes."""
        family: list[psutil.Process] = []
        searched_at, was_ready = -inf, False
        while not self._stopping.wait(_WEIGH_EVERY_S):
            is_slow = self._answer_due and monotonic() - self._asked_at > _SEARCH_WHEN_SLOW_S
            # Until it is ready, a confined command may not even be a process yet.
            if not was_ready or monotonic() - searched_at > (
                _SEARCH_WHEN_SLOW_S if is_slow else _SEARCH_EVERY_S
            ):
                was_ready = self._is_ready or not self._answer_due
                family, searched_at = self._child.family.members(), monotonic()
            if len(family) > MOST_PROCESSES:
                self._kill(f"it started more than {MOST_PROCESSES} processes")
            if _holds_more_than(family, self._memory_mb * MIB):
                self._kill(f"it used more than {self._memory_mb:,} MB of memory")


def _start(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _own_reader(pipe: IO[bytes] | None) -> BufferedReader:
    """Closing `pipe` would wait for its reader, and so for any runaway process that holds the other end."""
    assert pipe
    return os.fdopen(os.dup(pipe.fileno()), "rb")


def _environment(launch: Launch) -> dict[str, str]:
    ours = {name: value for name, value in os.environ.items() if not name.startswith("MINEPOT_")}
    # A set of strings is then in the same order in every run, and a Python program needs no `flush`.
    return {**(launch.environment or ours), "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}


def _holds_more_than(family: list[psutil.Process], most: int) -> bool:
    """Memory that processes share counts once. Telling it apart is slow, so the plain sum is tried first."""
    if sum(_memory(process, in_detail=False)[0] for process in family) <= most:
        return False
    own, shared = zip(*(_memory(process, in_detail=True) for process in family), strict=True)
    return bool(sum(own) + max(shared) > most)


def _memory(process: psutil.Process, *, in_detail: bool) -> tuple[int, int]:
    """Return the bytes that are its own, and those that it is known to share."""
    with suppress(psutil.Error):
        if in_detail:
            with suppress(psutil.AccessDenied, OSError):  # not every system gives the detail
                memory = process.memory_full_info()
                return memory.uss, memory.rss - memory.uss
        return process.memory_info().rss, 0
    return 0, 0
