import os
import subprocess
import sys
import weakref
from functools import partial

import psutil
import pytest

from minepot.runtime.workers import OutOfTime, WorkerPool, call_within
from tests.support.sockets import PATIENCE_S, wait_until


@pytest.fixture
def pool():
    with WorkerPool(1, low_priority=False) as pool:
        yield pool


def test_a_worker_that_died_while_idle_costs_no_job(pool):
    worker = psutil.Process(pool.submit(os.getpid).result())
    worker.kill()
    (child,) = pool._processes.values()  # in a venv on Windows this is a launcher, which ends a little later
    wait_until(lambda: child.process.poll() is not None)
    assert pool.submit(os.getpid).result() != worker.pid


def test_a_job_past_its_time_is_stopped_and_its_worker_goes_on(pool):
    endless = partial(exec, "while True:\n try: sum(range(99))\n except Exception: pass", {})
    worker = pool.submit(call_within, PATIENCE_S, os.getpid).result()
    assert pool.submit(call_within, 0.01, endless).result() is OutOfTime
    assert pool.submit(os.getpid).result() == worker
    with pytest.raises(ValueError, match="invalid literal"):
        pool.submit(call_within, PATIENCE_S, partial(int, "x")).result()


def test_a_limit_that_falls_just_as_the_job_ends_harms_no_later_job(pool):
    jobs = [pool.submit(call_within, step / 1e6, partial(sum, range(5_000))) for step in range(300)]
    assert {job.result() for job in jobs} <= {OutOfTime, sum(range(5_000))}


def test_a_worker_that_writes_reviews_does_not_load_twisted():
    check = "import sys, minepot.cli, minepot.protocol.reviews; sys.exit('twisted' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", check]).returncode == 0


def test_work_is_stopped_even_if_its_time_runs_out_in_a_finalizer():
    def spin():
        for _ in range(10**9):
            pass

    def work():
        weakref.finalize(set(), spin)
        spin()

    assert call_within(0.05, work) is OutOfTime
