"""This is the parent's end of the pipes to the workers. `worker` describes what is said on them."""

import pickle
import subprocess
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from minepot.runtime.children import Child, python_command
from minepot.runtime.workers import WorkerDied

from . import worker
from .plan import Plan

ANSWER_WITHIN_S = 60


class Workers:
    def __init__(self, children: list[Child], readers: ThreadPoolExecutor) -> None:
        self._children = children
        self._readers = readers  # threads, as only they can wait on a pipe with a time limit everywhere

    def run_step(self, step: worker.Step) -> list[Any]:
        """Have every worker run a step, and return their answers."""
        answers: list[tuple[Child, Future[Any]]] = []
        for child in self._children:
            assert child.process.stdout
            _send(child, step)
            answers.append((child, self._readers.submit(pickle.load, child.process.stdout)))
        return [_await(child, answer) for child, answer in answers]


@contextmanager
def start_workers(plan: Plan) -> Iterator[Workers]:
    children: list[Child] = []
    with ThreadPoolExecutor(plan.processes) as readers, ExitStack() as stack:
        try:
            for seats in plan.seats_by_worker():
                child = Child(python_command(worker.__name__), stdout=subprocess.PIPE, ends_with_stdin=True)
                children.append(stack.enter_context(child))
                _send(child, (plan, seats))
            yield Workers(children, readers)
        finally:
            _let_bots_leave(children)


def _let_bots_leave(children: list[Child]) -> None:
    for child in children:  # all before any is waited for, so that their bots leave together
        assert child.process.stdin
        with suppress(OSError):
            child.process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        for child in children:
            child.process.wait(worker.LEAVE_GRACE_S)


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
