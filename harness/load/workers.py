"""Starts the worker processes, gives them orders, and leaves none behind."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ..children import Child
from . import worker
from .plan import Plan

ANSWER_WITHIN_S = 60


class WorkerDied(Exception):
    """The message says how."""


class Workers:
    def __init__(self, children: list[Child], readers: ThreadPoolExecutor) -> None:
        self._children = children
        self._readers = readers  # threads, as only they can wait on a pipe with a time limit everywhere

    def ask(self, order: worker.Order) -> list[Any]:
        """Give every worker an order, and return their answers."""
        answers: list[tuple[Child, Future[Any]]] = []
        for child in self._children:
            assert child.process.stdout
            _send(child, order)
            answers.append((child, self._readers.submit(pickle.load, child.process.stdout)))
        return [_await(child, answer) for child, answer in answers]


@contextmanager
def start_workers(plan: Plan) -> Iterator[Workers]:
    children: list[Child] = []
    with ThreadPoolExecutor(plan.processes) as readers, ExitStack() as stack:
        try:
            for seats in plan.shares():
                children.append(stack.enter_context(_worker_process()))
                _send(children[-1], (plan, seats))
            yield Workers(children, readers)
        finally:
            for child in children:  # all before any is waited for, so that their bots leave together
                assert child.process.stdin
                with suppress(OSError):
                    child.process.stdin.close()


@contextmanager
def _worker_process() -> Iterator[Child]:
    with (
        tempfile.TemporaryFile("a+b") as stderr,
        subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # Out of Ctrl-C's reach, so that bots can give up their seats first.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as process,
    ):
        try:
            yield Child(process, stderr)
        finally:
            try:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(worker.LEAVE_GRACE_S)
            finally:
                process.kill()


def _send(child: Child, message: object) -> None:
    assert child.process.stdin
    with suppress(OSError):  # it has died, which its missing answer reports
        child.process.stdin.write(pickle.dumps(message))
        child.process.stdin.flush()


def _await(child: Child, answer: Future[Any]) -> Any:
    try:
        return answer.result(ANSWER_WITHIN_S)
    except TimeoutError:
        raise WorkerDied(f"A worker did not answer for {ANSWER_WITHIN_S} s.") from None
    except (EOFError, pickle.UnpicklingError):
        child.process.wait()
        raise WorkerDied(f"A worker died: {child.failure()}.") from None
