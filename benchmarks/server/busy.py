"""A client that asks for as much as the limits on its connections allow. It only reaches loopback."""

import socket
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

import orjson

from benchmarks.server.loop import Loop, connect

REQUESTS_PER_SECOND = 90  # on each connection, where the server allows 100
MOST_VISITS = 30_000

_PONG = b'{"type":"pong"'
_LONGEST_WORD = 20


def request(type: str, **fields: object) -> bytes:
    return orjson.dumps({"type": type, **fields}) + b"\n"


def join(room: str, **fields: object) -> bytes:
    return request("join", version=1, room=room, **fields)


class Busy:
    """These are the connections of one address. `counts` says what the server did for them."""

    def __init__(self, port: int, address: str) -> None:
        self.loop = Loop()
        self.counts: Counter[str] = Counter()
        self._port = port
        self.address = address
        self._buffer = memoryview(bytearray(1 << 20))

    def ask(self, *scripts: bytes, stay: bool = True) -> None:
        """Send each on a new connection, and return once all have been answered."""
        answered: list[socket.socket] = []
        for lines in scripts:
            self._open({_PONG: answered.append}).sendall(lines + request("ping"))
        self.loop.run_until(lambda: len(answered) == len(scripts), "the busy client's answers")
        if not stay:
            for connection in answered:
                self.loop.close(connection)

    def repeat(self, opening: bytes, lines: bytes) -> None:
        """Send the lines again as soon as they have been answered and the rate limit allows."""
        burst = lines + request("ping")
        pause_s, sent_at = burst.count(b"\n") / REQUESTS_PER_SECOND, 0.0

        def send(connection: socket.socket, data: bytes) -> None:
            nonlocal sent_at
            sent_at = time.monotonic()
            with suppress(OSError):
                connection.sendall(data)

        def again(connection: socket.socket) -> None:
            self.loop.at(sent_at + pause_s, lambda: send(connection, burst))

        def come_back() -> None:
            self.loop.later(0.1, lambda: self.repeat(opening, lines))

        send(self._open({_PONG: again}, come_back), opening + burst)

    def reply(self, opening: bytes, **replies: bytes) -> None:
        """Answer each event of these types with its lines."""

        def send(type: str, connection: socket.socket) -> None:
            self.counts[type] += 1
            connection.sendall(replies[type])

        self._open({b'{"type":"%s"' % type.encode(): partial(send, type) for type in replies}).sendall(
            opening
        )

    def keep_visiting(self, data: bytes, until: bytes = _PONG) -> None:
        """Connect, send, hang up on reading `until` or be hung up on, and begin again."""

        def leave(connection: socket.socket) -> None:
            self.loop.close(connection)
            again()

        def again() -> None:
            self.counts["visits"] += 1
            if self.counts["visits"] < MOST_VISITS:
                self.keep_visiting(data, until)

        with suppress(OSError):
            self._open({until: leave}, again).sendall(data)

    def never_read(self, opening: bytes, line: bytes) -> None:
        connection = connect(self._port, self.address)

        def send(data: bytes) -> None:
            try:
                connection.sendall(data)
            except OSError:
                self.counts["connections closed or blocked"] += 1
                return
            self.counts["requests left unread"] += 10
            self.loop.later(10 / REQUESTS_PER_SECOND, lambda: send(line * 10))

        send(opening + line * 10)

    def _open(
        self,
        on_word: Mapping[bytes, Callable[[socket.socket], None]],
        on_close: Callable[[], None] = lambda: None,
    ) -> socket.socket:
        connection, tail = connect(self._port, self.address), b""

        def read() -> None:
            nonlocal tail
            try:
                size = connection.recv_into(self._buffer)
            except BlockingIOError:
                return
            except OSError:
                size = 0
            if not size:
                self.counts["connections closed"] += 1
                self.loop.close(connection)
                on_close()
                return
            data, old = tail + self._buffer[:size].tobytes(), len(tail)
            tail = data[-_LONGEST_WORD:]  # a word may be split between two reads
            self.counts["bytes read"] += size
            self.counts["errors"] += data.count(b'{"type":"error', max(old - 13, 0))
            for word, react in on_word.items():
                if data.find(word, max(old + 1 - len(word), 0)) >= 0:
                    self.counts["answers"] += 1
                    react(connection)

        self.loop.watch(connection, read)
        return connection
