"""One client's requests and answers, and the limits on them. A session does not know what carries its lines.

A session starts without a seat, and may then only ping, list rooms or join. Once `Admission` has seated it,
its requests go to the room. It ends with a `bye` or with its connection, and its seat is then kept, offline.

Every message draws on a token bucket, whether or not it can be read, so that nonsense is not free. A refused
request gets an `error` and the session goes on. A broken limit gets a `bye`.

A request that needs a password hashed sets `waiting`, and the connection holds later ones back meanwhile.
"""

import logging
from collections.abc import Callable
from functools import partial
from math import ceil, inf
from typing import Protocol

from twisted.internet.defer import Deferred

from minepot.protocol import events, requests
from minepot.protocol.codec import DecodeError, decode_request, encode
from minepot.protocol.codes import ByeCode, Refusal
from minepot.protocol.names import MAIN_ROOM, clean_room_name

from ..config import Limits
from ..fairness.sockets import SocketAccount
from .admission import Admission, Place
from .passwords import NotYet
from .routing import routed_room

log = logging.getLogger(__name__)


def explain_full_address(limits: Limits) -> str:
    return (
        f"Your address has its limit of {limits.connections_per_address:,} connections. "
        "Close one, or ask the operator to raise connections_per_address."
    )


class Link(Protocol):
    @property
    def transport_name(self) -> str: ...

    def send(self, line: bytes, tail: bytes = b"", /) -> None: ...

    def flush(self) -> None: ...

    def close(self) -> None:
        """Send what is waiting, and then end."""


class _NoLink:
    """This stands in for a link that has gone."""

    transport_name = "none"

    def send(self, line: bytes, tail: bytes = b"", /) -> None:
        pass

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


class TokenBucket:
    """This is a session's rate limit. It holds a burst of requests, and refills steadily."""

    __slots__ = ("_spent", "_spent_at")

    def __init__(self, now: float) -> None:
        self._spent = 0.0
        self._spent_at = now

    def spend(self, requests: float, now: float, limits: Limits) -> bool:
        """Take that many requests out of the bucket, and say whether it held enough."""
        self._spent = max(self._spent - (now - self._spent_at) * limits.requests_per_second, 0) + requests
        self._spent_at = now
        return self._spent <= limits.request_burst


