"""The driver's player for Colyseus: its matchmaking, and just enough of MessagePack."""

import struct
from contextlib import closing
from http.client import HTTPConnection

import orjson

from benchmarks.server import frames
from benchmarks.server.driver import Seat, Table
from benchmarks.server.loop import BenchmarkFailed
from minepot.protocol.settings import default_mines

_JOIN_ROOM, _ROOM_DATA, _ROOM_STATE, _ROOM_DATA_BYTES = 10, 13, 14, 17  # a Colyseus message's first byte


def _text(text: str) -> bytes:
    return bytes([0xA0 | len(text)]) + text.encode()


def _number(value: int) -> bytes:
    if isinstance(value, bool):
        return b"\xc3" if value else b"\xc2"
    return struct.pack(">BH", 0xCD, value)


def _message(kind: str, **fields: int) -> bytes:
    packed = [bytes([_ROOM_DATA]), _text(kind), bytes([0x80 | len(fields)])]
    for name, value in fields.items():
        packed += _text(name), _number(value)
    return b"".join(packed)


_PICKED = bytes([_ROOM_DATA]) + _text("picked")
_REFUSED = bytes([_ROOM_DATA]) + _text("refused")
_ROUND = bytes([_ROOM_DATA_BYTES]) + _text("round")


class ColyseusSeat(Seat):
    def __init__(self, table: Table, number: int) -> None:
        super().__init__(table, number)
        self._reader = frames.FrameReader(self._frame_received)

    def join(self) -> None:
        options = orjson.dumps({"table": self.table.name, "name": self.name})
        with closing(HTTPConnection("127.0.0.1", self.driver.port, timeout=30)) as http:
            http.request(
                "POST", "/matchmake/joinOrCreate/mines", options, {"Content-Type": "application/json"}
            )
            reservation = orjson.loads(http.getresponse().read())
        if "sessionId" not in reservation:
            raise BenchmarkFailed(f"Colyseus refused a seat: {reservation}")
        self.connect()
        self.send(
            frames.upgrade_request("/{processId}/{roomId}?sessionId={sessionId}".format_map(reservation))
        )

    def start_match(self) -> None:
        side, round_ms = self.driver.game.side, self.driver.game.round_ms
        self.table.new_board()
        self._send_frame(_message("start", side=side, mines=default_mines(side, side), roundMs=round_ms))

    def send_pick(self, match: int, round_number: int, row: int, col: int, mine: bool) -> None:
        self._send_frame(_message("pick", match=match, round=round_number, row=row, col=col, mine=mine))

    def receive(self, data: bytes) -> None:
        self._reader.feed(data)

    def _send_frame(self, payload: bytes, kind: int = frames.BINARY) -> None:
        self.send(frames.frame(kind, payload))

    def _frame_received(self, kind: int, payload: bytes) -> None:
        if kind == frames.PING:
            self._send_frame(payload, frames.PONG)
        elif kind == frames.CLOSE:
            self.lose("closed")
        elif payload.startswith(_PICKED):
            self.pick_confirmed()
        elif payload.startswith(_ROUND):
            self._round_opened(**orjson.loads(payload.removeprefix(_ROUND)))
        elif payload.startswith(_REFUSED):
            self.driver.refusals[payload[len(_REFUSED) + 1 :].decode()] += 1
        elif payload[0] == _JOIN_ROOM:
            self._send_frame(bytes([_JOIN_ROOM]))
        elif payload[0] == _ROOM_STATE:
            self.driver.joined += 1

    def _round_opened(self, round: int, match: int = 0, opened: tuple[int, ...] = ()) -> None:
        if not round:
            self.start_match()
            return
        self.table.reveal(opened)
        self.table.open_round((match, round))
        for seat in self.table.seats:
            seat.plan_pick((match, round))
