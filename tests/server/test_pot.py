"""Worked cases are in examples/pot-*.match."""

from hypothesis import given
from hypothesis import strategies as st

from minepot.engine.scoring import gain, loss, pot_for


@given(players=st.integers(0, 10**18), calls=st.integers(1, 10**18))
def test_shares_are_the_least_whole_numbers_that_cover_the_pot(players, calls):
    pot = pot_for(players)
    assert pot >= 5
    assert pot * 2 >= players
    assert pot == 5 or (pot - 1) * 2 < players
    assert (gain(pot, calls) - 1) * calls < pot <= gain(pot, calls) * calls
    assert (loss(pot, calls) - 1) * calls * 3 < pot <= loss(pot, calls) * calls * 3
    assert gain(pot, calls) >= loss(pot, calls) >= 1
