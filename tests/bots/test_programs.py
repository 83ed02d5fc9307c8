import json
import subprocess
import sys
from random import Random
from subprocess import PIPE

import psutil
import pytest

from minepot.bots import uses_odds
from minepot.bots.failures import BadMove
from minepot.bots.programs import process
from minepot.bots.programs.answers import read_answer
from minepot.bots.programs.launch import launch_for
from minepot.bots.programs.process import MIB, _holds_more_than
from minepot.bots.programs.program import CannotStart, Program, ProgramLimits
from minepot.bots.programs.turns import TurnView, encode_turn, odds_in, position_view
from minepot.harness import Table
from minepot.runtime.family import Family
from tests.support.entries import ANSWER, write_program
from tests.support.sockets import is_alive, wait_until

PATIENT = ProgramLimits(move_ms=60_000, start_ms=60_000, memory_mb=64)


@pytest.fixture
def output():
    return bytearray()


@pytest.fixture
def program(tmp_path, output):
    made = []

    def make(*code, limits=PATIENT, **parts):
        folder = write_program(tmp_path / str(len(made)), *code, **parts)
        made.append(Program(launch_for(folder / "bot.toml"), limits, output.extend))
        return made[-1]

    yield make
    for each in made:
        each.stop()


def move(program, match=1):
    return program.move(position_view(["1.", ".."], 1, 1, "bob"), Random(1), None, match)


@pytest.mark.parametrize(
    ("mistake", "fault"),
    [
        ("sys.exit(3)", "it ended with status 3"),
        ("""print('{"row": 0, "col": 0, "mine": true}')""", "it picked A1, which is revealed"),
        ("""print('{"row": 9, "col": 0, "mine": true}')""", "off the board"),
        ("""print('{"row": "0", "col": 1, "mine": true}')""", "not a move such as"),
        ("""print('{"row": 0, "col": 1, "mine": 1}')""", "not a move such as"),
        ("""print('{"error": "I give up"}')""", "I give up"),
        ("""print('{"row": 0, "col": 0, "mine": ' + '[' * 999 + ']' * 999 + '}')""", "deeply nested"),
        ("""print('{"error": "deep", "details": ' + '[' * 999 + ']' * 999 + '}')""", "deep"),
        ("while True: sys.stdout.write('x' * 9999)", "printed more than 4 MB"),
        ("while True: sys.stderr.write('x' * 9999)", "printed more than 4 MB"),
        ("kept = b'x' * 80_000_000; time.sleep(99)", "more than 64 MB of memory"),
    ],
)
def test_a_fault_is_named_and_costs_one_move(program, mistake, fault):
    flaky = program(f'if turn["match"] == 1:\n    {mistake}\n    continue\n{ANSWER}')
    with pytest.raises(BadMove, match=fault):
        move(flaky, match=1)
    assert move(flaky, match=2) == (0, 1, False)


def test_a_late_program_is_killed_with_all_that_it_started(program, output):
    helper = "subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(99)'])"
    first = f"import subprocess\nprint(os.getpid(), {helper}.pid)\nprint('{{}}')"
    late = program("time.sleep(99)", first=first, limits=ProgramLimits(move_ms=50, start_ms=60_000))
    late.start()
    family = [psutil.Process(int(pid)) for pid in output.split()]
    with pytest.raises(BadMove, match=r"no answer within 0\.05 s"):
        move(late)
    assert len(family) == 2
    wait_until(lambda: not any(map(is_alive, family)))


def test_what_is_no_answer_is_kept_as_output(program, output):
    # One write, since the other stream's line could land between `print`'s two.
    chatty = program(f"print('{{thinking}}')\nos.write(2, b'hm\\n')\n{ANSWER}")
    assert move(chatty) == (0, 1, False)
    chatty.stop()
    assert sorted(output.split()) == [b"hm", b"{thinking}"]


