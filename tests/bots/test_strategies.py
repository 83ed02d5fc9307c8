import os
import sys
from collections import Counter
from functools import partial
from random import Random

import pytest
import pytest_twisted
from twisted.internet.defer import Deferred

from minepot.bots import Move, simple
from minepot.bots.builtin import STRATEGIES
from minepot.bots.entries.loading import load_strategy
from minepot.bots.expert import Expert
from minepot.bots.odds import RoomOdds
from minepot.bots.simple import casual, random_strategy
from minepot.protocol import RoomView, events, get_reactor
from minepot.runtime.jobs import InlineJobs, ProcessJobs

# B1 is surely a mine and C1 surely safe; the second row is less sure.
ODDS = ((None, 1.0, 0.0), (0.1, 0.5, 0.5))


def view_of(board, players=2, mines=3):
    view = RoomView()
    view.board, view.total, view.mines, view.pot = board, players, mines, 5
    return view


def moves(choose, times=400):
    return Counter(choose(Random(seed)) for seed in range(times))


def test_random_makes_every_call_on_every_hidden_cell():
    made = moves(lambda rng: random_strategy(view_of(("1.", ".*")), rng))
    assert set(made) == {Move(*cell, mine) for cell in ((0, 1), (1, 0)) for mine in (False, True)}


def test_casual_sees_what_one_number_proves_about_half_the_time():
    view = view_of(("1." + "." * 40, "11" + "." * 40))
    made = moves(lambda rng: casual(view, rng))
    assert 160 < sum(made[move] for move in (Move(0, 1, True), Move(0, 2, False), Move(1, 2, False))) < 260


def test_the_expert_calls_certain_mines_too_and_breaks_ties_at_random():
    assert set(moves(lambda rng: Expert()(view_of(("1..", "...")), rng, ODDS))) == {
        (0, 1, True),
        (0, 2, False),
    }


def test_in_a_crowd_the_expert_also_takes_the_next_best_cell():
    made = moves(lambda rng: Expert()(view_of(("1..", "..."), players=3), rng, ODDS))
    assert set(made) == {(0, 1, True), (0, 2, False), (1, 0, False)}


def test_the_expert_stops_making_room_for_rivals_who_play_badly():
    def second_move(rng):
        expert, view = Expert(), view_of(("1..", "..."), players=3)
        expert(view, rng, ODDS)
        view.last_reveal = events.Reveal(1, 5, (), ((0, 1, 2, 1),), (), ())  # two called the sure mine safe
        return expert(view, rng, ODDS)

    assert set(moves(second_move)) == {(0, 1, True), (0, 2, False)}


def test_bots_of_many_rooms_taking_turns_work_each_board_out_once(monkeypatch):
    solved = []
    monkeypatch.setattr(simple, "obvious_cells", lambda board: solved.append(board) or ([], []))
    views = [view_of(("8" + "." * width, "." * (width + 1))) for width in range(1, 100)]
    for view in views * 3:
        simple.one_number_move(view, Random(1))
    assert len(solved) == len(views)


def test_without_odds_the_expert_falls_back_on_logic():
    assert Expert()(view_of(("1.", "11")), Random(1), None) == (0, 1, True)


def test_inline_odds_give_none_past_their_budget(monkeypatch):
    got, board = [], (".1..2.", "......", "..2..1")
    RoomOdds(InlineJobs()).request(board, 4, got.append)
    monkeypatch.setattr("minepot.bots.odds.REPEATABLE_BUDGET_STEPS", 0)
    RoomOdds(InlineJobs()).request(board, 4, got.append)
    assert sum(chance or 0 for row in got[0] for chance in row) == pytest.approx(4)
    assert got[1] is None


@pytest_twisted.ensureDeferred
async def test_a_worker_process_works_out_the_odds_and_is_replaced_if_it_dies():
    runner = ProcessJobs(get_reactor())

    def answer(ask, *question):
        answered = Deferred()
        ask(*question, answered.callback)
        return answered

    try:
        assert await answer(runner.run, lambda: os.getpid) not in (None, os.getpid())
        assert await answer(runner.run, lambda: partial(os._exit, 1)) is None
        assert await answer(RoomOdds(runner).request, ("1.", "11"), 1) == ((None, 1.0), (None, None))
    finally:
        runner.close()


def test_strategies_load_by_name_module_and_file(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "my_answer.py").write_text("ANSWER = 42")
    (tmp_path / "mine.py").write_bytes(
        b"\xef\xbb\xbffrom my_answer import ANSWER\r\ndef play(v, r):\r\n\treturn ANSWER\r\n"
    )
    assert load_strategy("Casual") is STRATEGIES["casual"] is load_strategy("minepot.bots.simple:casual")
    assert load_strategy(f"{tmp_path / 'mine.py'}:play")(None, None) == 42


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("clever", "use random, casual, expert"),
        ("no_such_module:f", "No module"),
        ("none.py:f", "there is no such file"),
        ("os:sep", "no function or class"),
    ],
)
def test_a_strategy_that_cannot_be_loaded_says_why(name, message):
    with pytest.raises(ValueError, match=message):
        load_strategy(name)
