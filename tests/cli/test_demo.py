import re
import signal
import subprocess

import psutil
import pytest

from minepot.harness.children import run_child
from tests.support.sockets import is_alive, minepot, posix_only, wait_until


@pytest.mark.long
def test_piped_it_prints_plain_rounds_and_ends_on_the_leaderboard():
    result = minepot("demo", "--bots", 8, "--seed", 1)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.isascii()
    assert "\x1b" not in result.stdout
    assert re.search(r"Round 1, pot 5.*Random \d +[A-I]\d (mine|safe) +[+-]\d", result.stdout, re.DOTALL)
    leaderboard = result.stdout.split("Leaderboard")[1].splitlines()[2:]
    assert len(leaderboard) == 8
    assert "gold" in leaderboard[0]


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL", "a closed pipe"])
def test_ended_early_it_leaves_no_process_and_no_traceback(ending):
    with run_child("demo", "--bots", 2, stdout=subprocess.PIPE) as demo:
        next(line for line in demo.process.stdout if b"Round 1" in line)
        children = psutil.Process(demo.process.pid).children(recursive=True)
        if hasattr(signal, ending):
            demo.process.send_signal(getattr(signal, ending))
        else:
            demo.process.stdout.close()
        demo.process.wait()
        assert demo.read_stderr() == ""
    assert len(children) >= 3
    assert wait_until(lambda: not any(map(is_alive, children)))
