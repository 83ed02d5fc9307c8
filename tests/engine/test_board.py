from hypothesis import given
from hypothesis import strategies as st

from minepot.engine.board import Board
from minepot.engine.cells import coordinates


@given(st.integers(1, 7), st.integers(1, 7), st.data())
def test_each_number_counts_the_mines_that_touch_it(rows, cols, data):
    mines = data.draw(st.sets(st.sampled_from(coordinates(rows, cols))))
    board = Board(rows, cols, [row * cols + col for row, col in mines])
    for row, col in coordinates(rows, cols):
        touching = [mine for mine in mines if max(abs(mine[0] - row), abs(mine[1] - col)) == 1]
        assert board.solution_rows()[row][col] == ("*" if (row, col) in mines else str(len(touching)))
    assert board.mines == len(mines)


def test_boards_of_different_sizes_share_their_pairs():
    assert coordinates(100, 99)[99] is coordinates(2, 100)[100]
