import socket
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="epoll")


class Writer:
    """Does what Twisted's sockets do: it removes itself once it has sent everything."""

    def __init__(self, reactor, sock, writes_needed, result=None):
        self.reactor, self.fileno, self.writes_needed, self.result = (
            reactor,
            sock.fileno,
            writes_needed,
            result,
        )
        self.lost = False

    def doWrite(self):
        self.writes_needed -= 1
        if self.writes_needed <= 0:
            self.reactor.removeWriter(self)
        return self.result

    def connectionLost(self, reason):
        self.lost = True

    def logPrefix(self):
        return "writer"


@pytest.fixture
def add_writer():
    from minepot.server.reactor import ServerReactor

    reactor, (near, far) = ServerReactor(), socket.socketpair()

    def add(*arguments):
        reactor.addWriter(writer := Writer(reactor, near, *arguments))
        reactor.doIteration(0)
        return writer

    with near, far:
        yield add


def test_a_write_that_goes_through_never_reaches_epoll(add_writer):
    writer = add_writer(1)
    assert (writer.writes_needed, writer.reactor.getWriters()) == (0, [])


def test_an_unfinished_write_is_left_to_epoll_until_it_is_done(add_writer):
    writer = add_writer(3)
    assert writer.reactor.getWriters() == [writer]
    writer.reactor.doIteration(0)
    assert (writer.writes_needed, writer.reactor.getWriters()) == (0, [])


def test_a_write_that_ends_the_connection_closes_it(add_writer):
    writer = add_writer(1, ConnectionError())
    assert writer.lost and writer.reactor.getWriters() == []
