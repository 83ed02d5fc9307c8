"""This module runs a load test from start to end."""

import time
from collections.abc import Callable
from contextlib import ExitStack

import psutil
from attrs import evolve

from minepot.protocol.status import Closed, ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.children import Child, ChildFailed
from minepot.runtime.workers import WorkerDied

from ..children import run_server
from .plan import CannotRun, Plan
from .result import Result, ServerUse
from .workers import Workers, start_workers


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


def run_load(plan: Plan, on_progress: Callable[[Result], object] = lambda result: None) -> Result:
    """Run the test, or raise `CannotRun`, `ConnectionFailed` or `TlsError`. Ctrl-C ends it early."""
    result = Result(plan)
    with ExitStack() as stack:
        try:
            server = None
            if plan.address is None:
                child, address = stack.enter_context(run_server())
                server, plan = _OwnServer(child), evolve(plan, address=address, password=None)
            workers = stack.enter_context(start_workers(plan))
            refusal = workers.run_step("probe")[0]
        except (ChildFailed, WorkerDied, OSError, psutil.Error) as error:
            raise CannotRun(f"Cannot start the test's processes. {error}") from None
        if isinstance(refusal, Closed):
            raise ConnectionFailed(refusal)
        if isinstance(refusal, TlsError):
            raise refusal
        try:
            _measure(workers, server, result, on_progress)
        except (ChildFailed, WorkerDied, psutil.Error) as error:
            result.totals.fail(str(error))
        except KeyboardInterrupt:
            result.interrupted = True
    return result


def _measure(
    workers: Workers, server: _OwnServer | None, result: Result, on_progress: Callable[[Result], object]
) -> None:
    if server:
        server.read()  # starting up is not part of the test
    began = time.perf_counter()
    workers.run_step("begin")
    times_s = result.plan.reading_times_s()
    for due_s in times_s:
        wait_s = began + due_s - time.perf_counter()
        if wait_s < 0 and due_s != times_s[-1]:
            continue  # busy workers were slow to answer; the next reading covers this one too
        time.sleep(max(wait_s, 0))
        readings = workers.run_step("read")
        ramping = due_s <= result.plan.ramp_ms / 1000
        result.add_interval(time.perf_counter() - began, ramping, readings, server.read() if server else None)
        on_progress(result)
    readings = workers.run_step("finish")
    result.add_interval(
        time.perf_counter() - began, False, readings, server.read() if server else None, overtime=True
    )
