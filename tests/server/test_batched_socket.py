"""Batched reads and writes, on real sockets. Each test turns a reactor of its own by hand."""

import selectors
import socket
import struct
import sys
from contextlib import ExitStack, suppress

import pytest
from twisted.internet.protocol import Factory, Protocol

from minepot.server.net.batched_socket import BATCH_SOCKETS, work_in_batches
from tests.support.sockets import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="epoll")


def is_readable(each, within_s=0):
    with selectors.DefaultSelector() as selector:
        selector.register(each, selectors.EVENT_READ)
        return bool(selector.select(within_s))


class Accepted(Protocol):
    lost = False

    def __init__(self, steps):
        self.steps = steps

    def dataReceived(self, data):
        self.steps(self, data)

    def connectionLost(self, reason):
        self.lost = True


class Bench:
    def __init__(self, stack):
        from twisted.internet.epollreactor import EPollReactor

        self.reactor, self.stack, self.on_data = EPollReactor(), stack, None
        stack.callback(self.reactor.disconnectAll)
        self.port = self.reactor.listenTCP(0, Factory.forProtocol(lambda: self.newest), interface="127.0.0.1")
        work_in_batches(self.port)
        self.client, self.protocol = self.connect()
        self.transport = self.protocol.transport

    def connect(self):
        self.newest = Accepted(lambda *given: self.on_data(*given))
        client = socket.create_connection(("127.0.0.1", self.port.getHost().port), 60)
        self.stack.enter_context(client)
        self.turn_until(lambda: self.newest.transport)
        return client, self.newest

    def send_from(self, pairs):
        """Every message has arrived before the reactor next looks."""
        for client, protocol in pairs:
            client.sendall(b"ping")
            assert is_readable(protocol.transport.socket, 60)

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
    bench.reactor.callLater(0, bench.transport.write, b"hello")
    bench.turn()
    assert bench.reactor.getWriters() == []
    assert bench.client.recv(99) == b"hello"


def test_a_batch_is_read_whole_then_served_and_then_answered_in_the_same_turn(bench):
    pairs, unread = [bench.connect() for _ in range(BATCH_SOCKETS + 3)], []

    def answer(protocol, data):
        unread.append(sum(is_readable(each.transport.socket) for _, each in pairs))
        protocol.transport.write(data)
        protocol.transport.write(b"!")

    bench.on_data = answer
    bench.send_from(pairs)
    bench.turn()
    assert unread == [3] * BATCH_SOCKETS + [0] * 3
    assert {client.recv(99) for client, _ in pairs} == {b"ping!"}


@pytest.mark.parametrize("ending", ["loseConnection", "abortConnection"])
def test_a_socket_that_its_batch_has_closed_is_not_served(bench, ending):
    pairs, served = [bench.connect() for _ in range(3)], []

    def close_all(protocol, data):
        served.append(protocol)
        for _, each in pairs:
            getattr(each.transport, ending)()

    bench.on_data = close_all
    bench.send_from(pairs)
    bench.turn_until(lambda: all(each.lost for _, each in pairs))
    assert len(served) == 1


def test_a_fault_in_one_protocol_loses_only_its_connection(bench, caplog):
    pairs = [(bench.client, bench.protocol), bench.connect()]
    bench.on_data = lambda protocol, data: (
        1 / 0 if protocol is bench.protocol else protocol.transport.write(data)
    )
    bench.send_from(pairs)
    bench.turn_until(lambda: bench.protocol.lost)
    assert pairs[1][0].recv(99) == b"ping"
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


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
