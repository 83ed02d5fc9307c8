from itertools import combinations

import pytest
from hypothesis import given, settings

from minepot.engine import hint
from minepot.engine.proofs import Proof
from tests.support.positions import around, brute_odds, cells_with, small_positions


@pytest.mark.parametrize(
    ("rows", "mines", "cell", "proof"),
    [
        (["F1.", "11."], 1, (0, 2), Proof("one", ((0, 1),))),
        (["...", "11.", "00."], 1, (1, 2), Proof("one", ((2, 1),))),
        (["....", "11.."], 2, (0, 2), Proof("pair", ((1, 1), (1, 0)))),
        (["..", "1.", "..", ".."], 1, (3, 0), Proof("count", ((1, 0),))),
        (["1F."], 1, (0, 2), Proof("count", ())),
    ],
)
def test_a_hint_names_the_numbers_that_prove_it(rows, mines, cell, proof):
    found = hint(rows, mines)
    assert (found.row, found.col) == cell
    assert found.proof == proof


def test_a_proof_names_the_unflagged_mines_that_it_counts_on():
    found = hint(["01...", "012..", "001.."], 3)
    assert (found.row, found.col) == (0, 3)
    assert found.proof == Proof("pair", ((1, 2), (2, 2)), mines=((0, 2),))


def test_a_guess_has_no_proof():
    assert hint(["1.", ".."], 1).proof is None


def test_a_proof_holds_with_every_other_number_rubbed_out():
    rules = set()

    @settings(max_examples=300)
    @given(small_positions(most_hidden=7, mine_symbols="F."))
    def check(position):
        rows, mines = position
        unflagged = [row.replace("F", ".") for row in rows]
        odds = brute_odds(unflagged, mines) if len(cells_with(unflagged, ".")) <= 11 else {}
        if 0 not in odds.values():
            return
        found = hint(rows, mines, budget_s=None)
        if not (proof := found.proof):
            return
        rules.add(proof.rule)
        known = {cell for cell in [*cells_with(rows, "F"), *proof.mines] if odds[cell] == 1}
        assert known.issuperset(proof.mines)
        unknown = sorted(set(odds) - known)
        for bits in range(1 << len(unknown)):
            layout = known | {cell for index, cell in enumerate(unknown) if bits >> index & 1}
            fits = all(
                len(layout.intersection(around(rows, r, c))) == int(rows[r][c]) for r, c in proof.numbers
            )
            if fits and (proof.rule != "count" or len(layout) == mines):
                assert (found.row, found.col) not in layout
            if proof.rule == "pair":  # each step holds by its own number alone
                first, second = (
                    len(layout.intersection(around(rows, r, c))) == int(rows[r][c]) for r, c in proof.numbers
                )
                enough = len(layout.intersection(proof.shared)) >= proof.shared_mines
                assert enough or not second
                assert not (first and enough and (found.row, found.col) in layout)

    check()
    assert rules == {"one", "pair", "count"}


@settings(max_examples=200)
@given(small_positions(most_hidden=7, mine_symbols="*"))
def test_a_hint_has_a_proof_whenever_two_numbers_prove_a_cell_safe(position):
    rows, mines = position
    hidden, shown = cells_with(rows, "."), set(cells_with(rows, "*"))
    layouts = [shown.union(chosen) for size in range(8) for chosen in combinations(hidden, size)]
    fitting = [
        {
            frozenset(layout)
            for layout in layouts
            if len(layout.intersection(around(rows, r, c))) == int(rows[r][c])
        }
        for r, c in cells_with(rows, "012345678")
    ]
    if any(set(hidden).difference(*(one & other)) for one, other in combinations(fitting, 2)):
        assert hint(rows, mines, budget_s=None).proof
