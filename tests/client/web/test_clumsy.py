"""A short run of the clumsy guest, and proof that it notices the faults that it is there for."""

import pytest

from tests.client.web.clumsy.faults import FAULTS
from tests.client.web.clumsy.guest import seated_guest, stumble
from tests.client.web.clumsy.moves import MOVES, restart

pytestmark = pytest.mark.long


def test_a_clumsy_guest_loses_nothing(browser, tmp_path):
    with seated_guest(browser, 1, tmp_path) as guest:
        stumble(guest, MOVES, 50)
        stumble(guest, {restart: 1}, 1)
        stumble(guest, MOVES, 30)


@pytest.mark.parametrize("name", FAULTS)
def test_the_guest_finds_a_fault_that_is_put_back(browser, tmp_path, name):
    fault = FAULTS[name]
    with (
        seated_guest(browser, 1, tmp_path, fault.script()) as guest,
        pytest.raises(AssertionError, match=fault.complaint),
    ):
        stumble(guest, dict.fromkeys(fault.moves, 1), 200)
