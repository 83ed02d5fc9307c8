import subprocess

import pytest

from minepot.harness.children import minepot_command


def solo(typed, *options):
    done = subprocess.run(minepot_command("solo", *options), input=typed, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_a_game_ends_with_the_input_and_survives_stray_bytes():
    status, output, errors = solo(b"\xff\nb2\r\n", "--rows", "2", "--cols", "2", "--mines", "3")
    assert (status, errors) == (0, "")
    assert "is not a cell" in output
    assert "You win" in output


def test_a_seed_repeats_a_board():
    games = [solo(b"55\nq\n", "--level", "Retro", "--no-guess", "--seed", seed)[1] for seed in "112"]
    assert games[0] == games[1] != games[2]


def test_a_custom_size_keeps_the_levels_density():
    assert "Mines left: 40" in solo(b"q\n", "--rows", "18", "--cols", "18")[1]


@pytest.mark.parametrize(
    ("options", "says"),
    [("--rows 101", "2 to 100"), ("--mines 81", "1 to 80"), ("--mines 50 --no-guess", "at most 32")],
)
def test_a_board_that_cannot_be_gets_one_line(options, says):
    status, output, errors = solo(b"", *options.split())
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert says in errors
