import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.engine.scoring import gain, loss, pot_for
from tests.support.memory import MINE, OTHER_MINE, SAFE


@pytest.mark.parametrize(("players", "pot"), [(2, 5), (10, 5), (11, 6), (12, 6), (13, 7)])
def test_a_lone_right_call_wins_the_pot(world, players, pot):
    first, *_ = world.match(players)
    assert first.view.pot == pot
    first.pick(MINE)
    world.wait(20)
    assert first.last("reveal")["pot"] == first.last("outcome")["delta"] == pot


@pytest.mark.parametrize(
    ("right", "wrong", "won", "lost"),
    [(1, 1, 5, 2), (2, 2, 3, 1), (3, 1, 2, 2), (4, 6, 2, 1), (5, 5, 1, 1), (9, 1, 1, 2)],
)
def test_callers_of_one_cell_split_the_pot(world, right, wrong, won, lost):
    players = world.match(right + wrong)
    for number, player in enumerate(players):
        player.pick(MINE, mine=number < right)
    world.wait(3)
    assert [player.view.you.score for player in players] == [won] * right + [-lost] * wrong
    assert [player.last("outcome")["correct"] for player in players] == [True] * right + [False] * wrong


def test_each_picked_cell_has_a_pot_of_its_own_and_no_pick_changes_nothing(world):
    a, b, c, idle = world.match(4)
    a.pick(MINE), b.pick(OTHER_MINE), c.pick(SAFE, mine=False)
    world.wait(20)
    assert idle.last("reveal")["scores"] == [[1, 5, 5, 5], [2, 5, 5, 5], [3, 5, 5, 5]]
    assert (idle.view.you.score, idle.all("outcome")) == (0, [])


def test_the_pot_paid_counts_only_the_players_connected_at_the_reveal(world):
    first, *others = world.match(11)
    world.join("late"), world.join("watcher", spectator=True)
    first.pick(MINE)
    others[0].drop()
    assert first.view.pot == 6
    world.wait(20)
    assert first.last("reveal")["pot"] == first.view.you.score == first.view.pot == 5


@given(players=st.integers(0, 10**18), calls=st.integers(1, 10**18))
def test_shares_are_the_least_whole_numbers_that_cover_the_pot(players, calls):
    pot = pot_for(players)
    assert pot >= 5 and pot * 2 >= players and (pot == 5 or (pot - 1) * 2 < players)
    assert (gain(pot, calls) - 1) * calls < pot <= gain(pot, calls) * calls
    assert (loss(pot, calls) - 1) * calls * 3 < pot <= loss(pot, calls) * calls * 3
    assert gain(pot, calls) >= loss(pot, calls) >= 1
