import re
import signal
import subprocess
import sys

import psutil
import pytest

from minepot.harness.children import run_child
from tests.support.sockets import minepot


def test_piped_it_prints_plain_rounds_and_ends_on_the_leaderboard():
    result = minepot("demo", "--bots", 8, "--seed", 1)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.isascii() and "\x1b" not in result.stdout
    assert re.search(r"Round 1, pot 5.*Random \d +[A-I]\d (mine|safe) +[+-]\d", result.stdout, re.DOTALL)
    leaderboard = result.stdout.split("Leaderboard")[1].splitlines()[2:]
    assert len(leaderboard) == 8 and "gold" in leaderboard[0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["interrupt", "close the pipe"])
def test_ended_early_it_leaves_no_process_and_no_traceback(how):
    with run_child("demo", "--bots", 2, stdout=subprocess.PIPE) as demo:
        next(line for line in demo.process.stdout if b"Round 1" in line)
        children = psutil.Process(demo.process.pid).children()
        demo.process.send_signal(signal.SIGINT) if how == "interrupt" else demo.process.stdout.close()
        demo.process.wait()
        assert demo.read_stderr() == ""
    assert len(children) == 3 and not any(child.is_running() for child in children)
