import json
import pickle
from decimal import Context, Inexact, localcontext
from itertools import count
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minepot.engine import (
    BadBoardError,
    ImpossiblePositionError,
    OverBudgetError,
    budget,
    format_odds,
    mine_odds,
    obvious_cells,
)
from minepot.engine.bitboards import members, neighbour_masks
from minepot.engine.board import Board
from minepot.engine.cells import neighbours
from minepot.engine.formats import read_position
from minepot.engine.odds.component import mine_chance
from minepot.engine.odds.layouts import Layouts
from minepot.engine.position import Position
from tests.support.positions import (
    around,
    brute_layouts,
    brute_odds,
    cells_with,
    lattice_position,
    small_positions,
)

KNOWN = [json.loads(line) for line in (Path(__file__).parent / "positions.jsonl").read_text().splitlines()]


def assert_matches_brute_force(rows, mines):
    odds = mine_odds(rows, mines, budget_s=None)
    expected = brute_odds(rows, mines)
    for row, col in cells_with(rows, "012345678*"):
        assert odds[row][col] is None
    for (row, col), chance in expected.items():
        assert odds[row][col] == (chance if chance in (0, 1) else pytest.approx(chance, abs=1e-15))


@pytest.mark.parametrize("known", KNOWN, ids=lambda known: known["id"])
def test_odds_agree_with_other_solvers(known):
    odds = mine_odds(known["rows"], known["mines"], budget_s=None)
    assert odds == [pytest.approx(row, abs=1e-9) for row in known["odds"]]


@settings(max_examples=400)
@given(small_positions())
def test_odds_equal_brute_force(position):
    assert_matches_brute_force(*position)


@settings(max_examples=400)
@given(small_positions(), st.integers(0, 29), st.sampled_from("F1234"), st.integers(-1, 1))
def test_a_tampered_position_is_refused_exactly_when_no_layout_fits(position, cell, symbol, extra_mines):
    rows, mines = list(position[0]), position[1] + extra_mines
    row, col = divmod(cell % (len(rows) * len(rows[0])), len(rows[0]))
    rows[row] = rows[row][:col] + symbol + rows[row][col + 1 :]
    if brute_layouts(rows, mines):
        assert_matches_brute_force(rows, mines)
    else:
        with pytest.raises(ImpossiblePositionError):
            mine_odds(rows, mines)


@given(small_positions())
def test_layouts_are_counted_and_listed_as_by_brute_force(position):
    rows, mines = position
    known = Position.from_rows(rows, mines)
    layouts = Layouts(known, budget.Budget())
    listed = [sorted(divmod(c, known.cols) for c in members(mask | known.mines)) for mask in layouts.listed()]
    assert sorted(listed) == sorted(map(sorted, brute_layouts(rows, mines)))
    assert layouts.count == len(listed)


def test_on_the_largest_board_odds_add_up_to_every_number_and_to_the_total():
    rng = Random(1)
    board = Board(100, 100, rng.sample(range(10_000), 3_333))
    rows = ["".join(s if rng.random() < 0.12 else "." for s in row) for row in board.solution_rows()]
    odds = mine_odds(rows, 3_333, budget_s=None)

    def expected_mines(cells):
        return sum(odds[r][c] or rows[r][c] == "*" for r, c in cells)

    assert expected_mines(cells_with(rows, ".*")) == pytest.approx(3_333, abs=1e-7)
    for row, col in cells_with(rows, "012345678"):
        assert expected_mines(around(rows, row, col)) == pytest.approx(int(rows[row][col]), abs=1e-12)


def test_a_tiny_chance_is_not_a_certainty():
    # Either A1 and E1 are the last two mines, or C1 is one and the other is any of 9,990 cells.
    rows = [".4.4." + "." * 95, "FFFFF" + "." * 95] + ["." * 100] * 98
    odds = mine_odds(rows, 7)
    assert odds[0][0] == pytest.approx(1 / 9_991, rel=1e-12)
    assert 0 < mine_chance(1, 10**400) < mine_chance(10**400, 1) < 1


def test_the_callers_decimal_settings_do_not_matter():
    known = KNOWN[0]
    expected = mine_odds(known["rows"], known["mines"], None)
    with localcontext(Context(prec=2, traps=[Inexact])):
        assert mine_odds(known["rows"], known["mines"], None) == expected