@pytest.mark.parametrize(
    "noise",
    [
        "print('thinking... ', end='')",
        """print('{"best": 0.3}')""",
        """print('{"best": {"row": 1}}', end='')""",
        """print('tried {"row": 1, "col": 1, "mine": true}')""",
        "print('{}')",
    ],
)
def test_debug_output_before_a_move_costs_nothing(program, output, noise, monkeypatch):
    chatty = program(f"{noise}\n{ANSWER}", first="""print('{"loading": 1}')\nprint('{"odds": true}')""")
    monkeypatch.setattr(process, "_DOUBT_S", 60)  # however late a plain answer comes, it is waited for
    chatty.start()
    if "end=" in noise:  # no plain move will come
        monkeypatch.setattr(process, "_DOUBT_S", 0.01)
    assert [move(chatty) for _ in range(3)] == [(0, 1, False)] * 3
    assert chatty.wants_odds
    assert output.replace(b"\r", b"").startswith(b'{"loading": 1}\n' + noise.split("'")[1].encode())


def test_any_text_may_come_before_a_move():
    rng, answer = Random(1), {"row": 1, "col": 2, "mine": True}
    parts = [b"{", b"}", b'"', b"\\", b":", b" ", b"\r", b"\xff", b"\0", b"{}", b'{"row":', b"[" * 2000]
    for _ in range(2000):
        noise = b"".join(rng.choices(parts, k=rng.randint(0, 9)))
        assert read_answer(noise + json.dumps(answer).encode() + b"\r\n", is_move=True).message == answer


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork, and the right to weigh a process in detail")
@pytest.mark.parametrize(("after_fork", "is_over"), [("pass", False), ("own = b'y' * 30_000_000", True)])
def test_memory_that_processes_share_counts_once(after_fork, is_over):
    code = f"""import os
kept = b'x' * 30_000_000
os.fork(), os.fork()
{after_fork}
os.write(1, b'.')
os.read(0, 1)"""
    with subprocess.Popen([sys.executable, "-S", "-c", code], stdin=PIPE, stdout=PIPE) as head:
        assert head.stdout.read(4) == b"...."
        family = Family(head.pid).members()
        assert sum(each.memory_info().rss for each in family) > 100 * MIB
        assert _holds_more_than(family, 100 * MIB) == is_over


def test_starting_has_a_time_limit_of_its_own(program):
    with pytest.raises(CannotStart, match=r"that it is ready within 0\.05 s"):
        program(first="time.sleep(99)", limits=ProgramLimits(start_ms=50, move_ms=60_000)).start()


def test_a_program_is_not_given_the_password(program, monkeypatch):
    monkeypatch.setenv("MINEPOT_PASSWORD", "secret")
    assert move(program(f"assert 'MINEPOT_PASSWORD' not in os.environ\n{ANSWER}")) == (0, 1, False)


def test_a_manifest_from_windows_reads_the_same(tmp_path):
    (tmp_path / "bot.toml").write_bytes(b'\xef\xbb\xbf\r\ncommand\t= ["./bot", "-v"]\r\n')
    assert launch_for(tmp_path / "bot.toml").command == ("./bot", "-v")


def test_a_turn_carries_what_a_strategy_sees():
    names = "room you settings host total phase match round mines pot board pick tallies calls last_reveal"
    names += " last_outcome standings listed players is_host can_pick hidden_cells"
    rounds = []

    def compare(view, rng, odds):
        turn = json.loads(encode_turn(view, odds, match=view.match, seed=1, move_ms=1))
        for name in names.split():
            assert getattr(TurnView(turn), name) == getattr(view, name), name
        assert odds_in(turn) == odds
        rounds.append(view.round)
        return *rng.choice(view.hidden_cells), True

    table = Table()
    table.run("set rows 4\nset cols 4")
    table.add_bot("first", "random")
    table.add_bot("second", uses_odds(compare))
    table.play_match()
    assert len(rounds) > 2
