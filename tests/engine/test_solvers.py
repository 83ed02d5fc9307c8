from collections import defaultdict
from functools import cache
from itertools import count, permutations
from random import Random

import pytest
from hypothesis import assume, given, settings

from minepot.engine import LEVELS, Hint, OverBudgetError, SoloGame, SoloStatus, hint
from minepot.engine.bitboards import members
from minepot.engine.budget import Budget
from minepot.engine.position import Position
from minepot.engine.solvers import SOLVER_NAMES, solver_wins
from minepot.engine.solvers.analysis import Analysis
from minepot.engine.solvers.endgame import endgame_move
from minepot.engine.solvers.lookahead import promising_guess
from minepot.engine.solvers.moves import SOLVERS
from minepot.engine.solvers.toss_ups import coming_toss_ups, unavoidable_guess
from tests.support.positions import (
    around,
    brute_layouts,
    brute_odds,
    cells_with,
    lattice_position,
    small_positions,
)


def wins_by_first_cell(rows, mines):
    """In how many layouts perfect play wins after each first move, by trying every order of moves."""

    def wins_after(cell, layouts, hidden):
        by_number = defaultdict(list)
        for layout in layouts:
            if cell not in layout:
                by_number[len(layout.intersection(around(rows, *cell)))].append(layout)
        return sum(wins(tuple(alike), hidden - {cell}) for alike in by_number.values())

    @cache
    def wins(layouts, hidden):
        return 1 if len(layouts) == 1 else max(wins_after(cell, layouts, hidden) for cell in hidden)

    hidden = frozenset(cells_with(rows, "."))
    return {cell: wins_after(cell, brute_layouts(rows, mines), hidden) for cell in hidden}


def analysed(rows, mines):
    return Analysis(Position.from_rows(rows, mines), Budget())


@settings(max_examples=150)
@given(small_positions(most_hidden=8))
def test_the_endgame_search_plays_perfectly(position):
    analysis = analysed(*position)
    if analysis.position.safe or not analysis.position.unknown:
        return
    cell, wins = endgame_move(analysis.position, analysis.layouts.listed(), Budget())
    expected = wins_by_first_cell(*position)
    assert wins == expected[divmod(cell, analysis.position.cols)] == max(expected.values())


def test_an_unavoidable_guess_is_as_good_as_any_move():
    checked = []

    @settings(max_examples=600)
    @given(small_positions(most_hidden=8))
    def check(position):
        known = analysed(*position).position
        if not known.safe and (cell := unavoidable_guess(known)) is not None:
            expected = wins_by_first_cell(*position)
            assert expected[divmod(cell, known.cols)] == max(expected.values())
            checked.append(cell)

    check()
    assert len(checked) > 10


@pytest.mark.parametrize(
    ("rows", "mines", "found"),
    [
        ([".2*...", ".2...."], 3, True),
        (["*3..3*", "*5..5*", "**55**", "******"], 16, True),  # mines on either diagonal of a square
        ([".2*...", ".2....", "......"], 3, False),
    ],
)
def test_a_toss_up_is_unavoidable_only_if_no_cell_can_tell(rows, mines, found):
    assert (unavoidable_guess(Position.from_rows(rows, mines)) is not None) == found


@given(small_positions(most_hidden=9))
def test_a_dead_cell_shows_the_same_number_in_every_layout(position):
    analysis, layouts = analysed(*position), brute_layouts(*position)
    known = analysis.position
    for cell in filter(analysis.is_dead, members(known.unknown | known.safe)):
        place = divmod(cell, known.cols)
        near = around(position[0], *place)
        assert len({len(layout.intersection(near)) for layout in layouts if place not in layout}) == 1


def test_a_cell_whose_neighbours_all_belong_to_one_number_is_dead():
    analysis = analysed(["1...", "...."], 2)
    assert [cell for cell in range(1, 8) if analysis.is_dead(cell)] == [4]


