import subprocess
import sys

import pytest


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()


def test_timers_ignore_a_jump_of_the_wall_clock():
    code = """
import time
wall = [time.time()]
time.time = lambda: wall[0]
from minepot.protocol import get_reactor
reactor = get_reactor()
call = reactor.callLater(60, print)
wall[0] += 3600
print(round(call.getTime() - reactor.seconds(), -1))
"""
    assert python(code) == ["60.0"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_open_file_limit_is_raised_to_the_hard_one():
    code = """
import resource
from minepot.runtime.reactors import raise_open_file_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 200))
print(raise_open_file_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""
    assert python(code) == ["200", "200"]
