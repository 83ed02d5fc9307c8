"""A short run of the clumsy guest and host, and proof that they notice the faults that they are there for."""

import pytest

from tests.client.web.clumsy.faults import FAULTS
from tests.client.web.clumsy.guest import seated_guest, stumble
from tests.client.web.clumsy.host import HOST_MOVES, Host, open_second_tab, sleep
from tests.client.web.clumsy.moves import MOVES, mend_link, restart

pytestmark = pytest.mark.long


def test_a_clumsy_guest_loses_nothing(browser, tmp_path):
    with seated_guest(browser, 1, tmp_path) as guest:
        stumble(guest, MOVES, 50)
        stumble(guest, {restart: 1}, 1)
        stumble(guest, MOVES, 30)


def test_a_clumsy_host_loses_neither_the_controls_nor_anyone_s_points(browser, tmp_path):
    with seated_guest(browser, 1, tmp_path, kind=Host) as host:
        for mishap in (sleep, open_second_tab, restart, sleep):
            stumble(host, HOST_MOVES, 15)
            mend_link(host)
            stumble(host, {mishap: 1}, 1)
        assert host.scores


@pytest.mark.parametrize("name", FAULTS)
def test_the_guest_finds_a_fault_that_is_put_back(browser, tmp_path, name):
    fault = FAULTS[name]
    with (
        seated_guest(browser, 1, tmp_path, fault.script(), fault.kind) as guest,
        pytest.raises(AssertionError, match=fault.complaint),
    ):
        stumble(guest, dict.fromkeys(fault.moves, 1), 200)
