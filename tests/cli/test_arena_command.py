import json

import pytest

from tests.support.sockets import minepot, one_line_failure


def arena(options, cwd=None):
    return minepot("arena", *options.split(), cwd=cwd)


def test_json_has_a_seat_for_each_strategy_whatever_they_print(tmp_path):
    code = (
        "print('loading')\ndef chatty(view, rng):\n    print('hm')\n    return *view.hidden_cells[0], False"
    )
    (tmp_path / "mine.py").write_text(code)
    done = arena(
        "--strategy mine:chatty --strategy random --matches 6 --size MEDIUM --seed 2 --json", tmp_path
    )
    seats = json.loads(done.stdout)
    assert [(seat["strategy"], seat["matches"], seat["size"], seat["seed"]) for seat in seats] == [
        ("mine:chatty", 6, "medium", 2),
        ("random", 6, "medium", 2),
    ]
    assert all(seat["score_interval"][0] < seat["mean_score"] < seat["score_interval"][1] for seat in seats)


def test_the_table_is_best_first():
    lines = arena("--matches 1 --seed 1").stdout.splitlines()
    assert lines[0] == "1 match on the small board, seed 1"
    assert [line.split()[0] for line in lines if "% to" in line] == ["expert", "casual", "random"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--strategy expert", 2, "a match needs 2 to 500 strategies"),
        ("--strategy random --strategy wizard", 2, "no strategy 'wizard'"),
        ("--strategy random --strategy operator:add --matches 20", 1, "operator:add failed in match 1"),
    ],
)
def test_a_mistake_is_one_line(options, status, message):
    assert message in one_line_failure(arena(options), status)


def test_a_misuse_comes_with_its_traceback_and_the_board_and_a_crowded_board_with_a_warning(tmp_path):
    (tmp_path / "mine.py").write_text("def play(view, rng):\n    view.round = 99")
    done = arena("--strategy mine.py --matches 1" + " --strategy random" * 8, tmp_path)
    warning, failure, *details = done.stderr.splitlines()
    assert done.returncode == 1
    assert "81 cells is too small for 9 seats" in warning
    assert failure.endswith("this sets view.round (at mine.py:2)")
    assert details[2:4] == ["    view.round = 99", "The board in round 1, with 27 mines in all:"]


def test_a_file_that_exits_is_wrong_usage(tmp_path):
    (tmp_path / "mine.py").write_text("import sys\nsys.exit(0)")
    assert "cannot load" in one_line_failure(arena("--strategy mine.py:play --strategy random", tmp_path), 2)
