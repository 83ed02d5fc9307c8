from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.engine import BadBoardError, ImpossiblePositionError, SoloGame, mine_odds
from minepot.engine.formats import read_mbf, read_position, write_mbf

LAYOUT = ["..*", "*.."]
MBF = bytes([3, 2, 0, 2, 0, 1, 2, 0])


@pytest.mark.parametrize(
    "text",
    [
        "3x2x2\nHHH\n1F2\n",
        "3x2x2\r\n?HM\r\n1F2",
        "\n3 X 2 X 2\n\nh h h\n1\tf\t2\n\n",
        "３×２×２\nHHH\n1F2\n",
        "3x2x2\nHHH\n1F2\nGame created by some program\nSeed = 12\n",
    ],
)
def test_a_mine_file_gives_its_rows_and_its_total(text):
    assert read_position(text) == (["...", "1F2"], 2)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("3x2x2", "says 2 rows, but the file has 0"),
        ("3x2x2\nHHH", "says 2 rows, but the file has 1"),
        ("3x1x2\nHHH\nHHH", "says 1 rows, but the file has 2"),
        ("3x2x2\nHHH\nHH", "row 2 has 2 cells, but the first line says 3"),
        ("3x2x2\nHHH\nH9H", "row 2, column 2 holds '9'"),
        ("101x2x2\nH", "a side is 1 to 100"),
        ("0x0x0", "a side is 1 to 100"),
    ],
)
def test_a_bad_mine_file_says_what_is_wrong(text, says):
    with pytest.raises(BadBoardError, match=says):
        read_position(text)


def test_an_mbf_board_lists_each_mines_column_and_then_its_row():
    assert read_mbf(MBF) == LAYOUT
    assert write_mbf(LAYOUT) == MBF


def test_the_mine_count_of_an_mbf_board_takes_two_bytes():
    layout = ["*" * 20] * 13 + ["." * 20]
    content = write_mbf(layout)
    assert content[:4] == bytes([20, 14, 1, 4])
    assert read_mbf(content) == layout


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "too short"),
        (MBF[:-1], "too short: an .mbf board with 2 mines has 8 bytes, and this has 7"),
        (MBF + b"\0", "too long"),
        pytest.param(MBF * 3000, "too large", id="huge"),
        (bytes([101, 2, 0, 1, 0, 0]), "2 to 100"),
        (bytes([2, 2, 0, 0]), "cannot have 0 mines"),
        (bytes([3, 2, 0, 1, 0, 2]), "A3 is off the 3x2 board"),
        (bytes([3, 2, 0, 2, 1, 1, 1, 1]), "B2 is listed twice"),
    ],
)
def test_a_bad_mbf_board_says_what_is_wrong(content, says):
    with pytest.raises(BadBoardError, match=says):
        read_mbf(content)


@given(st.integers(0, 4), st.integers(0, 4), st.lists(st.integers(0, 3), max_size=7))
def test_any_bytes_are_a_playable_board_or_are_refused(cols, rows, places):
    with suppress(BadBoardError):
        layout = read_mbf(bytes([cols, rows, 0, len(places) // 2, *places]))
        assert SoloGame.from_layout(layout).level.mines == len(places) // 2


@given(st.sampled_from(["", "2x2x1\n", "1x3x9\n"]), st.text("HF?012x.*²\n\0", max_size=8))
def test_any_text_has_odds_or_is_refused(header, body):
    with suppress(BadBoardError, ImpossiblePositionError):
        rows, mines = read_position(header + body)
        assert len(mine_odds(rows, mines or 1, budget_s=None)) == len(rows)
