import pickle
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import supersuit
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from minepot.engine import mine_odds
from minepot.harness import StrategyFailed, run_arena
from minepot.harness.children import minepot_command
from minepot.harness.env import PLANES, parallel_env
from tests.support.entries import write_program

LEARNER = Path(__file__).parents[2] / "examples" / "learning" / "learner.py"
OPTIONS = [{}, {"players": 1, "opponents": ["casual", "expert"], "odds": True}]


def board_in(seen):
    planes = seen["observation"][..., : len(PLANES)]
    assert (planes.sum(axis=-1) == 1).all()
    return ["".join(PLANES[plane] for plane in row) for row in planes.argmax(axis=-1)]


def allowed(seen):
    return seen["action_mask"].nonzero()[0]


def play(env, seed):
    """Returns the scores after each round of random picks."""
    (seen, _), rng, scores = env.reset(seed), Random(0), []
    while env.agents:
        seen, _, cleared, _, infos = env.step({agent: rng.choice(allowed(seen[agent])) for agent in seen})
        scores.append(infos["player_0"]["scores"])
    assert all(cleared.values())
    return scores


@pytest.mark.filterwarnings("ignore:Observation|Action mask numpy array is all zeros")  # as for its own chess
@pytest.mark.parametrize("options", OPTIONS)
def test_it_passes_pettingzoo_s_own_tests(options):
    parallel_api_test(parallel_env(**options))
    parallel_seed_test(lambda: parallel_env(**options))
    api_test(parallel_to_aec(parallel_env(**options)), num_cycles=50)


def test_a_seed_replays_a_match_and_its_opponents_and_no_seed_goes_on():
    env = parallel_env(1, opponents=["casual", "random"])
    first, second = play(env, 7), play(env, None)
    assert first != second
    assert (play(env, np.int64(7)), play(env, None)) == (first, second)


@pytest.mark.parametrize("seed", range(5))
def test_rewards_are_the_round_s_points(seed):
    env = parallel_env(3)
    seen, _ = env.reset(seed)
    safe = allowed(seen["player_0"])[0]
    seen, rewards, _, _, infos = env.step({"player_0": safe, "player_1": safe, "player_2": safe + 1})
    was_mine = "".join(board_in(seen["player_0"]))[safe // 2] == "*"
    assert list(rewards.values()) == ([-1, -1, 5] if was_mine else [3, 3, -2])
    assert infos["player_1"] == {"scores": rewards}


@pytest.mark.parametrize("size", ["small", "medium"])
@pytest.mark.parametrize("seed", range(3))
def test_agents_that_often_miss_get_a_step_a_round_until_the_end(size, seed):
    env, rng, total = parallel_env(2, size, ["random"]), Random(seed), 0
    seen, _ = env.reset(seed)
    while env.agents:
        hidden = len(allowed(seen["player_0"]))
        actions = {agent: rng.choice(allowed(seen[agent])) for agent in seen if rng.random() < 0.8}
        seen, rewards, cleared, timed_out, infos = env.step(actions)
        total += rewards["player_0"]
        assert {agent for agent in rewards if rewards[agent]} == actions.keys()
        assert len(allowed(seen["player_0"])) < hidden
    assert cleared["player_0"] != timed_out["player_0"]
    assert infos["player_0"]["scores"]["player_0"] == total


def test_an_observation_is_the_visible_board_and_the_odds_that_follow_from_it():
    env = parallel_env(2, "medium", odds=True, render_mode="ansi")
    seen = env.reset(1)[0]["player_1"]
    board = board_in(seen)
    assert env.render().split() == board
    assert "*" not in "".join(board)
    assert list(seen["action_mask"]) == [symbol == "." for symbol in "".join(board) for _ in range(2)]
    odds = [[chance or 0 for chance in row] for row in mine_odds(board, 85, budget_s=None)]
    assert seen["observation"][..., -1] == pytest.approx(np.array(odds))


def test_odds_that_take_too_long_are_minus_one(monkeypatch):
    monkeypatch.setattr("minepot.harness.env.REPEATABLE_BUDGET_STEPS", 1)
    planes = parallel_env(odds=True).reset(1)[0]["player_0"]["observation"]
    assert (planes[..., -1] == -planes[..., PLANES.index(".")]).all()


def test_a_forbidden_or_absent_action_misses_the_round_until_time_is_up():
    env = parallel_env(2)
    revealed = env.reset(1)[0]["player_0"]["action_mask"].argmin()
    for _ in range(9):  # of 20 s each
        _, rewards, cleared, timed_out, infos = env.step({"player_0": revealed})
    assert rewards == {"player_0": 0, "player_1": 0}
    assert infos["player_0"]["error"] == "Pick a hidden cell on the board."
    assert (env.agents, any(cleared.values()), all(timed_out.values())) == ([], False, True)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step({})


@pytest.mark.parametrize(
    "actions", [{"player_9": 0}, *({"player_0": bad} for bad in (162, -1, 1.5, None, (0, 1)))]
)
def test_a_step_that_makes_no_sense_changes_nothing(actions):
    env = parallel_env(2)
    action = allowed(env.reset(1)[0]["player_1"])[0]
    with pytest.raises(ValueError, match=r"from 0 to 161|no agent"):
        env.step({"player_1": action} | actions)
    assert "error" not in env.step({"player_1": action})[-1]["player_1"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"players": 1}, "2 to 500 seats"),
        ({"players": 0, "opponents": ["random"] * 2}, "needs a player"),
        ({"size": "huge"}, "small, medium, large"),
        ({"opponents": ["nobody"]}, "nobody"),
    ],
)
def test_a_wrong_argument_is_explained(options, says):
    with pytest.raises(ValueError, match=says):
        parallel_env(**options)


