from datetime import date
from random import Random

import pytest

from minepot.client.files.best_times import BestTime, BestTimes
from minepot.engine import LEVELS, Level, SoloGame

TODAY = date(2026, 3, 1)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEPOT_HOME", str(tmp_path / "new" / "folder"))
    return tmp_path / "new" / "folder"


def finished_game(seconds, level=LEVELS["retro"], *, assisted=False, lost=False):
    game = SoloGame(level, Random(1), flags_win=True)
    mines = game.plan_mines(0, 0)
    game.lay_mines(mines)
    game.reveal(0, 0, 0)
    if assisted:
        game.assist()
    move = game.reveal if lost else game.toggle_flag
    for cell in mines:
        move(*cell, seconds)
    return game


def test_the_five_quickest_are_kept_and_a_tie_goes_to_the_earlier():
    places = [BestTimes(pytest.fail).record(finished_game(s), TODAY) for s in (30, 20, 20, 50, 40, 60, 10.5)]
    assert places == [1, 1, 2, 4, 4, None, 1]
    retro = [BestTime(seconds, TODAY) for seconds in (10.5, 20, 20, 30, 40)]
    assert BestTimes(pytest.fail).load() == {"easy": [], "medium": [], "hard": [], "retro": retro}


@pytest.mark.parametrize("options", [{"assisted": True}, {"lost": True}, {"level": Level(9, 9, 20)}])
def test_games_that_do_not_count(options, home):
    assert BestTimes(pytest.fail).record(finished_game(1, **options), TODAY) is None
    assert not home.exists()


@pytest.mark.parametrize(
    "easy", ["3", "[3]", '[{"seconds": NaN, "day": "2026-03-01"}]', '[{"seconds": 1, "day": 1}]', "[{}]"]
)
def test_a_win_is_kept_although_the_file_was_damaged(easy, home):
    home.mkdir(parents=True)
    (home / "best-times.json").write_text(f'{{"version": 1, "easy": {easy}}}')
    reports = []
    assert BestTimes(reports.append).record(finished_game(9), TODAY) == 1
    assert easy in reports[0].moved_to.read_text()
