"""The metrics port's limits, in memory."""

from types import SimpleNamespace

import pytest

from minepot.harness.virtual_clock import VirtualClock
from minepot.server.net.http import Answer
from minepot.server.net.status_port import MOST_SOCKETS, TIMEOUT_S, StatusPort
from tests.support.web import Raw, fetch


@pytest.fixture
def world():
    clock = VirtualClock()
    return SimpleNamespace(
        clock=clock, server=StatusPort(clock, {"/health": lambda: Answer.plain(200, "ok")})
    )


def test_it_answers_its_paths_and_names_them_for_any_other(world):
    assert fetch(world, "/health?probe=1")[::2] == (200, b"ok\n")
    assert fetch(world, "/health", "HEAD")[::2] == (200, b"")
    assert fetch(world, "/")[::2] == (404, b"Ask for /health.\n")


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"POST /health HTTP/1.1\r\nHost: a\r\nContent-Length: 150000000\r\n\r\n", b"405"),
        (b"GET /health HTTP/1.1\r\nHost: a\r\nContent-Length: 150000000\r\n\r\n", b"200"),
        (b"GET /health HTTP/1.1\r\nCookie: " + b"x" * 20_000, b"431"),
        (b"\x16\x03\x01\n\n", b"400"),
    ],
    ids=["a POST", "a GET with a body", "an endless header", "no HTTP"],
)
def test_it_reads_no_body_and_no_long_request(world, sent, status):
    raw = Raw(world)
    raw.write(sent)
    assert (raw.received.split()[1], raw.closed) == (status, True)


def test_idle_sockets_are_few_and_brief_and_keep_no_check_out(world):
    idle = [Raw(world) for _ in range(100)]
    assert sum(not raw.closed for raw in idle) == MOST_SOCKETS
    assert fetch(world, "/health")[0] == 200
    world.clock.advance(TIMEOUT_S)
    assert all(raw.closed for raw in idle)
    assert not world.clock.pending()
