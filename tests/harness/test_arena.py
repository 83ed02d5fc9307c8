import random
import re

import pytest

from minepot.harness import StrategyFailed, run_arena, run_script

STRATEGIES = """
import random
from pathlib import Path

def first(view, rng):
    return *view.hidden_cells[0], True

def spy(view, rng):
    if view.round == 1:
        with Path(__file__).with_name("boards.txt").open("a") as file:
            print(view.board, file=file)
    return first(view, rng)

def unseeded(view, rng):
    return *random.choice(view.hidden_cells), False

def broken(view, rng):
    return {}["oops"]
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(STRATEGIES)
    return lambda name: f"{tmp_path / 'mine.py'}:{name}"


def test_the_result_depends_on_the_seed_and_not_on_the_processes(mine):
    strategies, state = ["casual", mine("unseeded")], random.getstate()
    alone = run_arena(strategies, 7, seed=3, processes=1)
    assert random.getstate() == state
    assert (
        alone
        == run_arena(strategies, 7, seed=3, processes=2)
        != run_arena(strategies, 7, seed=4, processes=1)
    )


def test_swapping_or_adding_a_strategy_changes_no_board(mine, tmp_path):
    for strategies in ([mine("spy"), "random"], ["casual", "random", mine("spy")]):
        run_arena(strategies, 4, seed=1, processes=1)
    boards = (tmp_path / "boards.txt").read_text().splitlines()
    assert boards[:4] == boards[4:]
    assert len(set(boards)) == 4


def test_a_drawn_match_is_shared(mine):
    one, other = run_arena([mine("first")] * 2, 3, processes=1)
    assert one == other
    assert one.win_share == 0.5


def test_the_built_in_strategies_finish_in_order_of_skill():
    weak, fair, strong = run_arena(["random", "casual", "expert"], 12, processes=1)
    assert weak.score_interval[1] < fair.score_interval[0] < fair.score_interval[1] < strong.score_interval[0]
    assert weak.win_share + fair.win_share + strong.win_share == pytest.approx(1)


def test_a_strategy_that_raises_is_named_with_its_line(mine):
    with pytest.raises(StrategyFailed, match=r"broken failed in match 1 of seed 0: KeyError.*mine.py:18"):
        run_arena(["random", mine("broken")], 2, processes=1)


def test_saved_matches_replay_to_the_same_scores(tmp_path):
    first, _ = run_arena(["casual", "random"], 2, processes=1, out=tmp_path)
    files = sorted(tmp_path.glob("matches/*.match"))
    for file in files:
        run_script(file)
    scores = [int(re.search(r'"seat0" score (\S+)', file.read_text())[1]) for file in files]
    assert sum(scores) == first.mean_score * 2
