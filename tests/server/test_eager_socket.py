"""The eager write, on real sockets. Each test turns a reactor of its own by hand."""

import socket
import struct
import sys
from contextlib import ExitStack, suppress

import pytest
from twisted.internet.protocol import Factory, Protocol

from minepot.server.net.eager_socket import write_eagerly
from tests.support.sockets import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="epoll")


class Accepted(Protocol):
    lost = False

    def connectionLost(self, reason):
        self.lost = True


class Bench:
    def __init__(self, stack):
        from twisted.internet.epollreactor import EPollReactor

        self.reactor, self.protocol = EPollReactor(), Accepted()
        stack.callback(self.reactor.disconnectAll)
        port = self.reactor.listenTCP(0, Factory.forProtocol(lambda: self.protocol), interface="127.0.0.1")
        write_eagerly(port)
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


def test_a_producer_that_raises_loses_its_connection(bench, logged_errors):
    class Producer:
        def resumeProducing(self):
            raise ZeroDivisionError

        pauseProducing = stopProducing = lambda self: None

    bench.transport.registerProducer(Producer(), True)
    bench.transport.bufferSize = 2
    bench.transport.write(bytes(10_000_000))
    bench.client.setblocking(False)
    while not bench.protocol.lost:
        bench.turn()
        with suppress(BlockingIOError):
            bench.client.recv(1 << 20)
    assert "ZeroDivisionError" in logged_errors.pop()


def test_a_write_to_a_connection_that_was_reset_closes_it(bench):
    bench.transport.pauseProducing()
    bench.client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    bench.client.close()
    bench.turn_until(lambda: bench.transport.write(b"anyone?") or bench.protocol.lost)
    assert bench.reactor.getWriters() == []
