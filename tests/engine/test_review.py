from random import Random

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from minepot.engine import parse_cell_name
from minepot.engine.review import review_match, whole_percent
from minepot.engine.review.awards import awards_among
from minepot.engine.review.findings import Costs
from minepot.engine.review.record import MOST_LOGGED_INCIDENTS, Incident, RoundLog
from tests.support.positions import brute_layouts
from tests.support.reviews import random_match, record_of

# Opening it reveals A1 alone, a 1. The mines are B1, E1 and A3.
LAYOUT = ["o*..*", ".....", "*...."]


def reviewed(*rounds, players=3, **options):
    """Each round has a call for each player, such as `B1*` for a mine and `A2` for not, or `-` for none."""
    log = RoundLog()
    for number, calls in enumerate(rounds, 1):
        made = [(player, call) for player, call in enumerate(calls.split(), 1) if call != "-"]
        log.add(number, [(player, cell(call.rstrip("*")), call.endswith("*")) for player, call in made])
    return review_match(record_of(LAYOUT, log, players), **options)


def cell(name):
    row, col = parse_cell_name(name)
    return row * 5 + col


@given(st.integers(0, 2**32))
def test_chances_equal_brute_force(seed):
    rng = Random(seed)
    rows, cols = rng.randint(2, 3), rng.randint(2, 4)
    mines = rng.randint(1, rows * cols - 1)
    match, boards = random_match(rng, rows, cols, mines, players=rng.randint(2, 4))
    for played, board in zip(review_match(match).rounds, boards, strict=True):
        layouts = brute_layouts(board, mines)
        hidden = [divmod(place, cols) for place, symbol in enumerate("".join(board)) if symbol == "."]
        chances = {
            (place, mine): len([each for each in layouts if (place in each) == mine]) / len(layouts)
            for place in hidden
            for mine in (True, False)
        }
        picked = {divmod(call.cell, cols) for call in played.calls}
        unpicked_sure = [
            place for (place, _), chance in chances.items() if chance == 1 and place not in picked
        ]
        assert played.best_chance == pytest.approx(max(chances.values()))
        for call in played.calls:
            chance = chances[divmod(call.cell, cols), call.mine]
            assert call.chance == pytest.approx(chance)
            assert bool(call.blunder) == (chance == 0 or (chance < 1 and bool(unpicked_sure)))
            assert not call.poor or played.better.chance > chance
        made = {(divmod(call.cell, cols), call.mine) for call in played.calls}
        better = played.better
        assert better.chance == pytest.approx(chances[divmod(better.cell, cols), better.mine])
        assert all(chance <= better.chance + 1e-9 for call, chance in chances.items() if call not in made)


def test_expected_points_count_those_who_made_the_same_call():
    review = reviewed("B1* B1* B1")
    calls = review.rounds[0].calls
    assert [call.points for call in calls] == [3, 3, -2]
    assert [call.expected for call in calls] == pytest.approx([3 / 3 - 2 / 3, 3 / 3 - 2 / 3, 10 / 3 - 2 / 3])
    assert [player.luck for player in review.players] == pytest.approx([8 / 3, 8 / 3, -14 / 3])


def test_the_pot_counts_only_those_who_were_connected():
    log = RoundLog()
    log.add(1, [(1, cell("B1"), True)])
    log.add(2, [(1, cell("A2"), False)], offline=(2, 3, 4))
    assert [played.pot for played in review_match(record_of(LAYOUT, log, 15)).rounds] == [8, 6]


def test_a_guess_is_a_blunder_only_while_a_sure_cell_goes_unpicked():
    # Once B1 is out, A2 and B2 are surely safe.
    missed = reviewed("B1*", "E3 B2*").rounds[1]
    assert [call.blunder for call in missed.calls] == ["needless_guess", "provably_wrong"]
    assert missed.missed_cell == cell("A2")
    assert [call.blunder for call in reviewed("B1*", "E3 B2 A2").rounds[1].calls] == [None, None, None]


def test_drawing_level_does_not_take_the_lead():
    review = reviewed("A2 A2", "B1* -", "- B2", "- E1*", "C1 -", players=2)
    assert [played.new_leaders for played in review.rounds] == [(), (1,), (), (2,), ()]


def test_without_time_nothing_is_guessed():
    review = reviewed("B1*", "E3 B2*", budget_s=0)
    calls = [call for played in review.rounds for call in played.calls]
    assert review.rounds_without_odds == 2
    assert {(call.chance, call.expected, call.blunder) for call in calls} == {(None, None, None)}
    assert [call.points for call in calls] == [5, 5, -2]
    assert [player.luck for player in review.players] == [None, None, 0]


def test_one_hard_position_leaves_the_others_their_odds(monkeypatch):
    monkeypatch.setattr("minepot.engine.review.STEPS_A_ROUND", 700)
    review = review_match(random_match(Random(1), 9, 9, 27, players=4)[0])
    known = [played.best_chance is not None for played in review.rounds]
    assert True in known[known.index(False) :]


