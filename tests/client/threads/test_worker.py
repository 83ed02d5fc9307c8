import os

import pytest

from minepot.client.threads.worker import Question, Worker
from tests.support.sockets import wait_until


@pytest.fixture
def worker():
    worker = Worker(on_done=lambda: None)
    yield worker
    worker.close()


def test_an_answer_is_given_only_for_the_subject_asked_about(worker):
    number = Question(worker, int)
    assert number.about("1") is None
    assert wait_until(lambda: number.about("2")) == 2
    assert number.about("x") is None
    assert isinstance(wait_until(lambda: number.about("x")), ValueError)


def test_a_worker_that_dies_is_replaced(worker):
    assert worker.submit(os._exit, 1).exception(60)
    assert worker.submit(int, "3").result(60) == 3