class Session:
    """A session occupies one room at most. `url_room` is the room that the transport itself has named."""

    def __init__(
        self,
        link: Link,
        admission: Admission,
        account: SocketAccount,
        address: str | None,
        opened_at: float,
        url_room: str | None,
    ) -> None:
        self.link = link
        self.flush = link.flush
        self.address = address
        self.closed = False
        self.place: Place | None = None
        self.waiting: Deferred[Callable[[], None]] | None = None  # fires with what finishes the request
        self.heard_at = self._opened_at = opened_at
        self._admission = admission
        self._account = account
        self._config = admission.config
        self._now = admission.clock.seconds
        self._default_room = url_room or MAIN_ROOM
        self._routed_room = url_room  # behind a proxy, the only room that it may join
        self._bucket = TokenBucket(opened_at)
        self._wrong_passwords = 0

    # As an occupant

    def deliver(self, event: events.Event | None, line: bytes, tail: bytes = b"") -> None:
        if not self.closed:
            self.link.send(line, tail)

    def dismiss(self, bye: events.Bye) -> None:
        if not self._is_seated():
            self.place = None
        self._part_with(bye)

    def _is_seated(self) -> bool:
        """A session that has lost its seat keeps its place for as long as the `bye` waits for the disk."""
        return self.place is not None and self.place[0].occupants.on(self.place[1]) is self

    # Ending

    def say_bye(self, code: ByeCode, message: str) -> None:
        self._part_with(events.Bye(code, message))

    def end(self) -> None:
        """Nothing more will be heard or said. The seat is kept, offline."""
        was_closed, self.closed = self.closed, True
        if self.place and not was_closed:
            # In its turn, like a request: it carries out all that is due in the room.
            self._account.share.take_turn(self._go_offline)

    def forget_link(self) -> None:
        """The link refers back to us, and such a cycle is freed only by a full collection, which is rare."""
        self.link = _NoLink()

    def _go_offline(self) -> None:
        if self.place:
            (room, seat), self.place = self.place, None
            if room.occupants.on(seat) is self:
                room.disconnect(seat)

    def check_liveness(self, now: float) -> float:
        """End the session if its time is up, and return when it could next be."""
        limits = self._config.now.limits
        join_s, silence_s = limits.join_ms / 1000, limits.silence_ms / 1000
        join_by = inf if self.place else self._opened_at + join_s
        speak_by = self.heard_at + silence_s
        if now >= join_by:
            self.say_bye("timeout", f"Join a room within {join_s:g} s.")
        elif now >= speak_by:
            self.say_bye("timeout", f"Nothing heard for {silence_s:g} s. Send pings.")
        return min(join_by, speak_by)

    def _part_with(self, bye: events.Bye) -> None:
        if self.closed:
            return
        self._admission.counts.byes[bye.code] += 1
        self.link.send(encode(bye))
        self.end()
        self.link.close()
        if bye.code in ("too_long", "too_fast", "too_slow"):
            fields = {"event": "dropped", "address": self.address}
            log.info("dropped %s: %s", self.address, bye.code, extra={"fields": fields})

    # Hearing

    @property
    def longest_line(self) -> int:
        return self._config.now.limits.line_bytes

    def refuse_long_line(self) -> None:
        self.say_bye("too_long", f"A request line is at most {self.longest_line:,} bytes.")

    def count_noise(self, worth: float) -> None:
        """Something came that is ignored, but is not free. `worth` is in requests."""
        self._spend(worth, self._now())

    def count_sign_of_life(self, worth: float = 1) -> None:
        self.heard_at = self._now()
        self._spend(worth, self.heard_at)

    def _spend(self, worth: float, now: float) -> None:
        limits = self._config.now.limits
        if not self._bucket.spend(worth, now, limits):
            self.say_bye("too_fast", f"Send at most {limits.requests_per_second} requests a second.")

    def receive(self, line: bytes) -> None:
        config = self._config.now
        if config.proxy_protocol and self._routed_room is None:
            self._routed_room = routed_room(line)
        try:
            request = decode_request(line)
        except DecodeError as error:
            self.count_sign_of_life()
            self._refuse(error.reply)
            return
        unmetered = request.id is not None and request.id in config.unmetered_ids
        self.count_sign_of_life(0 if unmetered else 1)
        self._answer(request)

    def _answer(self, request: requests.Request, failure: Refusal | None = None) -> None:
        try:
            if failure:
                raise failure
            if not self.closed:
                self._handle(request)
        except NotYet as wait:
            self.waiting = wait.done.addCallback(lambda failure: partial(self._answer, request, failure))
        except Refusal as refusal:
            self._refuse(
                events.Error(
                    refusal.code, refusal.message, request.type, request.id, refusal.detail, refusal.until
                )
            )

    def _refuse(self, error: events.Error) -> None:
        if not self.closed:
            self._admission.counts.refusals[error.code] += 1
            self._reply(encode(error))

    def _reply(self, line: bytes) -> None:
        if self.place:
            self.place[0].occupants.reply(self, line)
        else:
            self.link.send(line)

    def _handle(self, request: requests.Request) -> None:
        if self.place and not self._is_seated():
            return
        if isinstance(request, (requests.Join, requests.ListRooms)):
            self._handle_without_a_seat(request)
        elif self.place:
            if isinstance(request, (requests.AddBot, requests.SetAccess)):
                request = self._admission.vet(self.place, request, self.address)
            room, seat = self.place
            room.handle(seat, request)
        elif isinstance(request, requests.Ping):
            self.link.send(encode(events.Pong(request.id)))
        else:
            raise Refusal("not_joined", "Join a room first.")

    def _handle_without_a_seat(self, request: requests.Join | requests.ListRooms) -> None:
        resumes = isinstance(request, requests.Join) and request.token is not None  # its password is ignored
        limits = self._config.now.limits
        if not resumes and not self._account.claim_session():
            self.say_bye("server_full", explain_full_address(limits))
            return
        guesses = request.password or (isinstance(request, requests.Join) and request.host_key is not None)
        if guesses and not resumes and not self._admission.may_guess(self.address):
            most, minutes = limits.wrong_passwords_per_address, ceil(limits.wrong_password_window_ms / 60_000)
            self.say_bye(
                "too_fast", f"Your address gave {most:,} wrong passwords. Try again in {minutes} min."
            )
            return
        try:
            if isinstance(request, requests.ListRooms):
                self._reply(self._admission.list_rooms(request, self.address))
            else:
                self._join(request)
        except Refusal as refusal:
            if refusal.code == "bad_host_key" or (refusal.code == "bad_password" and request.password):
                self._wrong_passwords += 1
            if self._wrong_passwords <= limits.wrong_passwords:
                raise
            self.say_bye(
                "too_fast",
                f"That was more than {limits.wrong_passwords} wrong passwords. Ask for the right one.",
            )

    def _join(self, join: requests.Join) -> None:
        if self.place:
            raise Refusal("already_joined", "This connection has a seat. Open another for a second one.")
        name = self._default_room if join.room is None else clean_room_name(join.room)
        if self._config.now.proxy_protocol and name != self._routed_room:
            raise Refusal(
                "bad_room", "Behind a proxy, name the room once, plainly, in a connection's first line."
            )
        self.place = self._admission.admit(self, name, join, self.address)
        if self.place is None and not self.closed:  # its time ran out just as it was joined
            self.place = self._admission.admit(self, name, join, self.address)
        if self.place is None:
            self.say_bye("shutdown", "This room was closed by a fault in the server.")
        else:
            self._account.take_seat()
