"""The workers' time is shared, on a virtual clock with jobs that take as long as they say."""

from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from minepot.harness.virtual_clock import VirtualClock
from minepot.runtime.jobs import WORKERS
from minepot.runtime.workers import OutOfTime, call_within
from minepot.server.fairness.job_queue import QUICK_S, JobQueue
from minepot.server.fairness.scheduler import Usage


class TimedWorkers:
    """A job returns its own length in seconds."""

    def __init__(self):
        self.clock, self.busy, self.done = VirtualClock(), 0, []
        self.queue = JobQueue(self.clock, self)

    def run(self, make_job, receiver):
        job = make_job()
        limit_s, job = job.args if job.func is call_within else (1e9, job)
        self.busy += 1
        assert self.busy <= WORKERS
        result = OutOfTime if job() > limit_s else job()
        self.clock.callLater(min(job(), limit_s), partial(self._end, receiver, result))

    def _end(self, receiver, result):
        self.busy -= 1
        receiver(result)

    def ask(self, usage, seconds, name=None):
        self.queue.run(
            usage, lambda: partial(float, seconds), lambda result: self.done.append((name, result))
        )


@given(st.integers(1, 8), st.floats(0, 30))
def test_a_short_job_is_done_at_once_beside_any_number_of_addresses_with_long_ones(addresses, later_s):
    workers = TimedWorkers()
    for usage in [Usage() for _ in range(addresses)] * 30:
        workers.ask(usage, 5)
    workers.clock.advance(addresses * QUICK_S + later_s)
    workers.ask(Usage(), 0.01, "short")
    workers.clock.advance(QUICK_S + 0.02)
    assert ("short", 0.01) in workers.done


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([0.001, 0.1, 0.2, 5]), st.floats(0, 1))))
def test_every_job_is_answered_once_with_its_own_result(jobs):
    workers, usages = TimedWorkers(), [Usage() for _ in range(6)]
    for number, (address, seconds, pause_s) in enumerate(jobs):
        workers.ask(usages[address], seconds, number)
        workers.clock.advance(pause_s)
    workers.clock.advance(6 * len(jobs))
    assert sorted(workers.done) == [(number, job[1]) for number, job in enumerate(jobs)]
    assert len(workers.queue) == 0


def test_a_light_addresss_long_job_gets_the_next_free_worker():
    workers = TimedWorkers()
    for usage in [Usage(), Usage()] * 10:
        workers.ask(usage, 5)
    workers.clock.advance(6)
    workers.ask(Usage(), 1, "light")
    workers.clock.advance(5.5)
    assert ("light", 1) in workers.done
