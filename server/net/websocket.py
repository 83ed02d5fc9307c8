"""The line protocol over a WebSocket: one JSON object to a text message. Compression is left off."""

from functools import lru_cache

from wsproto import events
from wsproto.connection import Connection, ConnectionState, ConnectionType
from wsproto.frame_protocol import CloseReason, FrameProtocol

from .framing import NOISE_PER_REQUEST, Wire


class WebSocket:
    """A framing, and its session's link. The handshake has been made."""

    transport_name = "websocket"

    def __init__(self, wire: Wire, address: str, room: str) -> None:
        self.flush = wire.output.flush
        self._wire = wire
        self._write = wire.output.add
        self._socket = Connection(ConnectionType.SERVER)
        self._next: events.Event | None = None  # parsed ahead, to know whether another turn is needed
        self._message = b""
        self._pinged = False
        self._session = wire.open_session(self, address, room)

    def send(self, line: bytes, tail: bytes = b"") -> None:
        if tail:
            self._write(_first_fragment(line), _last_fragment(tail))
        else:
            self._write(_frame(line))

    def close(self, code: int = CloseReason.NORMAL_CLOSURE) -> None:
        if self._socket.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
            self._write(self._socket.send(events.CloseConnection(code)))
        self._wire.close()

    def feed(self, data: bytes) -> None:
        self._socket.receive_data(data)

    def drop_input(self) -> None:
        self._socket, self._message = Connection(ConnectionType.SERVER), b""

    def step(self) -> bool:
        parsed = self._socket.events()
        event = self._next or next(parsed, None)
        if isinstance(event, (events.TextMessage, events.BytesMessage)):
            self._receive(event)
        elif isinstance(event, events.CloseConnection):  # the client's, or the parser's word on a bad frame
            self._session.end()
            self.close(event.code)
            return False
        elif isinstance(event, (events.Ping, events.Pong)):
            if isinstance(event, events.Ping) and self._socket.state is ConnectionState.OPEN:
                self._write(self._socket.send(event.response()))
            self._session.count_sign_of_life()
        self._pinged = False
        self._next = next(parsed, None)
        return self._next is not None

    def nudge(self, silent_s: float, allowed_s: float) -> float:
        """A browser answers this ping by itself, even from a background tab whose timers have stopped."""
        if silent_s < allowed_s / 2:
            return allowed_s / 2
        if not self._pinged and self._socket.state is ConnectionState.OPEN:
            self._pinged = True
            self._write(self._socket.send(events.Ping()))
            self.flush()
        return min(silent_s + allowed_s / 2, allowed_s)

    def _receive(self, part: events.TextMessage | events.BytesMessage) -> None:
        session = self._session
        self._message += part.data.encode() if isinstance(part.data, str) else part.data
        if len(self._message) > session.longest_line:
            session.refuse_long_line()
        elif not part.message_finished:
            session.count_noise(1 / NOISE_PER_REQUEST)
        else:
            message, self._message = self._message, b""
            if message.strip():
                session.receive(message)
            else:
                session.count_noise(1 / NOISE_PER_REQUEST)


# A server's frames are not masked, so a broadcast's frame is one object for the whole room, as its line is.

_WHOLE_MESSAGES = FrameProtocol(client=False, extensions=[])


@lru_cache(maxsize=1)
def _frame(line: bytes) -> bytes:
    return bytes(_WHOLE_MESSAGES.send_data(line[:-1].decode()))


@lru_cache(maxsize=1)
def _first_fragment(head: bytes) -> bytes:
    return bytes(FrameProtocol(client=False, extensions=[]).send_data(head.decode(), fin=False))


def _last_fragment(tail: bytes) -> bytes:
    frames = FrameProtocol(client=False, extensions=[])
    frames.send_data("", fin=False)  # so that the next one is a continuation
    return bytes(frames.send_data(tail[:-1].decode()))
