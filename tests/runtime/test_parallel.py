import multiprocessing
import time

import pytest

from minepot.runtime.parallel import run_jobs


@pytest.mark.parametrize("processes", [1, 2])
def test_results_come_in_the_order_of_the_jobs(processes):
    results = []
    run_jobs(str, range(200), results.append, processes=processes, batch_size=3)
    assert results == [str(job) for job in range(200)]


def test_a_jobs_exception_is_raised_and_ends_the_other_jobs():
    before = set(multiprocessing.active_children())
    with pytest.raises(ValueError, match="non-negative"):
        run_jobs(time.sleep, [-1, 3600, 3600], print, processes=2)
    assert set(multiprocessing.active_children()) <= before
