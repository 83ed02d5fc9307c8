from pathlib import Path

import pytest

from minepot.bots.entries.confinement import Confinement
from minepot.cli.check import command
from tests.support.entries import UNCONFINABLE, write_program
from tests.support.sockets import in_process, minepot

STARTER = Path(__file__).parents[2] / "examples" / "contest" / "python_starter.py"
PATIENT = ("--move-time", "1m", "--start-time", "1m")


def check(*arguments, board=None):
    board_option = () if board is None else ("--board", "-")
    return in_process(command, *PATIENT, *arguments, *board_option, input=board)


def test_the_starter_is_accepted_in_a_few_lines():
    done = minepot("check", STARTER, "--matches", 1, "--seed", 1, *PATIENT)
    verdict, scores, calls = done.stdout.splitlines()
    assert (done.returncode, verdict) == (0, "python_starter would be accepted, with no faults.")
    assert scores.startswith("Mean scores in 1 match on the small board, seed 1: expert")
    assert "of the 60,000 ms allowed" in calls


def test_a_fault_exits_1_and_its_printed_board_brings_it_back(tmp_path):
    code = "def play(view, _):\n    assert view.round != 2, view.board\n    return *view.hidden_cells[0], 0"
    (tmp_path / "ann.py").write_text(code)
    played = check(tmp_path / "ann.py", "--matches", 1)
    assert played.exit_code == 1
    assert played.stdout.startswith("ann would be accepted, but it lost 1 round to faults.")
    again = check(tmp_path / "ann.py", board=played.stdout.replace("\n", "\r\n"))
    assert again.exit_code == 1
    assert "match 1, round 2: AssertionError: ('" in again.stdout
    assert played.stdout.endswith(again.stdout)


@pytest.mark.parametrize(
    ("file", "text"), [("cy.py.txt", "cy would not be accepted"), ("_cy.py", "A contest passes over")]
)
def test_what_a_contest_would_not_play_is_not_accepted(tmp_path, file, text):
    (tmp_path / file).write_text(STARTER.read_text())
    done = check(tmp_path / file)
    assert (done.exit_code, done.stdout.startswith(text), "rename it" in done.stdout) == (1, True, True)


@pytest.mark.parametrize("board", ["1..\n...", "\ufeff1 ? ?\r\n\r\n# # #\r\n", "  A B C\n1 1 . .\n2 . . ."])
def test_a_move_is_shown_with_its_true_chance(tmp_path, board):
    done = check(write_program(tmp_path / "ann"), "--mines", 1, "--seed", 1, board=board)
    assert done.stdout.splitlines() == [
        "ann calls B1 safe, with seed 1.",
        "Its chance of being right is 66.7%.",
        "The surest call is C1 safe, at 100.0%.",
    ]


@pytest.mark.parametrize(
    ("board", "text"), [("", "board"), ("1*", "no hidden cell"), ("8.", "A1"), ("1.\n.", "row 2")]
)
def test_a_wrong_board_is_a_mistake_of_usage(board, text):
    done = check(STARTER, "--mines", 1, board=board)
    assert (done.exit_code, text in done.stderr.splitlines()[-1]) == (2, True)


def test_a_late_entry_is_shown_the_line_that_it_was_at(tmp_path):
    (tmp_path / "ann.py").write_text("def think():\n    while True: pass\ndef play(view, rng):\n    think()")
    done = check(tmp_path / "ann.py", "--mines", 1, "--move-time", "2s", board="1.\n..")
    assert "it gave no answer within 2 s (at ann.py:2)" in done.stdout
    assert "line 4, in play" in done.stdout


def test_an_entry_may_use_a_pool_and_a_file_of_its_own(tmp_path):
    if not (UNCONFINABLE or Confinement([]).has_namespaces):
        pytest.skip("without user namespaces, a confined entry has no /dev/shm")
    (tmp_path / "weights.txt").write_text("1")
    (tmp_path / "bot.py").write_text(
        "from multiprocessing import get_context\nfrom pathlib import Path\n"
        "def weight(): return int(Path('weights.txt').read_text())\n"
        "def play(view, rng):\n    with get_context('spawn').Pool(1) as pool:\n"
        "        return pool.apply(weight), 1, True"
    )
    assert "calls B2 a mine" in check(tmp_path, "--mines", 1, board="1.\n..").stdout
