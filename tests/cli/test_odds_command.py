import json
import subprocess

import pytest

from minepot.cli.odds import command as odds_command
from minepot.harness.children import minepot_command
from tests.support.positions import lattice_position
from tests.support.sockets import in_process

ONE_MINE = ["--mines", "1", "--json"]


def odds(board, *options):
    command = minepot_command("odds", "-", *options)
    done = subprocess.run(command, input=board, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_a_board_as_people_type_it():
    status, output, _ = odds(b"\xef\xbb\xbf? ? # #\r\n\r\n1 2 f ?\r\n", "--mines", "3", "--json")
    assert (status, json.loads(output)) == (0, {"odds": [[0.5, 0.5, 0, 0.5], [None, None, 1, 0.5]]})


def test_the_map():
    lines = odds(b"....\n12F.\n", "--mines", "3")[1].splitlines()
    assert lines[1:] == ["1 |  50%  50%   0%  50% | 1", "2 |    1    2    F  50% | 2", "", "Safe: C1"]


@pytest.mark.parametrize(
    ("board", "options", "says"),
    [
        (b"...\n..\n", ONE_MINE, "row 2 has 2 cells"),
        (b"...\n.x.\n", ONE_MINE, "row 2, column 2 holds 'x'"),
        (b"..\n.4\n", ONE_MINE, "B2"),
        (b"", ONE_MINE, "empty"),
        ("..\n..".encode("utf-16"), ONE_MINE, "UTF-8"),
        pytest.param(b"." * 1_000_001, ONE_MINE, "too large", id="huge"),
        (b"2x1x1\nH1\n", ["--mines", "2"], "the file says 1 mines, but --mines says 2"),
        (b"2x1x2\nH1\n", [], "room for at most 1"),
        (b"2x2x1\nH1\n", [], "says 2 rows"),
        (b".1\n", [], "add --mines N"),
        (b"", [], "empty"),
    ],
)
def test_a_mistake_gets_one_line(board, options, says):
    status, output, errors = odds(board, *options)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert says in errors


def test_a_position_over_budget_gets_one_line():
    status, output, errors = odds("\n".join(lattice_position(100, 3_333)).encode(), "--mines", "3333")
    assert (status, output, len(errors.splitlines())) == (1, "", 1)


def test_a_mine_file_gives_its_own_total():
    status, output, _ = odds(b"3x2x2\r\n?HM\r\n121\r\n", "--json")
    assert (status, json.loads(output)) == (0, {"odds": [[1, 0, 1], [None, None, None]]})


def test_a_replay_is_called_one(tmp_path):
    (tmp_path / "game.avf").write_bytes(bytes([52, 7, 200, 255]))
    assert "is a replay" in in_process(odds_command, tmp_path / "game.avf").stderr
