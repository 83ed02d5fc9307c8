"""Pausing, saving, undoing and trying a board again."""

from random import Random

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from minepot.engine import Hint, Level, SoloGame, SoloStatus
from tests.support.positions import cells_with

LAYOUT = ["....*", ".....", "*..**"]
OPENED = ["0001.", "1113.", "....."]
MOVES = st.tuples(st.sampled_from(["reveal", "chord", "toggle_flag"]), st.integers(0, 3), st.integers(0, 4))


@pytest.fixture
def game():
    game = SoloGame(Level(3, 5, 4))
    game.lay_mines(cells_with(LAYOUT, "*"))
    game.reveal(0, 1, now_s=100)
    return game


def test_a_pause_hides_the_board_and_stops_the_timer_and_the_moves(game):
    game.pause(103)
    game.pause(110)
    assert game.visible_rows() == ["....."] * 3
    assert game.symbol(0, 0) == "."
    assert game.reveal(2, 0, 120) == []
    assert game.toggle_flag(2, 0, 120) == []
    assert game.elapsed_s(150) == 3
    with pytest.raises(ValueError, match="paused"):
        game.assist()
    game.resume(200)
    game.resume(201)
    assert game.visible_rows() == OPENED
    assert game.elapsed_s(202) == 5


def test_only_a_game_in_progress_pauses(game):
    game.reveal(2, 0, 101)
    for idle in (game, SoloGame(Level(3, 5, 4))):
        idle.pause(102)
        assert not idle.paused


def test_undo_takes_back_the_whole_losing_chord(game):
    game.toggle_flag(2, 1, 101)
    game.chord(1, 1, 102)
    assert game.visible_rows()[2] == "!X1**"
    game.undo(500)
    assert game.visible_rows() == [*OPENED[:2], ".F..."]
    assert (game.status, game.practice, game.elapsed_s(501)) == (SoloStatus.PLAYING, True, 3)
    with pytest.raises(ValueError, match="not lost"):
        game.undo(502)


def test_the_same_board_again_is_practice_and_remembers_its_start(game):
    game.reveal(2, 0, 101)
    again = game.again()
    assert not game.practice
    assert (again.status, again.practice, again.layout()) == (SoloStatus.READY, True, LAYOUT)
    assert again.assist().hint() == Hint(0, 1, odds=0)


def test_seeing_the_mines_before_the_end_makes_a_game_practice(game):
    assert game.layout() == LAYOUT
    assert game.practice


def test_a_given_board_does_not_promise_a_safe_first_cell():
    game = SoloGame.from_layout(["*.", ".."])
    assert game.assist().odds() == [[0.25, 0.25], [0.25, 0.25]]
    assert game.assist().hint().odds == 0.25
    game.reveal(0, 0, 0)
    assert game.status is SoloStatus.LOST
    assert not game.before_loss().hint().certain


def test_the_board_before_a_loss_tells_whether_a_safe_move_existed(game):
    game.reveal(2, 3, 101)
    assert game.before_loss().rows == tuple(OPENED)
    assert game.before_loss().hint().certain
    assert not game.assisted


@given(st.lists(MOVES, max_size=8), st.lists(MOVES, max_size=20), st.integers(1, 5))
def test_a_restored_game_goes_on_as_the_saved_one_does(before, after, mines):
    game = SoloGame(Level(4, 5, mines), Random(len(after)))
    for move, row, col in before:
        getattr(game, move)(row, col, 1)
    if game.status is not SoloStatus.PLAYING:
        return
    restored = SoloGame.restored(game.saved(3))
    assert restored.paused
    restored.resume(3)
    assert restored.saved(4) == game.saved(4)
    for move, row, col in after:
        assert getattr(restored, move)(row, col, 5) == getattr(game, move)(row, col, 5)
    assert (restored.status, restored.visible_rows()) == (game.status, game.visible_rows())


@pytest.mark.parametrize(
    "damage",
    [
        {"visible": ["0002.", "1113.", "....."]},
        {"visible": ["0001.", "1113.", "!...."]},
        {"visible": ["0001.", "11133", ".11.."]},
        {"visible": OPENED[:2]},
        {"start": 4},
        {"start": 15},
        {"seconds": float("nan")},
        {"clicks": -1},
    ],
)
def test_a_saved_game_that_cannot_be_is_refused(game, damage):
    with pytest.raises(ValueError):
        SoloGame.restored(evolve(game.saved(101), **damage))


@given(st.sets(st.integers(0, 19), min_size=1, max_size=19))
def test_a_marked_start_is_safe_and_opens_the_most_zeros(mines):
    layout = ["".join(".*"[row * 5 + col in mines] for col in range(5)) for row in range(4)]

    def zeros_from(cell):
        game = SoloGame.from_layout(layout)
        game.reveal(*cell, 0)
        return -1 if game.status is SoloStatus.LOST else "".join(game.visible_rows()).count("0")

    game = SoloGame.from_layout(layout, mark_start=True)
    row, col = game.marked_start
    assert zeros_from((row, col)) == max(map(zeros_from, cells_with(layout, ".")))
    assert game.assist().hint() == Hint(row, col, 0.0)
    odds = game.assist().odds()
    assert (odds[row][col], sum(map(sum, odds))) == (0, pytest.approx(len(mines)))
