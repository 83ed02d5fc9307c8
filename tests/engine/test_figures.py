from itertools import product
from random import Random

import pytest

from minepot.engine import BadBoardError, SoloGame, SoloStatus, three_bv
from minepot.engine.figures import Figures
from tests.support.positions import around, cells_with

LAYOUT = ["....*", ".....", "*..**"]  # an opening, and the numbers at E2, B3 and C3


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (LAYOUT, 4),
        (["...", "...", "..."], 1),
        (["...", ".*.", "..."], 8),
        (["..*.."], 2),
        (["...*", "....", "....", "*..."], 1),  # zeros that meet at a corner are one opening
        (["**"], 0),
    ],
)
def test_three_bv(layout, expected):
    assert three_bv(layout) == expected


@pytest.mark.parametrize("layout", [[], "..*", ["..", "."], [".1"]])
def test_three_bv_refuses_what_is_no_layout(layout):
    with pytest.raises(BadBoardError):
        three_bv(layout)


@pytest.mark.parametrize("seed", range(20))
def test_revealing_the_zeros_first_takes_as_many_clicks_as_the_three_bv(seed):
    mines = set(Random(seed).sample(list(product(range(6), range(8))), 7))
    layout = ["".join("*" if (row, col) in mines else "." for col in range(8)) for row in range(6)]
    game = SoloGame.from_layout(layout)
    for cell in sorted(cells_with(layout, "."), key=lambda cell: len(mines & set(around(layout, *cell)))):
        if game.symbol(*cell) == ".":
            game.reveal(*cell, 0)
    assert game.status is SoloStatus.WON
    assert game.figures() == Figures(three_bv(layout), three_bv(layout), three_bv(layout), 0)


def test_a_lost_game_counts_what_was_solved_and_every_wasted_click():
    game = SoloGame.from_layout(LAYOUT)
    game.reveal(0, 0, 10)
    game.reveal(0, 0, 11)
    game.chord(1, 1, 11)
    game.toggle_flag(0, 0, 11)
    game.reveal(2, 1, 12)
    with pytest.raises(ValueError, match="until the game is over"):
        game.figures()
    game.reveal(2, 0, 14)
    game.reveal(2, 2, 15)
    figures = game.figures()
    assert figures == Figures(three_bv=4, solved=2, clicks=6, seconds=4)
    assert figures.three_bv_per_s == 0.5
    assert figures.efficiency == 2 / 6


def test_a_game_won_by_its_first_click_has_no_speed():
    game = SoloGame.from_layout(["...", "...", "..*"])
    game.reveal(0, 0, 5)
    assert game.figures().three_bv_per_s is None
