import subprocess

import pytest

from minepot.harness.children import minepot_command
from tests.support.sockets import minepot, one_line_failure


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


def test_an_mbf_board_is_played_as_it_lies(tmp_path):
    (tmp_path / "board.mbf").write_bytes(bytes([3, 2, 0, 1, 2, 0]))
    status, output, errors = solo(b"a1 c2\n", "--board", str(tmp_path / "board.mbf"))
    assert (status, errors) == (0, "")
    assert "You win" in output
    assert "3BV: 2/2" in output


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--rows 101", "2 to 100"),
        ("--mines 81", "1 to 80"),
        ("--mines 50 --no-guess", "at most 32"),
        ("--board short.mbf", "too short"),
        ("--board missing", "cannot read"),
        ("--board short.mbf --no-guess", "--no-guess out"),
    ],
)
def test_a_board_that_cannot_be_played_gets_one_line(tmp_path, options, says):
    (tmp_path / "short.mbf").write_bytes(bytes([3, 2, 0, 1, 2]))
    assert says in one_line_failure(minepot("solo", *options.split(), input="", cwd=tmp_path), 2)


def test_a_game_that_was_quit_is_resumed():
    assert "no game was left" in solo(b"", "--resume")[2]
    assert "--resume returns to it" in solo(b"d4\nf ad16\nq\n", "--level", "hard", "--seed", "1")[1]
    assert "Hard   Mines left: 98" in solo(b"", "--resume")[1]
