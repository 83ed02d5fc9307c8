"""What a connection and its framing ask of each other, and the framing of plain lines."""

import re
from typing import Protocol

from ..sessions.session import Link, Session
from .output import Output

NOISE_PER_REQUEST = 64  # blank lines and fragments are ignored, but an endless stream of them is not free

# JSON's white space only, which is all that a proxy skips to find the first line.
_BLANK_LINES = re.compile(rb"[ \t\r\n]*\n")


class Framing(Protocol):
    """A framing turns bytes into requests. It works only in `step`, for which the address is charged."""

    def feed(self, data: bytes) -> None: ...

    def drop_input(self) -> None:
        """The connection is closing, but its session holds on to us until the client has gone."""

    def step(self) -> bool:
        """Handle one message, if a whole one is there, and say whether another may be waiting."""
        ...

    def nudge(self, silent_s: float, allowed_s: float) -> float:
        """Ask a silent client for a sign of life, if there is a way, and return the silence to ask at."""
        return allowed_s


class Wire(Protocol):
    """This is a connection, as its framing sees it."""

    output: Output

    def close(self) -> None: ...

    def act_for(self, address: str | None) -> None:
        """Put the socket on the account of this player, who may be behind a proxy."""

    def open_session(self, link: Link, address: str | None, url_room: str | None) -> Session: ...


class Lines(Framing):
    """This is the framing of plain lines, and its session's link."""

    transport_name = "tcp"

    def __init__(self, wire: Wire, address: str | None) -> None:
        self.send = wire.output.add
        self.flush = wire.output.flush
        self.close = wire.close
        self._unread = bytearray()
        self._session = wire.open_session(self, address, None)

    def feed(self, data: bytes) -> None:
        self._unread += data

    def drop_input(self) -> None:
        self._unread.clear()

    def step(self) -> bool:
        unread, session = self._unread, self._session
        line_end = unread.find(b"\n")
        line = bytes(unread if line_end < 0 else unread[:line_end])
        if len(line.removesuffix(b"\r")) > session.longest_line:
            session.refuse_long_line()
        elif line_end < 0:
            return False
        elif blanks := _BLANK_LINES.match(unread):
            count = unread.count(b"\n", 0, blanks.end())
            del unread[: blanks.end()]
            session.count_noise(count / NOISE_PER_REQUEST)
        else:
            del unread[: line_end + 1]
            session.receive(line)
        return bool(unread)