@given(small_positions(most_hidden=9))
def test_a_coming_toss_up_is_counted_in_the_layouts_where_a_swap_would_never_show(position):
    rows = position[0]
    analysis, layouts = analysed(*position), set(brute_layouts(*position))
    if analysis.position.safe:
        return

    def numbers(layout, skipped):
        cells = set(cells_with(rows, ".F*012345678")) - layout - skipped
        return {cell: len(layout.intersection(around(rows, *cell))) for cell in cells}

    with_a_twin = {
        one
        for one, other in permutations(layouts, 2)
        if numbers(one, one ^ other) == numbers(other, one ^ other)
    }
    for cell in coming_toss_ups(analysis):
        assert any(divmod(cell, len(rows[0])) in layout for layout in with_a_twin)


def test_the_cell_that_would_seal_a_square_takes_part_in_its_toss_up():
    # In 2 of the 90 layouts, C3 is a mine and the square at the top left has mines on a diagonal.
    shares = coming_toss_ups(analysed(["..*..", ".....", "2*..."], 5))
    assert shares == pytest.approx(dict.fromkeys([0, 1, 5, 6, 12], 1 / 90))


def test_among_equally_safe_cells_the_lookahead_takes_a_corner():
    rows = ["." * 9] * 4 + ["....4...."] + ["." * 9] * 4
    assert promising_guess(analysed(rows, 14)) in (0, 8, 72, 80)


@pytest.mark.parametrize("solver", ["subset", "safest", "best"])
def test_pairs_of_numbers_solve_one_two_one(solver):
    assert members(SOLVERS[solver](Position.from_rows(["...", "121"], 2), Random(0), Budget())) == [1]


def test_single_has_to_guess_at_one_two_one():
    picks = {SOLVERS["single"](Position.from_rows(["...", "121"], 2), Random(n), Budget()) for n in range(30)}
    assert picks == {0b001, 0b010, 0b100}


@given(small_positions())
def test_safest_takes_the_lowest_odds(position):
    odds = brute_odds(*position)
    assume(odds and min(odds.values()) < 1)
    known = Position.from_rows(*position)
    picks = members(SOLVERS["safest"](known, Random(0), Budget()))
    assert {odds[divmod(cell, known.cols)] for cell in picks} == {min(odds.values())}


@pytest.mark.long
def test_stronger_logic_wins_more_of_the_same_boards():
    games = [[solver_wins(name, LEVELS["retro"], seed) for seed in range(80)] for name in SOLVER_NAMES]
    single, subset, safest, best = (outcomes.count(True) for outcomes in games)
    assert 0 < single < subset < min(safest, best) < 80


@given(small_positions(most_hidden=10, mine_symbols="*"))
def test_a_hint_is_certain_whenever_it_can_be_and_states_its_true_odds(position):
    rows, mines = position
    odds = brute_odds(rows, mines)
    assume(odds and min(odds.values()) < 1 and cells_with(rows, "012345678*"))
    found = hint(rows, mines, budget_s=None)
    assert found.odds == pytest.approx(odds[found.row, found.col])
    assert found.certain == (min(odds.values()) == 0)


def test_a_wrong_flag_does_not_mislead_a_hint():
    assert hint([".F.", "121"], 2) == Hint(0, 1, odds=0)
    assert hint(["F.", "0."], 0) == Hint(0, 1, odds=0)


def test_a_certain_hint_needs_no_counting(monkeypatch):
    ticks = count()
    monkeypatch.setattr("minepot.engine.budget.perf_counter", lambda: next(ticks) / 1000)
    rows = lattice_position(40, 400)
    assert hint(rows, 400, budget_s=0.3).certain
    with pytest.raises(OverBudgetError):
        hint([".1.", "..."], 1, budget_s=0)


def test_a_finished_board_has_no_hint():
    with pytest.raises(ValueError, match="no move is left"):
        hint([".1", "11"], 1)


def test_hints_win_a_no_guess_game():
    game = SoloGame(LEVELS["retro"], Random(3), no_guess=True)
    while not game.over:
        found = game.assist().hint()
        assert found.certain
        game.reveal(found.row, found.col, 0)
    assert game.status is SoloStatus.WON
