"""The line protocol over a WebSocket: one JSON object to a text message. Compression is left off.

The websockets library parses what comes in, with one exception. Nearly every read is one small text frame and
nothing else, and such a frame is unmasked here, which is much quicker. That is right only while the library
is between messages, so the bytes that it holds are counted.
"""

from collections.abc import Iterable
from functools import lru_cache

from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeader, PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN, SERVER, Protocol
from websockets.server import ServerProtocol

from .framing import NOISE_PER_REQUEST, Wire

_PIECE_BYTES = 256  # parsed at a time, since a whole read may hold thousands of frames

# A frame's first byte says whether it is final, and its kind. Its second has the mask's bit and a small size.
_FINAL_TEXT, _MASKED, _SMALL_BYTES = 0x81, 0x80, 125
_SMALL_HEAD_BYTES = 6  # those two and the mask


def accept_handshake(path: str, headers: Iterable[tuple[str, str]]) -> bytes | None:
    """Return the answer that opens a WebSocket, or None if the request is not fit for one."""
    try:
        response = ServerProtocol().accept(Request(path, Headers(headers)))
    except InvalidHeader:
        return None
    return response.serialize() if response.status_code == 101 else None


class WebSocket:
    """This is a framing, and its session's link. The handshake has been made."""

    transport_name = "websocket"

    def __init__(self, wire: Wire, address: str, room: str) -> None:
        self.flush = wire.output.flush
        self._wire = wire
        self._write = wire.output.add
        self._unread = b""
        self._frames: list[Frame] = []  # parsed, and not yet handled
        self._unparsed_bytes = 0  # that the library holds, of a frame that is not yet whole
        self._message: bytes | None = None  # the fragments so far, of one that is under way
        self._pinged = False
        self._session = wire.open_session(self, address, room)
        self._socket = Protocol(SERVER, max_size=self._session.longest_line)
        self._small_bytes = min(_SMALL_BYTES, self._session.longest_line)

    def send(self, line: bytes, tail: bytes = b"") -> None:
        if tail:
            self._write(_first_fragment(line), Frame(Opcode.CONT, tail[:-1]).serialize(mask=False))
        else:
            self._write(_whole_message(line))

    def close(self) -> None:
        if self._socket.state is OPEN:
            self._socket.send_close(CloseCode.NORMAL_CLOSURE)
        self._write_control_frames()
        self._wire.close()

    def feed(self, data: bytes) -> None:
        self._unread += data

    def drop_input(self) -> None:
        self._socket.fail(CloseCode.ABNORMAL_CLOSURE)  # which empties its buffer
        self._socket.parser.close()  # a generator that refers back to it
        self._unread, self._frames, self._message = b"", [], None

    def step(self) -> bool:
        socket = self._socket
        if self._has_one_small_message():
            frame, self._unread, self._pinged = self._unread, b"", False
            self._receive(apply_mask(frame[_SMALL_HEAD_BYTES:], frame[2:_SMALL_HEAD_BYTES]))
            return False
        if not self._frames:
            piece, self._unread = self._unread[:_PIECE_BYTES], self._unread[_PIECE_BYTES:]
            socket.receive_data(piece)
            self._frames = socket.events_received()  # type: ignore[assignment]  # the handshake is past
            self._unparsed_bytes += len(piece) - sum(map(_size_on_the_wire, self._frames))
        if self._frames:
            self._pinged = False
            self._handle(self._frames.pop(0))
        if socket.close_sent and not self._frames:  # the client has closed, or has sent a bad frame
            self._end()
            return False
        return bool(self._frames or self._unread)

    def nudge(self, silent_s: float, allowed_s: float) -> float:
        """A browser answers this ping by itself, even from a background tab whose timers have stopped."""
        if silent_s < allowed_s / 2:
            return allowed_s / 2
        if not self._pinged and self._socket.state is OPEN:
            self._pinged = True
            self._socket.send_ping(b"")
            self._write_control_frames()
            self.flush()
        return min(silent_s + allowed_s / 2, allowed_s)

    def _has_one_small_message(self) -> bool:
        data = self._unread
        size = len(data) - _SMALL_HEAD_BYTES
        return (
            0 <= size <= self._small_bytes
            and data[0] == _FINAL_TEXT
            and data[1] == _MASKED | size
            and not (self._frames or self._unparsed_bytes)
            and self._message is None
            and self._socket.state is OPEN
        )

    def _handle(self, frame: Frame) -> None:
        session = self._session
        if frame.opcode >= Opcode.CLOSE:
            if self._socket.state is OPEN:  # otherwise they end in a close frame, which has to come last
                self._write_control_frames()
            session.count_sign_of_life()
        elif not frame.fin:
            self._message = (self._message or b"") + frame.data
            session.count_noise(1 / NOISE_PER_REQUEST)
        else:
            message, self._message = (self._message or b"") + frame.data, None
            self._receive(message)

    def _receive(self, message: bytes) -> None:
        if message.strip():
            self._session.receive(message)
        else:
            self._session.count_noise(1 / NOISE_PER_REQUEST)

    def _end(self) -> None:
        if isinstance(self._socket.parser_exc, PayloadTooBig):
            self._session.refuse_long_line()
        elif not self._session.closed:
            self._session.end()
            self.close()

    def _write_control_frames(self) -> None:
        self._write(b"".join(self._socket.data_to_send()))


def _size_on_the_wire(frame: Frame) -> int:
    """A client that spells a size at needless length sent more, and so never gets the quick way again."""
    size = len(frame.data)
    return _SMALL_HEAD_BYTES + size + (0 if size <= _SMALL_BYTES else 2 if size < 2**16 else 8)


# A server's frames are not masked, so a broadcast's frame is one object for the whole room, as its line is.


@lru_cache(maxsize=1)
def _whole_message(line: bytes) -> bytes:
    size = len(line) - 1
    if size <= _SMALL_BYTES:
        return b"%c%c%b" % (_FINAL_TEXT, size, line[:-1])
    return Frame(Opcode.TEXT, line[:-1]).serialize(mask=False)


@lru_cache(maxsize=1)
def _first_fragment(head: bytes) -> bytes:
    return Frame(Opcode.TEXT, head, fin=False).serialize(mask=False)
