"""The benchmark's school and its probes, at a size that measures nothing."""

import sys

import pytest

from benchmarks.server import probes, servers
from benchmarks.server.arrival import arrive
from minepot.protocol import Address
from tests.support.programs import cannot_run

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def linux():
    if sys.platform != "linux":
        cannot_run("the benchmark needs Linux")


def test_a_class_loads_the_page_over_tls_and_is_seated():
    _, lost, _ = arrive(10)
    assert lost.value == 0


def test_the_probes_see_odds_and_a_server_that_turns_players_away(tmp_path, connect):
    with servers.running(servers.public_minepot(tmp_path, limits="connections = 4")) as server:
        assert probes.slowest_odds(server.port, 0.1).value > 0
        assert probes.turned_away(server.port, 0.1).value == 0
        for _ in range(4):
            connect(Address(port=server.port)).join()
        assert probes.turned_away(server.port, 0.1).value == 1
