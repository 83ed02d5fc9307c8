"""A closed connection is freed by reference counts, since a dedicated server seldom collects cycles."""

import gc
import weakref

import pytest

from tests.support.web import Browser, Raw, web_world


def half_a_request(world):
    peer = Raw(world)
    peer.write(b"GET / HTTP/1.1\r\n")
    return peer


VISITS = {
    "lines": lambda world: world.join(),
    "websocket": lambda world: Browser(world).joined(),
    "http": half_a_request,
    "silent": Raw,
}


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("ended_by", ["client", "server"])
@pytest.mark.parametrize("visit", VISITS)
def test_a_closed_connection_is_freed_at_once(no_collector, visit, ended_by):
    world = web_world()
    peer = VISITS[visit](world)
    (connection,) = world.server.connections
    parts = [weakref.ref(part) for part in (connection, connection.session, connection._framing) if part]
    if ended_by == "client":
        peer.drop()
    else:
        connection.say_bye("timeout", "Goodbye.")
    del connection
    world.wait(10)
    peer.transport.peer.protocol = None  # as Twisted's own transports do
    assert [part() for part in parts] == [None] * len(parts)
