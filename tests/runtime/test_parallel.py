import time

import psutil
import pytest

from minepot.runtime.parallel import run_jobs


@pytest.mark.parametrize("processes", [1, 2])
def test_results_come_in_the_order_of_the_jobs(processes):
    results = []
    run_jobs(str, range(200), results.append, processes=processes, batch_size=3)
    assert results == [str(job) for job in range(200)]


def test_a_jobs_exception_is_raised_and_ends_the_other_jobs():
    workers = []

    def note_the_workers(_):
        workers.extend(child for child in psutil.Process().children() if "be_worker" in str(child.cmdline()))

    with pytest.raises(ValueError, match="non-negative"):
        run_jobs(time.sleep, [0, -1, 3600, 3600], note_the_workers, processes=2)
    assert workers
    assert not any(worker.is_running() for worker in workers)
