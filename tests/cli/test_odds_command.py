import json
import subprocess

import pytest

from minepot.harness.children import minepot_command
from tests.support.positions import lattice_position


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
    ("board", "says"),
    [
        (b"...\n..\n", "row 2 has 2 cells"),
        (b"...\n.x.\n", "row 2, column 2 holds 'x'"),
        (b"..\n.4\n", "B2"),
        (b"", "empty"),
        ("..\n..".encode("utf-16"), "UTF-8"),
        pytest.param(b"." * 1_000_001, "too large", id="huge"),
    ],
)
def test_a_mistake_gets_one_line(board, says):
    status, output, errors = odds(board, "--mines", "1", "--json")
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert says in errors


def test_a_position_over_budget_gets_one_line():
    status, output, errors = odds("\n".join(lattice_position(100, 3_333)).encode(), "--mines", "3333")
    assert (status, output, len(errors.splitlines())) == (1, "", 1)
