"""This module runs a load test from start to end."""

import pickle
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psutil
from attrs import evolve

from minepot.protocol.client.status import Closed, ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.children import Child, ChildFailed, python_command
from minepot.runtime.workers import WorkerDied

from ..children import run_server
from . import worker
from .plan import CannotRun, Plan
from .result import Result, ServerUse

ANSWER_WITHIN_S = 60

_RunStep = Callable[[worker.Step], list[Any]]  # has every worker run a step, and returns their answers


class _OwnServer:
    def __init__(self, child: Child) -> None:
        self._child = child
        # In a venv on Windows, the child is only a launcher, and the server is the launcher's child.
        self._process = max(child.family.members(), key=lambda member: member.memory_info().rss)
        self._cpu_s = 0.0

    def read(self) -> ServerUse:
        """Return what the server has used, or raise `ChildFailed` once it has ended."""
        if (status := self._child.process.poll()) is not None:
            raise ChildFailed(f"The server ended during the test, with status {status}.")
        before, self._cpu_s = self._cpu_s, sum(self._process.cpu_times()[:2])
        return ServerUse(self._cpu_s - before, self._process.memory_info().rss / 1e6)


def run_load(plan: Plan, on_progress: Callable[[Result], object]) -> Result:
    """Run the test, or raise `CannotRun`, `ConnectionFailed` or `TlsError`. Ctrl-C ends it early."""
    result = Result(plan)
    with ExitStack() as stack:
        try:
            server = None
            if plan.address is None:
                child, address = stack.enter_context(run_server())
                server, plan = _OwnServer(child), evolve(plan, address=address, password=None)
            run_step = stack.enter_context(_start_workers(plan))
            refusal = run_step("probe")[0]
        except (ChildFailed, WorkerDied, OSError, psutil.Error) as error:
            raise CannotRun(f"Cannot start the test's processes. {error}") from None
        if isinstance(refusal, Closed):
            raise ConnectionFailed(refusal)
        if isinstance(refusal, TlsError):
            raise refusal
        try:
            _measure(run_step, server, result, on_progress)
        except (ChildFailed, WorkerDied, psutil.Error) as error:
            result.totals.fail("no bot or process fails", str(error))
        except KeyboardInterrupt:
            result.interrupted = True
    return result


def _measure(
    run_step: _RunStep, server: _OwnServer | None, result: Result, on_progress: Callable[[Result], object]
) -> None:
    if server:
        server.read()  # starting up is not part of the test
    began = time.perf_counter()
    run_step("begin")
    times_s = result.plan.reading_times_s()
    for due_s in times_s:
        wait_s = began + due_s - time.perf_counter()
        if wait_s < 0 and due_s != times_s[-1]:
            continue  # busy workers were slow to answer; the next reading covers this one too
        time.sleep(max(wait_s, 0))
        readings = run_step("read")
        ramping = due_s <= result.plan.ramp_ms / 1000
        result.add_interval(time.perf_counter() - began, ramping, readings, server.read() if server else None)
        on_progress(result)
    readings = run_step("finish")
    result.add_interval(
        time.perf_counter() - began, False, readings, server.read() if server else None, overtime=True
    )


@contextmanager
def _start_workers(plan: Plan) -> Iterator[_RunStep]:
    """This is the parent's end of the pipes to the workers. `worker` describes what is said on them."""
    children: list[Child] = []

    def run_step(step: worker.Step) -> list[Any]:
        answers = []
        for child in children:
            assert child.process.stdout
            _send(child, step)
            answers.append(readers.submit(pickle.load, child.process.stdout))
        return list(map(_await, children, answers))

    # Only a thread can wait on a pipe with a time limit everywhere.
    with ThreadPoolExecutor(plan.processes) as readers, ExitStack() as stack:
        try:
            for seats in plan.seats_by_worker():
                child = Child(python_command(worker.__name__), stdout=subprocess.PIPE, ends_with_stdin=True)
                children.append(stack.enter_context(child))
                _send(child, (plan, seats))
            yield run_step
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