@pytest.mark.parametrize(
    ("rows", "mines", "says", "cell"),
    [
        (["...", "..4"], 4, "C2 (row 2, column 3)", (1, 2)),
        (["0F", ".."], 1, "A1", (0, 0)),
        ([".1.", "..."], 0, "needs at least 1", None),
        ([".1.", "..."], 2, "room for at most 1", None),
        (["..", ".."], -1, "needs at least 0", None),
        (["..", ".."], 10**30, "room for at most 4", None),
    ],
)
def test_an_impossible_position_says_where(rows, mines, says, cell):
    with pytest.raises(ImpossiblePositionError) as refusal:
        mine_odds(rows, mines)
    assert says in str(refusal.value)
    assert pickle.loads(pickle.dumps(refusal.value)).cell == cell


def test_a_contradiction_that_only_counting_finds_names_one_of_its_numbers():
    rows = ["2..3....", "...1....", ".......1"]
    Position.from_rows(rows, 6).apply_pairs(budget.Budget())
    with pytest.raises(ImpossiblePositionError) as refusal:
        mine_odds(rows, 6)
    assert refusal.value.cell in cells_with([row[:4] for row in rows], "123")


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ([], "empty"),
        ("...", "one string"),
        (["...", ".."], "row 2 has 2 cells but row 1 has 3"),
        (["...", ".9."], "row 2, column 2 holds '9'"),
        (["..", ".²"], "row 2, column 2"),
        (["." * 101], "101 columns"),
    ],
)
def test_a_bad_board_says_where(rows, says):
    with pytest.raises(BadBoardError, match=says):
        mine_odds(rows, 1)


@pytest.mark.parametrize("side", [40, 100])
def test_the_clock_ends_a_hopeless_position(monkeypatch, side):
    ticks = count()
    monkeypatch.setattr(budget, "perf_counter", lambda: next(ticks) / 100)
    with pytest.raises(TimeoutError, match=r"more than 1\.5 s"):
        mine_odds(lattice_position(side, side * side // 3), side * side // 3)
    assert next(ticks) <= 150


def test_a_step_budget_is_exact_and_reads_no_clock(monkeypatch):
    monkeypatch.delattr(budget, "perf_counter")
    rows = lattice_position(12, 30)
    meter = budget.Budget()
    Layouts(Position.from_rows(rows, 30), meter).odds()
    assert mine_odds(rows, 30, None, budget_steps=meter.spent) == mine_odds(rows, 30, None)
    with pytest.raises(OverBudgetError, match="steps"):
        mine_odds(rows, 30, None, budget_steps=meter.spent - 1)


def test_memory_is_bounded_without_any_budget():
    with pytest.raises(OverBudgetError, match="memory"):
        mine_odds(lattice_position(100, 3_333), 3_333, budget_s=None)


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (1e-300, "<1%"), (0.0099, "<1%"), (0.01, "1%"), (1 / 3, "33%"), (0.991, ">99%"), (1, "100%")],
)
def test_only_certainties_show_as_0_or_100_percent(chance, text):
    assert format_odds(chance) == text


def test_obvious_cells_follow_one_number_to_the_next():
    assert obvious_cells(["*1.1.1.."]) == ([(0, 2), (0, 6)], [(0, 4)])


def test_obvious_cells_do_not_compare_numbers():
    assert obvious_cells(["...", "121"]) == ([], [])


@given(small_positions())
def test_obvious_cells_are_certain(position):
    safe, mines = obvious_cells(position[0])
    odds = brute_odds(*position)
    assert [odds[cell] for cell in safe + mines] == [0] * len(safe) + [1] * len(mines)


@pytest.mark.parametrize("text", ["? ? #\r\n1 f *\r\n", "\n.\t.\t.\n\n 1F*  \n\n", "…\r１Ｆ＊"])
def test_a_board_is_read_as_people_type_it(text):
    assert read_position(text) == (["...", "1F*"], None)


@pytest.mark.parametrize("size", [(1, 1), (1, 4), (4, 1), (2, 2), (5, 7)])
def test_neighbour_bitboards_match_the_neighbour_table(size):
    assert [members(mask)[::-1] for mask in neighbour_masks(*size)] == [
        neighbours(cell, *size) for cell in range(size[0] * size[1])
    ]
