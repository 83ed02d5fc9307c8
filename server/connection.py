"""One client's connection: lines in, lines out, and the limits that keep it from troubling anyone else."""

import logging
from ipaddress import IPv6Address, ip_address
from math import inf
from typing import TYPE_CHECKING, Any

from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.protocol import events, requests
from minepot.protocol.codec import DecodeError, decode_request, encode, routed_room
from minepot.protocol.codes import ByeCode, Refusal
from minepot.runtime.timer import Timer

from .allowance import Allowance
from .output import Output

if TYPE_CHECKING:
    from .live_room import LiveRoom
    from .room.seats import Seat
    from .server import Server

BLANK_LINES_PER_REQUEST = 64  # they are ignored, but an endless stream of them is not free
CLOSE_GRACE_S = 5  # for a client to read its `bye`; one that never reads would never close

log = logging.getLogger(__name__)


@implementer(IHalfCloseableProtocol)
class Connection(Protocol):
    transport: Any

    def __init__(self, server: "Server") -> None:
        self.closed = False
        self.address: str | None = None
        self.origin: str | None = None  # what the limits on an address count it under
        self.routed_room: str | None = None  # behind a proxy, the only room that it may join
        self.place: tuple[LiveRoom, Seat] | None = None
        self._server = server
        self._limits = server.config.limits
        self._timer = Timer(server.clock)  # the next turn at the waiting lines, or the end of the grace
        self._partial_line = b""
        self._waiting_lines: list[bytes] = []  # last first; at most one read's worth, as reading then pauses
        self._opened_at = self._heard_at = server.clock.seconds()
        self._allowance = Allowance(
            self._limits.request_burst, self._limits.requests_per_second, self._opened_at
        )
        self._wrong_passwords = 0

    # Opening and closing

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.output = Output(self.transport)
        self._server.connection_opened(self)
        if not self._server.config.proxy_protocol:
            self._identify()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop_serving()
        self.output.stopProducing()
        self._server.address_limits.connections.release(self.origin)
        self._server.connection_closed(self)

    def readConnectionLost(self) -> None:
        """The client has finished sending, as `nc` does, and may still read its answers."""
        self._close()

    def writeConnectionLost(self) -> None:
        pass

    def say_bye(self, code: ByeCode, message: str) -> None:
        self.dismiss(events.Bye(code, message))

    def dismiss(self, bye: events.Bye) -> None:
        if not self.closed:
            self._server.tally.byes[bye.code] += 1
            if bye.code in ("too_long", "too_fast", "too_slow"):
                log.info("dropped %s: %s", self.address, bye.code)
            self.output.add(encode(bye))
            self._close()

    def check_liveness(self, now: float) -> float:
        """End the connection if its time is up. Returns when it could next be."""
        join_s, silence_s = self._limits.join_ms / 1000, self._limits.silence_ms / 1000
        join_by: float = inf if self.place else self._opened_at + join_s
        speak_by: float = self._heard_at + silence_s
        if now >= join_by:
            self.say_bye("timeout", f"Join a room within {join_s:g} s.")
        elif now >= speak_by:
            self.say_bye("timeout", f"Nothing heard for {silence_s:g} s. Send pings.")
        return min(join_by, speak_by)

    def _identify(self) -> None:
        try:
            address = ip_address(self.transport.getPeer().host.partition("%")[0])
        except (ValueError, AttributeError):  # a proxy's header can name anything
            self._close()
            return
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        self.address, origin = str(address), self._server.address_limits.origin(address)
        if self._server.address_limits.connections.take(origin):
            self.origin = origin
        else:
            self.say_bye("server_full", "Your address has all the connections that this server allows it.")

    def _close(self) -> None:
        if not self.closed:
            self._stop_serving()
            self._timer.set(CLOSE_GRACE_S, self.transport.abortConnection)
            self.output.flush_and_close()

    def _stop_serving(self) -> None:
        self.closed = True
        self._timer.cancel()
        self._partial_line, self._waiting_lines = b"", []
        if self.place:
            (room, seat), self.place = self.place, None
            room.disconnect(seat)

    # Writing

    def flush(self) -> None:
        self.output.flush()
        if self.output.size > self._limits.unsent_bytes and not self.closed:
            # Not now: our room may be in the middle of a broadcast.
            self._timer.set(0, lambda: self.say_bye("too_slow", "You are not reading what the server sends."))

    def _reply(self, event: events.Event) -> None:
        if isinstance(event, events.Error):
            self._server.tally.refusals[event.code] += 1
        self.output.add(encode(event))

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self.address is None:  # a proxy's header has only now been read
            self._identify()
        if self.closed:
            return
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        if self._is_too_long(self._partial_line):
            lines.append(self._partial_line)  # refused in its turn, after those before it
        wanted = [line for line in reversed(lines) if line.strip() or self._is_too_long(line)]
        blank_lines = len(lines) - len(wanted)
        if blank_lines and not self._within_rate(blank_lines / BLANK_LINES_PER_REQUEST):
            return
        self._waiting_lines[:0] = wanted
        self._take_turn()
        if self._waiting_lines:
            self.transport.pauseProducing()

    def _take_turn(self) -> None:
        """Handle one request. The next waits until the other connections have had a turn."""
        if self._waiting_lines:
            self._line_received(self._waiting_lines.pop())
        if self._waiting_lines:
            self._timer.set(0, self._take_later_turn)
        self.flush()

    def _take_later_turn(self) -> None:
        self._take_turn()
        if not (self._waiting_lines or self.closed):
            self.transport.resumeProducing()

    def _is_too_long(self, line: bytes) -> bool:
        return len(line) - line.endswith(b"\r") > self._limits.line_bytes

    def _line_received(self, line: bytes) -> None:
        if self._is_too_long(line):
            self.say_bye("too_long", f"A request line is at most {self._limits.line_bytes:,} bytes.")
            return
        if not self._within_rate(1):
            return
        self._heard_at = self._server.clock.seconds()
        if self._server.config.proxy_protocol and self.routed_room is None:
            self.routed_room = routed_room(line)
        try:
            request = decode_request(line)
        except DecodeError as error:
            self._reply(error.reply)
            return
        try:
            if isinstance(request, requests.Join | requests.ListRooms):
                self._handle_at_the_door(request)
            else:
                self._handle(request)
        except Refusal as refusal:
            self._reply(events.Error(refusal.code, refusal.message, request.type, request.id))

    def _within_rate(self, requests_made: float) -> bool:
        if not self._allowance.spend(requests_made, self._server.clock.seconds()):
            self.say_bye("too_fast", f"Send at most {self._limits.requests_per_second} requests a second.")
        return not self.closed

    def _handle(self, request: requests.SeatRequest | requests.AddBot) -> None:
        if self.place:
            room, seat = self.place
            room.handle(seat, request)
        elif isinstance(request, requests.Ping):
            self._reply(events.Pong(request.id))
        else:
            raise Refusal("not_joined", "Join a room first.")

    def _handle_at_the_door(self, request: requests.Join | requests.ListRooms) -> None:
        """These may carry a password. Past the limit even a right one fails, or guessing could go on."""
        address_limits = self._server.address_limits
        if request.password and not address_limits.may_guess(self.origin, self._heard_at):
            self.say_bye("too_fast", "Too many wrong passwords from your address. Try again later.")
            return
        try:
            if isinstance(request, requests.ListRooms):
                self._reply(self._server.list_rooms(request))
            elif self.place:
                raise Refusal("already_joined", "This connection has a seat. Open another for a second one.")
            else:
                self._server.admit(self, request)
        except Refusal as refusal:
            if refusal.code == "bad_password" and request.password:
                address_limits.guessed_wrong(self.origin, self._heard_at)
                self._wrong_passwords += 1
            if self._wrong_passwords <= self._limits.wrong_passwords:
                raise
            self.say_bye("too_fast", "Too many wrong passwords.")
