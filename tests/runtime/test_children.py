import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import psutil
import pytest

from minepot.harness.children import minepot_command
from minepot.runtime.children import Child
from minepot.runtime.workers import WorkerDied, WorkerPool
from tests.support.sockets import PATIENCE_S, is_alive, posix_only, wait_until

# It ignores its input and SIGTERM, and starts one grandchild in its group and one outside.
STUBBORN = """
import signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
started = [subprocess.Popen(sleep, start_new_session=apart) for apart in (False, True)]
print(*(process.pid for process in started), flush=True)
time.sleep(600)
"""


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


def processes_named_by(child):
    return [psutil.Process(int(pid)) for pid in child.process.stdout.readline().split()]


def all_end(processes):
    return wait_until(lambda: not any(map(is_alive, processes)))


@posix_only
def test_a_program_is_found_and_run_in_its_folder_with_the_pipes_asked_for(tmp_path):
    program = tmp_path / "shout"
    program.write_text('#!/bin/sh\nread word; echo "$word $(ls)"; echo oops >&2\n')
    program.chmod(0o700)
    with Child(["./shout"], folder=tmp_path, stdout=PIPE) as child:
        assert child.process.communicate(b"hey\n")[0] == b"hey shout\n"
        assert str(child.failure()) == "oops"


@pytest.mark.parametrize("grace_s", [0, 0.05])
def test_stopping_a_stubborn_child_leaves_no_grandchild_and_no_janitor(grace_s):
    before = psutil.Process().children()
    child = Child(python(STUBBORN), stdout=PIPE)
    grandchildren = processes_named_by(child)
    child.stop(grace_s)
    assert len(grandchildren) == 2
    assert all_end(grandchildren)
    assert set(psutil.Process().children()) <= set(before)


@posix_only
def test_a_grandchild_is_ended_though_its_parent_has_gone():
    with Child(["sh", "-c", "sleep 600 & echo $!"], stdout=PIPE) as child:
        (orphan,) = processes_named_by(child)
        child.process.wait()
    assert all_end([orphan])


def test_nothing_outlives_a_parent_that_is_killed_outright():
    code = """
import sys, time
from minepot.runtime.children import Child
child = Child([sys.executable, "-c", sys.argv[1]], stdout=-1)
print(child.process.stdout.readline(), flush=True)
time.sleep(600)
"""
    with Child(python(code, STUBBORN), stdout=PIPE) as parent:
        parent.process.stdout.readline()
        family = parent.family.members()
        parent.process.kill()
        assert len(family) >= 5
        assert all_end(family)


def test_a_pool_goes_on_after_a_job_that_raises_prints_or_kills_its_worker(capfd):
    with WorkerPool(1, low_priority=True) as pool:
        first = pool.submit(os.getpid).result()
        assert isinstance(pool.submit(int, "x").exception(), ValueError)
        assert isinstance(pool.submit(input).exception(), EOFError)
        assert isinstance(pool.submit(open, os.devnull).exception(), TypeError)
        assert pool.submit(os.write, 1, b"chatter").result() == 7
        assert pool.submit(os.getpid).result() == first
        assert isinstance(pool.submit(os._exit, 3).exception(), WorkerDied)
        assert pool.submit(os.getpid).result() != first
    assert capfd.readouterr().err == "chatter"


def test_closing_a_pool_ends_the_job_under_way_and_cancels_the_next():
    with WorkerPool(1, low_priority=True) as pool:
        worker = psutil.Process(pool.submit(os.getpid).result())
        under_way = pool.submit(time.sleep, 600)
        waiting = pool.submit(int)
        wait_until(under_way.running)
    assert isinstance(under_way.exception(PATIENCE_S), WorkerDied)
    assert waiting.cancelled()
    assert all_end([worker])


@pytest.mark.parametrize(("guard", "said"), [("__name__ == '__main__'", "42"), ("True", "start them under")])
def test_workers_import_the_main_file_and_refuse_one_that_would_breed(tmp_path, guard, said):
    (tmp_path / "main.py").write_text(
        "from minepot.runtime.workers import WorkerPool\n"
        "def answer(): return 42\n"
        f"if {guard}: print(WorkerPool(1, low_priority=False).submit(answer).result())\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "main.py"], capture_output=True, text=True)
    assert said in done.stdout + done.stderr


@posix_only
@pytest.mark.parametrize("command", [("solve", "--games"), ("arena", "--matches")])
def test_sigterm_leaves_no_worker_and_no_word_of_a_leak(command):
    with Child(minepot_command(*command, 100_000, "--processes", 2)) as running:
        wait_until(lambda: len(running.family.members()) >= 4)  # with two workers and the janitor
        family = running.family.members()
        running.process.send_signal(signal.SIGTERM)
        assert all_end(family)
        assert running.read_stderr().strip() == ""
