import json
from random import Random

import pytest

from minepot.client.files.best_times import BestTimes
from minepot.client.solo.ledger import MOST_KEPT, Ledger, Recorded
from minepot.client.solo.statistics import Statistics, WinCount
from minepot.engine import LEVELS, SoloGame

MINES = [(4, col) for col in range(9)] + [(8, 8)]


@pytest.fixture
def ledger():
    return Ledger("games.json", pytest.fail)


def begun(no_guess=False):
    game = SoloGame(LEVELS["easy"], no_guess=no_guess)
    game.lay_mines(MINES)
    game.reveal(0, 0, 0)
    return game


def ended(won, no_guess=False):
    game = begun(no_guess)
    game.reveal(8 if won else 4, 0, 7)
    return game


def test_a_loss_or_a_game_given_up_ends_the_streak(ledger):
    games = [ended(True), ended(True), ended(False), ended(True), begun(), ended(True)]
    assert [ledger.close(game).win_count.streak for game in games] == [1, 2, 0, 1, 0, 1]
    assert Statistics(pytest.fail).load()["easy"] == WinCount(games=6, wins=4, streak=1, best_streak=2)


def test_games_with_help_practice_and_games_not_begun_are_not_counted(ledger):
    helped, undone = begun(), ended(False)
    helped.assist()
    undone.undo(8)
    for game in (helped, undone):
        game.reveal(8, 0, 9)
        assert ledger.close(game) == Recorded()
    assert ledger.close(SoloGame(LEVELS["easy"])) == Recorded()
    assert Statistics(pytest.fail).load()["easy"] == WinCount()


def test_times_from_before_no_guess_records_stay_classic(ledger, private_home):
    old = [{"seconds": 3.5, "day": "2026-03-01"}]
    (private_home / "best-times.json").write_text(json.dumps({"version": 1, "easy": old}))
    assert ledger.close(ended(True, no_guess=True)) == Recorded(1, WinCount(1, 1, 1, 1))
    times = BestTimes(pytest.fail)
    assert [best.seconds for best in times.load()["easy"]] == [3.5]
    assert [best.seconds for best in times.load(no_guess=True)["easy"]] == [7]
    assert Statistics(pytest.fail).load()["easy"] == WinCount()


def test_a_time_and_its_record_round_to_the_same_hundredth(ledger):
    game = begun()
    game.reveal(8, 0, 0.0249)
    ledger.close(game)
    assert BestTimes(pytest.fail).load()["easy"][0].seconds == game.elapsed_s(0) == 0.025


def test_a_game_is_kept_once_and_only_until_it_ends(ledger):
    game = begun()
    ledger.keep(game, 1)
    game.toggle_flag(4, 0, 2)
    ledger.keep(game, 3)
    (kept,) = ledger.kept()
    assert kept.saved(99) == game.saved(3)
    kept.resume(50)
    kept.reveal(8, 0, 52)
    assert ledger.close(kept).place == 1
    assert ledger.kept() == []


def test_only_the_latest_games_are_kept(ledger):
    for number in range(MOST_KEPT + 2):
        game = SoloGame(LEVELS["retro"], Random(number))
        game.reveal(0, 0, 0)
        ledger.keep(game, number)
    assert [game.elapsed_s(0) for game in ledger.kept()] == list(range(MOST_KEPT + 1, 1, -1))


@pytest.mark.parametrize(
    "damage",
    [
        {"layout": ["."]},
        {"visible": "0"},
        {"seconds": "1"},
        {"seconds": 10**400},
        {"seconds": 1e300},
        {"clicks": 10**400},
        {"start": [0]},
    ],
)
def test_a_damaged_game_is_set_aside_and_reported(ledger, private_home, damage):
    ledger.keep(begun(), 1)
    content = json.loads((private_home / "games.json").read_text())
    content["games"][0] |= damage
    (private_home / "games.json").write_text(json.dumps(content))
    reports = []
    assert Ledger("games.json", reports.append).kept() == []
    assert reports[0].moved_to.exists()
