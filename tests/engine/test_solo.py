from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.engine import (
    LEVELS,
    BadLevelError,
    ImpossiblePositionError,
    Level,
    NoGuessError,
    SoloGame,
    SoloStatus,
    mine_odds,
)
from minepot.engine.no_guess import most_no_guess_mines
from tests.support.positions import around, cells_with

LAYOUT = ["....*", ".....", "*..**"]
OPENED = ["0001.", "1113.", "....."]


def opened_game(**options):
    game = SoloGame(Level(3, 5, 4), **options)
    game.lay_mines(cells_with(LAYOUT, "*"))
    game.reveal(0, 0, now_s=100)
    return game


def test_levels():
    sizes = {name: (level.rows, level.cols, level.mines) for name, level in LEVELS.items()}
    assert sizes == {"easy": (9, 9, 10), "medium": (16, 16, 40), "hard": (16, 30, 99), "retro": (9, 9, 17)}
    assert (Level(9, 9, 17).name, Level(9, 9, 18).name) == ("retro", "custom")


@pytest.mark.parametrize("size", [(1, 9, 1), (9, 101, 1), (9, 9, 0), (9, 9, 81)])
def test_a_level_out_of_range_is_refused(size):
    with pytest.raises(BadLevelError, match="choose"):
        Level(*size)


@given(st.integers(2, 7), st.integers(2, 7), st.data())
def test_the_first_reveal_is_safe_and_a_zero_where_there_is_room(rows, cols, data):
    mines = data.draw(st.integers(1, rows * cols - 1))
    row, col = data.draw(st.integers(0, rows - 1)), data.draw(st.integers(0, cols - 1))
    game = SoloGame(Level(rows, cols, mines), Random(mines))
    game.reveal(row, col, 0)
    block = 1 + len(around(game.visible_rows(), row, col))
    assert game.symbol(row, col) in ("0" if mines <= rows * cols - block else "12345678")


def test_a_cascade_crosses_the_largest_board():
    game = SoloGame(Level(100, 100, 1))
    game.lay_mines([(99, 99)])
    assert len(game.reveal(0, 0, 0)) == 10_000
    assert game.status is SoloStatus.WON


def test_a_flag_stops_a_reveal_and_a_cascade():
    game = SoloGame(Level(3, 5, 4))
    game.lay_mines(cells_with(LAYOUT, "*"))
    game.toggle_flag(1, 1, 0)
    assert game.reveal(1, 1, 0) == []
    assert (game.status, game.mines_left) == (SoloStatus.READY, 3)
    game.reveal(0, 0, 0)
    assert game.visible_rows() == ["0001.", "1F13.", "....."]


def test_a_chord_needs_as_many_flags_as_the_number():
    game = opened_game()
    assert game.chord(1, 1, 0) == game.chord(2, 2, 0) == []
    game.toggle_flag(2, 0, 0)
    assert game.chord(1, 1, 0) == [(2, 1), (2, 2)]


def test_a_loss_shows_the_wrong_flag_and_the_mine_that_went_off():
    game = opened_game()
    game.toggle_flag(0, 4, 101)
    game.toggle_flag(2, 1, 101)
    game.chord(1, 0, 103)
    assert game.visible_rows() == ["0001F", "1113.", "!X.**"]
    assert (game.status, game.elapsed_s(999)) == (SoloStatus.LOST, 3)


def test_revealing_every_safe_cell_wins_and_stops_the_timer():
    assert SoloGame(LEVELS["easy"]).elapsed_s(50) == 0
    game = opened_game()
    assert (game.visible_rows(), game.elapsed_s(102.5)) == (OPENED, 2.5)
    for cell in (1, 4), (2, 1), (2, 2):
        game.reveal(*cell, 107)
    assert (game.status, game.elapsed_s(999), game.mines_left) == (SoloStatus.WON, 7, 0)


@pytest.mark.parametrize(("flags_win", "status"), [(True, SoloStatus.WON), (False, SoloStatus.PLAYING)])
def test_flagging_exactly_the_mines_wins_only_where_asked(flags_win, status):
    game = opened_game(flags_win=flags_win)
    for cell in (2, 1), *cells_with(LAYOUT, "*"):
        game.toggle_flag(*cell, 101)
    assert (game.status, game.mines_left) == (SoloStatus.PLAYING, -1)
    game.toggle_flag(2, 1, 102)
    assert game.status is status


MOVES = st.tuples(st.sampled_from(["reveal", "chord", "toggle_flag"]), st.integers(0, 3), st.integers(0, 4))


@given(st.integers(1, 6), st.lists(MOVES, min_size=10, max_size=40))
def test_a_move_returns_exactly_the_cells_that_changed(mines, moves):
    game = SoloGame(Level(4, 5, mines), Random(len(moves)), flags_win=True)
    for move, row, col in moves:
        before, was_over = game.visible_rows(), game.over
        changed = getattr(game, move)(row, col, 0)
        assert changed == [(r, c) for r in range(4) for c in range(5) if before[r][c] != game.symbol(r, c)]
        if was_over:
            assert changed == []


@pytest.mark.parametrize("cell", [(-1, 0), (0, 5), (3, 0)])
def test_a_cell_off_the_board_does_not_wrap_round(cell):
    with pytest.raises(IndexError):
        opened_game().reveal(*cell, 0)


def test_before_the_first_reveal_every_cell_is_safe():
    game = SoloGame(Level(2, 2, 3))
    game.toggle_flag(0, 0, 0)
    snapshot = game.assist()
    assert snapshot.odds() == [[0, 0], [0, 0]]
    assert snapshot.hint().certain
    assert game.assisted


def test_odds_count_flags_as_mines():
    game = opened_game()
    game.toggle_flag(2, 0, 0)
    assert game.assist().odds()[2][:2] == [1, 0]
    game.toggle_flag(2, 1, 0)
    with pytest.raises(ImpossiblePositionError):
        game.assist().odds()


@pytest.mark.parametrize("level", [*LEVELS.values(), Level(9, 9, 32), Level(5, 5, 10), Level(30, 30, 250)])
@pytest.mark.parametrize("seed", range(4))
def test_certain_moves_alone_clear_a_no_guess_board(level, seed):
    rng = Random(seed)
    game = SoloGame(level, rng, no_guess=True)
    safe = [(rng.randrange(level.rows), rng.randrange(level.cols))]
    while safe:
        for cell in safe:
            game.reveal(*cell, 0)
        rows = game.visible_rows()
        odds = mine_odds(rows, level.mines, budget_s=None)
        safe = [(row, col) for row, col in cells_with(rows, ".") if odds[row][col] == 0]
    assert game.status is SoloStatus.WON


def test_a_seed_gives_the_same_no_guess_board():
    plans = [SoloGame(LEVELS["hard"], Random(seed), no_guess=True).plan_mines(3, 3) for seed in (1, 1, 2)]
    assert plans[0] == plans[1] != plans[2]


def test_a_hopeless_density_is_refused_before_the_game():
    assert most_no_guess_mines(9, 9) == 32
    with pytest.raises(NoGuessError, match="at most 32"):
        SoloGame(Level(9, 9, 33), no_guess=True)


def test_a_hopeless_first_cell_leaves_the_game_ready():
    game = SoloGame(Level(3, 3, 1), Random(0), no_guess=True)
    with pytest.raises(NoGuessError, match="start elsewhere"):
        game.reveal(1, 1, 0)
    assert game.status is SoloStatus.READY
    assert game.reveal(0, 0, 0)