def test_comings_and_goings_are_known_from_rounds_without_a_pick_too():
    log = RoundLog()
    log.add(1, [], offline=(2, 3))
    log.add(2, [(1, cell("B1"), True)], offline=(1, 3), departed=(3,))
    log.add(3, [], offline=(1, 3), departed=(1, 3))
    review = review_match(record_of(LAYOUT, log, 3, kicks=(Incident(3, 1, "banned", "p2"),)))
    assert [played.number for played in review.rounds] == [2]
    assert review.incidents == (
        Incident(1, 2, "disconnected"),
        Incident(1, 3, "disconnected"),
        Incident(2, 1, "disconnected"),
        Incident(2, 2, "returned"),
        Incident(2, 3, "departed"),
        Incident(3, 1, "banned", "p2"),
    )


def test_a_log_of_idle_rounds_stops_growing():
    log = RoundLog()
    for number in range(1, 2 * MOST_LOGGED_INCIDENTS):
        log.add(number, [], offline=(number % 2,))
    assert log.size == 100 * MOST_LOGGED_INCIDENTS


def test_only_certainties_round_to_0_or_100():
    assert [whole_percent(chance) for chance in (0, 1e-9, 0.335, 0.999, 1)] == [0, 1, 34, 99, 100]


def awards(review):
    return {award.kind: (award.winner.id, award.value) for award in awards_among(review.players)}


def test_awards_go_to_judgement_luck_and_the_least_likely_right_call():
    assert awards(reviewed("B1* C1 A2*")) == {
        "judgement": (2, pytest.approx(5 * 9 / 11 - 2 * 2 / 11)),
        "luck": (1, pytest.approx(14 / 3)),
        "boldest": (1, pytest.approx(1 / 3)),
    }


def test_a_tied_award_goes_to_the_better_rank():
    assert {winner for winner, _ in awards(reviewed("- B1* B1*", "- A2 B2")).values()} == {2}


def test_an_award_that_nobody_earned_is_absent():
    assert awards(reviewed("A2* B2*")) == awards(reviewed()) == awards(reviewed("B1*", budget_s=0)) == {}
    assert "boldest" not in awards(reviewed("C1"))


def test_points_are_lost_to_wrong_calls_shared_pots_and_missed_rounds():
    review = reviewed("B1* B1*", "D1* A2", "- E1*", "B2* -", "A3* -")
    # Both wrong calls cost 7, and the provably wrong one teaches more.
    assert review.players[0].costs == Costs(
        25, wrong=(2, 14), shared=(1, 2), missed=(1, 5), costliest_round=4
    )
    assert review.players[2].costs == Costs(
        25, wrong=(0, 0), shared=(0, 0), missed=(5, 25), costliest_round=1
    )
    assert reviewed("B1*").players[0].costs.costliest_round is None


@given(st.integers(0, 2**32), st.integers(2, 30))
def test_the_costs_and_the_score_add_up_to_the_pots(seed, players):
    review = review_match(random_match(Random(seed), 3, 4, 4, players, cells_a_round=3)[0])
    for player in review.players:
        possible, *costs, _ = player.costs
        assert possible == sum(played.pot for played in review.rounds)
        assert possible == sum(call.points for call in player.calls) + sum(cost.points for cost in costs)


def test_a_poor_call_is_shown_a_better_one_that_nobody_made():
    first, second = reviewed("B1* C1", "A2 B2* B2").rounds
    assert [call.poor for call in first.calls] == [True, False]
    assert first.better == (cell("D1"), False, pytest.approx(9 / 11))
    assert [call.poor for call in second.calls] == [False, True, False]
    assert second.better == (cell("D1"), False, 1)


def test_a_drop_in_neither_misses_nor_leads_the_rounds_before_it():
    log = RoundLog()
    log.add(1, [(1, cell("B1"), False), (2, cell("B1"), False)])
    log.add(2, [(1, cell("A2"), False)])
    match = record_of(LAYOUT, log, 3)
    *others, late = match.players
    review = review_match(evolve(match, players=(*others, late._replace(first_round=2))))
    assert [played.new_leaders for played in review.rounds] == [(), (1,)]
    assert [player.costs.missed for player in review.players] == [(0, 0), (1, 5), (1, 5)]
    assert review.players[2].costs.possible == 5


def test_an_erased_player_is_named_nowhere_but_still_shared_the_pots():
    whole = reviewed("B1* B1* A2", "E1* D1* -", players=12)
    first, *others = whole.match.players
    kicks = (Incident(2, first.id, "kicked"),)
    review = review_match(evolve(whole.match, players=tuple(others), erased=(first,), kicks=kicks))
    assert review.players == whole.players[1:]
    assert [played.new_leaders for played in whole.rounds] == [(3,), (1,)]
    assert [played.new_leaders for played in review.rounds] == [(3,), ()]
    assert review.incidents == ()
    assert first in [award.winner for award in awards_among(whole.players)]
    assert first not in [award.winner for award in awards_among(review.players)]
    assert awards(review_match(evolve(whole.match, players=(), erased=whole.match.players))) == {}
