from collections import Counter
from random import Random

import pytest

from minepot.bots.expert import Expert
from minepot.protocol import RoomView, events

# No cell is sure. B1 and C1 are the surest, and A2 is nearly as good.
GUESS = ((None, 0.2, 0.8), (0.25, 0.5, 0.5))
SURE = ((None, 0.0, 1.0), (0.25, 0.5, 0.5))
ONE_SURE = ((None, 0.0, 0.9), (0.15, 0.5, 0.5))


class Seat:
    """An expert with the id 1, in a room whose board never changes."""

    def __init__(self, scores, seed=0):
        self.expert, self.view, self.rng = Expert(), RoomView(), Random(seed)
        players = tuple(
            events.Player(id, f"p{id}", None, True, True, "player", score, score, None)
            for id, score in enumerate(scores, 1)
        )
        self.see(events.Welcome(1, "main", "", players[0]), events.Roster(1, len(players), players))
        self.see(events.Match(1, 2, ("1..", "...")))

    def see(self, *news):
        for event in news:
            self.view.apply(event, 0)

    def play(self, odds, *rivals_moves):
        number = self.view.round + 1
        self.see(events.Round(self.view.match, number, 5, 20_000, 99_000))
        move = self.expert(self.view, self.rng, odds)
        calls = tuple((id, *each) for id, each in enumerate([move, *rivals_moves], 1))
        counts = Counter(call[1:] for call in calls)
        cells = {call[1:3] for call in calls}
        tallies = tuple((*cell, counts[*cell, False], counts[*cell, True]) for cell in cells)
        self.see(events.Reveal(number, 5, (), tallies, calls, ()))
        return move


def after_watching(scores, odds, rivals_moves, then):
    made = Counter()
    for seed in range(100):
        seat = Seat(scores, seed)
        for _ in range(8):
            seat.play(odds, *rivals_moves)
        made[seat.play(then)] += 1
    return made


@pytest.mark.parametrize("habit", [(0, 1, False), (0, 2, True)])
def test_ahead_in_a_duel_it_copies_the_call_that_its_rival_will_make(habit):
    assert set(after_watching([7, 0], SURE, [habit], GUESS)) == {habit}


def test_behind_at_the_last_guess_it_bets_against_its_rival():
    assert set(after_watching([0, 7], SURE, [(0, 1, False)], GUESS)) == {(0, 1, True)}


def test_in_a_duel_it_does_not_give_way_on_the_one_sure_cell():
    assert set(after_watching([0, 0], ONE_SURE, [(0, 1, False)], ONE_SURE)) == {(0, 1, False)}


def test_it_leaves_a_cell_to_rivals_who_all_crowd_onto_it():
    assert (0, 1, False) not in after_watching([0] * 4, ONE_SURE, [(0, 1, False)] * 3, ONE_SURE)


def test_it_makes_no_room_for_one_greedy_rival():
    rivals = [(0, 1, False), (0, 2, True), (1, 0, False)]
    assert after_watching([0] * 4, ONE_SURE, rivals, ONE_SURE)[0, 1, False] > 30


@pytest.mark.parametrize("match", [1, 2])  # after a server's restart, the number may repeat
def test_it_plays_on_after_missing_round_1_of_a_bigger_board(match):
    seat = Seat([0, 0, 0])
    seat.play(SURE)
    seat.see(events.Match(match, 2, ("1...",) * 4), events.Round(match, 1, 5, 20_000, 99_000))
    seat.see(events.Reveal(1, 5, (), ((3, 3, 3, 0),), ((2, 3, 3, False),), ()))
    assert [seat.play(((None, 0.0, 0.5, 0.5),) * 4)[1:] for _ in range(2)] == [(1, False)] * 2
