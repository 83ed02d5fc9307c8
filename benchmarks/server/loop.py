"""The driver's event loop. It is bare epoll, as the driver has to be cheaper than any server it measures."""

import heapq
import select
import socket
import ssl
import struct
import time
from collections.abc import Callable
from itertools import count

_EVENTS_PER_TURN = 64  # then timers get their turn, so that picks leave on time during a large broadcast
_RESET_ON_CLOSE = struct.pack("ii", 1, 0)  # leaves no port in TIME_WAIT for the next run


class BenchmarkFailed(Exception):
    """A run could not be measured."""


def tls_context() -> ssl.SSLContext:
    """It checks no certificate: the server is our own, and checking would only slow the driver."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2", "http/1.1"])
    return context


def connect(port: int, address: str | None, tls: bool = False) -> socket.socket:
    """Connect to the server on this machine, from one of its loopback addresses."""
    connection = socket.socket()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
    if address:
        connection.bind((address, 0))
    connection.connect(("127.0.0.1", port))
    if tls:
        connection = tls_context().wrap_socket(connection)
    connection.setblocking(False)
    return connection


class Loop:
    def __init__(self) -> None:
        self._epoll = select.epoll()
        self._readers: dict[int, Callable[[], None]] = {}
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def watch(self, connection: socket.socket, on_readable: Callable[[], None]) -> None:
        self._readers[connection.fileno()] = on_readable
        self._epoll.register(connection, select.EPOLLIN)

    def close(self, connection: socket.socket) -> None:
        del self._readers[connection.fileno()]
        connection.close()

    def at(self, due: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._timers, (due, next(self._order), action))

    def later(self, delay_s: float, action: Callable[[], None]) -> None:
        self.at(time.monotonic() + delay_s, action)

    def run_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._turn(end)

    def run_until(self, condition: Callable[[], bool], what: str, patience_s: float = 90) -> None:
        end = time.monotonic() + patience_s
        while not condition():
            if time.monotonic() > end:
                raise BenchmarkFailed(f"waited {patience_s:g} s for {what}")
            self._turn(end)

    def _turn(self, latest: float) -> None:
        timers = self._timers
        wait_s = (min(timers[0][0], latest) if timers else latest) - time.monotonic()
        for number, _ in self._epoll.poll(max(wait_s, 0), _EVENTS_PER_TURN):
            if reader := self._readers.get(number):
                reader()
        now = time.monotonic()
        while timers and timers[0][0] <= now:
            heapq.heappop(timers)[2]()
