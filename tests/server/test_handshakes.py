"""TLS handshakes in memory, where each piece of the server's work takes a millisecond by its stopwatch."""

import ssl
from contextlib import suppress
from itertools import count

import pytest

from minepot.protocol import tls
from minepot.server.config import Limits
from minepot.server.net.tls import TlsFactory
from tests.deploy.support import write_certificates
from tests.support.web import Raw, web_world


@pytest.fixture
def world(tmp_path):
    write_certificates(tmp_path)
    world = web_world(stopwatch=count(step=0.001).__next__, limits=Limits())
    world.pool, world.answered = world.server.connections, []
    world.trust = ssl.create_default_context(cafile=tmp_path / "ca.pem")
    world.pool.serve_on(100, encrypted=True)
    world.server = TlsFactory(
        tls.server_options(tmp_path / "fullchain.pem", tmp_path / "privkey.pem"), world.pool
    )
    world.server._clock = world.clock
    return world


class Caller(Raw):
    def __init__(self, world, host):
        self._in, self._out = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = world.trust.wrap_bio(self._in, self._out, server_hostname="127.0.0.1")
        super().__init__(world, host)

    def dataReceived(self, data):
        self.world.answered.append(self)
        self._in.write(data)

    def take_step(self):
        with suppress(ssl.SSLWantReadError):
            self._tls.do_handshake()
        self.transport.write(self._out.read())

    def fetch(self):
        self._tls.write(b"GET / HTTP/1.0\r\n\r\n")
        self.write(self._out.read())
        return self._tls.read(9999)


def test_a_handshake_waits_for_its_addresss_turn(world):
    callers = [Caller(world, host) for host in ["10.0.0.1"] * 40 + ["10.0.0.2"]]
    for caller in callers:
        caller.take_step()
    world.wait(0)
    assert set(world.answered) == set(callers)
    assert world.answered.index(callers[-1]) < 15


def test_the_wait_for_a_turn_does_not_count_against_the_time_to_join(world):
    callers = [Caller(world, "10.0.0.1") for _ in range(40)]
    for caller in callers:
        caller.take_step()
    world.clock.callLater(0, lambda: world.clock.stall(15))
    world.wait(0)
    world.wait(1)
    callers[-1].take_step()
    assert callers[-1].fetch().endswith(b"<p>page")
    assert callers[0].closed


@pytest.mark.parametrize("address", ["127.0.0.1", "10.0.0.1"])
def test_requests_that_come_with_the_close_are_finished(world, address):
    caller = Caller(world, address)
    for _ in range(2):
        caller.take_step()
        world.wait(0)
    caller._tls.write(b'{"type":"join","version":1}\n' + b'{"type":"ping"}\n' * 20 + b'{"type":"leave"}\n')
    with suppress(ssl.SSLError):
        caller._tls.unwrap()
    caller.write(caller._out.read())
    room = world.pool.admission._rooms["main"].state
    assert (room.last_seat_id, len(room.seats), len(world.pool)) == (1, 0, 0)
