"""The eager write, on real sockets. Each test turns a reactor of its own by hand."""

import socket
import sys
from contextlib import ExitStack

import pytest
from twisted.internet.protocol import ClientFactory, Factory, Protocol

from tests.support.sockets import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="epoll")


class Accepted(Protocol):
    lost = False

    def connectionLost(self, reason):
        self.lost = True


class Bench:
    def __init__(self, stack):
        from minepot.server.net.reactor import ServerReactor

        self.reactor, self.protocol = ServerReactor(), Accepted()
        stack.callback(self.reactor.disconnectAll)
        port = self.reactor.listenTCP(0, Factory.forProtocol(lambda: self.protocol), interface="127.0.0.1")
        self.client = stack.enter_context(socket.create_connection(("127.0.0.1", port.getHost().port), 60))
        self.turn_until(lambda: self.protocol.transport)
        self.transport = self.protocol.transport

    def turn(self):
        self.reactor.runUntilCurrent()
        self.reactor.doIteration(0)

    def turn_until(self, condition):
        wait_until(lambda: self.turn() or condition())


@pytest.fixture
def bench():
    with ExitStack() as stack:
        yield Bench(stack)


def test_a_write_that_goes_through_never_reaches_epoll(bench):
    bench.transport.write(b"hello")
    assert bench.reactor.getWriters() == [bench.transport]
    bench.turn()
    assert bench.reactor.getWriters() == []
    assert bench.client.recv(99) == b"hello"


def test_an_unfinished_write_is_left_to_epoll_until_it_is_done(bench):
    sent, received = bytes(range(256)) * 40_000, b""
    bench.transport.write(sent)
    bench.turn()
    bench.transport.write(b"end")
    assert bench.reactor.getWriters() == [bench.transport]
    while not received.endswith(b"end"):
        bench.turn()
        received += bench.client.recv(1 << 20)
    assert received == sent + b"end"
    assert bench.reactor.getWriters() == []


def test_a_write_that_ends_the_connection_closes_it(bench):
    bench.transport.write(b"bye")
    bench.transport.loseConnection()
    bench.turn_until(lambda: bench.protocol.lost)
    assert bench.client.makefile("rb").read() == b"bye"
    assert bench.reactor.getWriters() == []


def test_a_producer_that_raises_loses_its_connection(bench, caplog):
    class Producer:
        def resumeProducing(self):
            raise ZeroDivisionError

        pauseProducing = stopProducing = lambda self: None

    bench.transport.registerProducer(Producer(), True)
    bench.transport.bufferSize = 2
    bench.transport.write(b"more than two bytes")
    bench.turn_until(lambda: bench.protocol.lost)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_pending_outbound_connection_is_waited_for_and_not_retried(bench):
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as deaf,
        socket.create_connection(deaf.getsockname()),
    ):
        connector = bench.reactor.connectTCP(*deaf.getsockname(), ClientFactory(), timeout=None)
        bench.turn_until(bench.reactor.getWriters)
        tries = []
        connector.transport.doWrite = lambda: tries.append(1)
        for _ in range(5):
            bench.turn()
        assert tries == []
        connector.stopConnecting()
