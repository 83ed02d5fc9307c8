import os
import subprocess
import sys

import pytest


@pytest.fixture
def solo(tmp_path):
    def run(typed, *options):
        command = [sys.executable, "-m", "minepot.cli", "solo", *options]
        home = {**os.environ, "MINEPOT_HOME": str(tmp_path)}
        done = subprocess.run(command, input=typed, capture_output=True, env=home)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_a_game_ends_with_the_input_and_survives_stray_bytes(solo):
    status, output, errors = solo(b"\xff\nb2\r\n", "--rows", "2", "--cols", "2", "--mines", "3")
    assert (status, errors) == (0, "")
    assert "is not a cell" in output
    assert "You win" in output


def test_a_seed_repeats_a_board(solo):
    games = [solo(b"55\nq\n", "--level", "Retro", "--no-guess", "--seed", seed)[1] for seed in "112"]
    assert games[0] == games[1] != games[2]


def test_a_custom_size_keeps_the_levels_density(solo):
    assert "Mines left: 40" in solo(b"q\n", "--rows", "18", "--cols", "18")[1]


@pytest.mark.parametrize(
    ("options", "says"),
    [("--rows 101", "2 to 100"), ("--mines 81", "1 to 80"), ("--mines 50 --no-guess", "at most 32")],
)
def test_a_board_that_cannot_be_gets_one_line(solo, options, says):
    status, output, errors = solo(b"", *options.split())
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert says in errors
