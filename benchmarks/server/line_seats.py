"""The driver's players for the servers that speak JSON: Minepot, over TCP and WebSocket, and the floor."""

from collections.abc import Callable
from typing import Any

import orjson

from benchmarks.server import frames
from benchmarks.server.driver import Seat, Table
from minepot.protocol import encode, requests
from minepot.protocol.client.channel import PING_INTERVAL_S
from minepot.protocol.settings import default_mines

_PICK = b'{"type":"pick","match":%d,"round":%d,"row":%d,"col":%d,"mine":%s}\n'
_PING = encode(requests.Ping())
_TYPE_STARTS = len(b'{"type":"')
_TYPE_ENDS = _TYPE_STARTS + 5  # enough of a type's name to tell them apart


class LineSeat(Seat):
    def send_pick(self, match: int, round_number: int, row: int, col: int, mine: bool) -> None:
        self.send(_PICK % (match, round_number, row, col, b"true" if mine else b"false"))


class FloorSeat(LineSeat):
    """The floor has no game, so a table opens its next round itself once all its picks are answered."""

    def __init__(self, table: Table, number: int) -> None:
        super().__init__(table, number)
        self._answers_owed = 0  # kept by the host

    def join(self) -> None:
        self.connect()
        self.driver.joined += 1

    def start_match(self) -> None:
        self.table.new_board()
        self._open_round()

    def receive(self, data: bytes) -> None:
        self.pick_confirmed()
        host = self.table.seats[0]
        assert isinstance(host, FloorSeat)
        host._answers_owed -= data.count(b"\n")
        if not host._answers_owed:
            host._open_round()

    def _open_round(self) -> None:
        table = self.table
        table.open_round((1, table.turn[1] + 1))
        self._answers_owed = len(table.seats)
        for seat in table.seats:
            seat.plan_pick(table.turn)


class MinepotSeat(LineSeat):
    """This parses only the lines that it acts on. It skips the rest by their first bytes."""

    def __init__(self, table: Table, number: int) -> None:
        super().__init__(table, number)
        self.on_timed_pong: Callable[[], None] | None = None  # for the answers to pings that have an id
        self._handlers = _HOST_HANDLERS if self.is_host else _HANDLERS
        self._token: str | None = None
        self._unfinished = b""
        self._skipping = False
        self._leaving = False
        self.driver.loop.later(self.driver.rng.random() * PING_INTERVAL_S, self._ping)

    def join(self) -> None:
        self._unfinished, self._skipping, self._leaving, self.may_pick = b"", False, False, False
        self.connect()
        self.send(encode(requests.Join(requests.VERSION, self.name, self.table.name, token=self._token)))

    def start_match(self) -> None:
        game = self.driver.game
        if self.table.turn == (0, 0):
            board: dict[str, Any] = {"rows": game.side, "cols": game.side}
            pace: dict[str, Any] = {"match_ms": 3_600_000, "round_ms": game.round_ms, "hold_ms": game.hold_ms}
            self.send(encode(requests.Configure(**board, mines=default_mines(**board), **pace)))
        self.send(encode(requests.Start()))

    def drop_and_resume(self) -> None:
        self.hang_up()
        self.driver.loop.later(0.25, self.join)

    def leave_and_be_replaced(self) -> None:
        self._leaving, self.may_pick = True, False
        self.send(encode(requests.Leave()))

    def receive(self, data: bytes) -> None:
        start = 0
        if self._skipping:
            if not (start := data.find(b"\n") + 1):
                return
            self._skipping = False
        elif self._unfinished:
            data, self._unfinished = self._unfinished + data, b""
        while start < len(data):
            handler = self._handlers.get(data[start + _TYPE_STARTS : start + _TYPE_ENDS])
            end = data.find(b"\n", start)
            if end < 0:
                if handler or len(data) - start < _TYPE_ENDS:
                    self._unfinished = data[start:]
                else:
                    self._skipping = True
                return
            if handler:
                handler(self, data[start:end])
            start = end + 1

    def _ping(self) -> None:
        self.send(_PING)
        self.driver.loop.later(PING_INTERVAL_S, self._ping)

    def _on_welcome(self, line: bytes) -> None:
        event = orjson.loads(line)
        self._token, self.may_pick = event["token"], event["you"]["role"] == "player"
        self.driver.joined += 1

    def _on_you(self, line: bytes) -> None:
        event = orjson.loads(line)
        self.may_pick = event["player"]["role"] == "player" and not self._leaving

    def _on_round(self, line: bytes) -> None:
        event = orjson.loads(line)
        turn = (event["match"], event["round"])
        if self.is_host:
            self.table.open_round(turn)
        self.plan_pick(turn)

    def _on_pong(self, line: bytes) -> None:
        if self.on_timed_pong and orjson.loads(line).get("id"):
            self.on_timed_pong()

    def _on_error(self, line: bytes) -> None:
        event = orjson.loads(line)
        self.driver.refusals[event["code"]] += 1

    def _on_bye(self, line: bytes) -> None:
        event = orjson.loads(line)
        if self._leaving and event["code"] == "left":
            self._token = None
            self.drop_and_resume()
        else:
            self.lose(event["code"])

    def _on_match(self, line: bytes) -> None:
        event = orjson.loads(line)
        self.table.new_board()
        self.table.reveal(cell for cell, char in enumerate("".join(event["board"])) if char != ".")

    def _on_reveal(self, line: bytes) -> None:
        event = orjson.loads(line)
        side = self.driver.game.side
        self.table.reveal([row * side + col for row, col, _ in event["cells"]])


class WebSocketSeat(MinepotSeat):
    def connect(self) -> None:
        super().connect()
        self._reader = frames.FrameReader(self._frame_received)
        super().send(frames.upgrade_request("/"))

    def send(self, data: bytes) -> None:
        super().send(frames.frame(frames.TEXT, data[:-1]))

    def receive(self, data: bytes) -> None:
        self._reader.feed(data)

    def _frame_received(self, kind: int, payload: bytes) -> None:
        """Only `standings` come in fragments, and their first is all that is needed."""
        if kind == frames.PING:
            super().send(frames.frame(frames.PONG, payload))
        elif handler := self._handlers.get(payload[_TYPE_STARTS:_TYPE_ENDS]):
            handler(self, payload)


_HANDLERS: dict[bytes, Callable[[MinepotSeat, bytes], None]] = {
    b"welco": MinepotSeat._on_welcome,
    b'you",': MinepotSeat._on_you,
    b"round": MinepotSeat._on_round,
    b"picke": lambda seat, line: seat.pick_confirmed(),
    b'pong"': MinepotSeat._on_pong,
    b"error": MinepotSeat._on_error,
    b'bye",': MinepotSeat._on_bye,
}
_HOST_HANDLERS = _HANDLERS | {
    b"match": MinepotSeat._on_match,
    b"revea": MinepotSeat._on_reveal,
    b"stand": lambda seat, line: seat.start_match(),
}