def test_an_entry_sees_no_pick_of_the_round_and_its_failure_is_raised(tmp_path):
    (tmp_path / "peek.py").write_text(
        "def play(view, rng):\n"
        "    assert not view.tallies and not view.calls and view.total == 3\n"
        "    return (*view.hidden_cells[0], False) if view.round < 3 else 1 / 0\n"
    )
    with pytest.raises(StrategyFailed, match=r"peek\.py failed in round 3: ZeroDivisionError"):
        play(parallel_env(1, opponents=["random", tmp_path / "peek.py"]), 1)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[rl\]'"):
        runpy.run_path(sys.modules[parallel_env.__module__].__file__)


@pytest.mark.long
def test_the_example_learns_to_beat_random_and_saves_an_entry(tmp_path):
    entry = str(tmp_path / "learner")
    subprocess.run([sys.executable, LEARNER, entry], check=True)
    learner, random = run_arena([entry, "random"], 10, processes=1)
    assert learner.mean_score > 2 * random.mean_score
    subprocess.run(minepot_command("check", entry), check=True)


def test_the_example_overwrites_nobody_s_bot(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    result = subprocess.run([sys.executable, LEARNER, tmp_path], capture_output=True, text=True, check=False)
    assert (result.returncode, (tmp_path / "bot.py").read_text()) == (1, "mine")
    assert "already exists" in result.stderr


def boards_of_copies(env, seed=None):
    """Return what each of four copies has revealed after the same calls."""
    copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 4)
    seen, _ = copies.reset(seed=seed)
    for _ in range(8):
        seen, *_ = copies.step(seen["action_mask"].argmax(axis=1))
    return [board.tobytes() for board in seen["observation"]]


@pytest.mark.parametrize("was_seeded", [False, True])
def test_supersuits_copies_play_their_own_boards_and_a_seed_replays_them(tmp_path, was_seeded):
    (tmp_path / "ann.py").write_text("def play(view, rng): return *view.hidden_cells[-1], False")
    env = parallel_env(players=1, opponents=[tmp_path / "ann.py", "expert"])
    if was_seeded:
        env.reset(seed=1)
    assert len(set(boards_of_copies(env))) == 4
    seeded = boards_of_copies(env, seed=5)
    assert (len(set(seeded)), boards_of_copies(env, seed=5)) == (4, seeded)


def test_an_environment_that_is_pickled_in_mid_match_plays_on():
    env = parallel_env(players=1, opponents=["casual"])
    seen, _ = env.reset(seed=3)
    picks = {"player_0": allowed(seen["player_0"])[0]}
    assert pickle.loads(pickle.dumps(env)).step(picks)[4] == env.step(picks)[4]


@pytest.mark.parametrize("opponent", ["ann", "ann.zip", "ann/bot.py:play", "program"])
def test_a_pickled_environment_plays_as_the_original_from_any_folder(tmp_path, monkeypatch, opponent):
    write_program(tmp_path / "program")
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann/bot.py").write_text("def play(view, rng): return *rng.choice(view.hidden_cells), False")
    monkeypatch.chdir(tmp_path)
    shutil.make_archive("ann", "zip", "ann")
    env = parallel_env(players=1, opponents=[opponent])
    pickled = pickle.dumps(env)
    monkeypatch.chdir(tmp_path / "program")
    assert play(pickle.loads(pickled), seed=3) == play(env, seed=3)
