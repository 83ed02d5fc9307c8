"""One socket of the game's port: who its client is, what it speaks, and whether it may stay.

The first bytes choose a `Framing`, which turns bytes into messages: `Lines`, or an `HttpExchange` that either
answers and closes or hands over to a `WebSocket`. `Lines` and `WebSocket` carry a `Session`. Before those
bytes come any PROXY header, which names the address, and any TLS handshake.

From then on `TurnTaker` has each message handled. These rules hold throughout.

- A wait that is the server's doing does not time a connection out, unless it lasts for all of `silence_ms`.
- Its `SocketAccount` does all the counting against the address's share. The connection acts on the answers.
- A session past its address's limit has `RESUME_WAIT_S` to show a valid token, and gets nothing else.
- Where the page is served, a silent socket is closed without a `bye`. Browsers open spare sockets ahead of
  need, and would take that line for the answer to their next request. Only a full server says so at once.
"""

from collections.abc import Callable
from math import inf
from typing import Protocol

from twisted.internet import protocol
from twisted.internet.interfaces import IHandshakeListener
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.protocol.codes import ByeCode
from minepot.protocol.tls import explain_failed_handshake

from ..addresses import Forwarded, clean_address, is_within
from ..fairness.shares import KERNEL_BUFFER_BYTES
from ..fairness.sockets import EvictableSockets, SocketAccount
from ..sessions.admission import Admission
from ..sessions.session import Link, Session, explain_full_address
from .exchange import HttpExchange
from .framing import Framing, Lines
from .http import is_http
from .output import Output
from .rare_warnings import RareWarnings
from .site import Site
from .turns import TurnTaker

RESUME_WAIT_S = 1
MOST_TLS_REFUSALS = 8  # at a time, since each keeps a file open, past the limit, until its handshake is over


class Pool(Protocol):
    admission: Admission
    site: Site | None
    encrypted: bool
    evictable: EvictableSockets
    warnings: RareWarnings
    open_session: Callable[..., Session]

    @property
    def limit(self) -> int: ...

    def __len__(self) -> int: ...

    def enter(self, connection: "Connection") -> None: ...

    def leave(self, connection: "Connection") -> None: ...


@implementer(IHandshakeListener)
class Connection(TurnTaker):
    def __init__(self, pool: Pool) -> None:
        super().__init__(pool.admission.clock, encrypted=pool.encrypted)
        self._pool = pool
        self._admission = pool.admission
        self._opened_at = pool.admission.clock.seconds()
        self._first_bytes = b""

    # Opening

    def connectionMade(self) -> None:
        pool = self._pool
        self.transport.setTcpNoDelay(True)
        self.output = Output(self.transport, self._check_backlog)
        self.account = SocketAccount(self._admission.shares.of(None), pool.evictable, self.abort)
        pool.enter(self)
        if not self._admission.config.now.proxy_protocol:
            self._identify_once()
        if not self.closed and len(pool) > pool.limit and not pool.evictable.make_space_for(self.account):
            self._refuse(f"This server has its limit of {pool.limit:,} connections. Try again later.")
        elif not self.closed and self._address and pool.site is None:
            self._switch_to(Lines(self, self._address))

    def _identify_once(self) -> None:
        """Behind the PROXY protocol, the address is not known until bytes have come."""
        if self._address or self.closed:
            return
        try:
            self._address = clean_address(self.transport.getPeer().host)
        except (ValueError, AttributeError):  # a proxy's header can name anything
            self.abort()
            return
        pool, config = self._pool, self._admission.config.now
        if config.proxy_protocol:
            self._address = Forwarded(self._address)
        share = self._admission.shares.of(self._address)
        is_full = share.at_socket_limit(pool.limit, encrypted=pool.encrypted)
        self.act_for(self._address)
        if is_full and not is_within(self._address, config.trusted_proxies):
            if pool.encrypted:  # a bye would need a handshake, and hold its buffers meanwhile
                self.abort()
            else:
                self.say_bye("server_full", explain_full_address(config.limits))

    def _refuse(self, message: str) -> None:
        if self._pool.encrypted and len(self._pool) > self._pool.limit + MOST_TLS_REFUSALS:
            self.abort()
        else:
            self._framing = Lines(self, self._address)
            self.say_bye("server_full", message)

    def act_for(self, address: str | None) -> None:
        self.account.move_to(self._admission.shares.of(address))
        if not self.account.share.exempt:
            self.output.limit_kernel_buffer(KERNEL_BUFFER_BYTES)

    def shake_hands(self, step: Callable[[], None]) -> None:
        """Take one step of the TLS handshake, in the address's turn."""
        asked_at = self._admission.clock.seconds()

        def take_step() -> None:
            self._opened_at += self._admission.clock.seconds() - asked_at  # the wait was not the client's
            step()

        self._identify_once()
        self._shake_hands_in_turn(take_step)

    def handshakeCompleted(self) -> None:
        self.is_shaking_hands = False

    def _choose_framing(self, data: bytes) -> None:
        self._identify_once()
        if self.closed:
            return
        self._first_bytes += data
        pool, first_bytes = self._pool, self._first_bytes
        http = pool.site is not None and is_http(first_bytes)
        if http is None:  # too few bytes to tell
            return
        if http and pool.site and self._address:
            self._framing = HttpExchange(
                self, pool.site, self._admission, pool.warnings, self._address, self._switch_to
            )
        else:
            self._switch_to(Lines(self, self._address))
        self._first_bytes = b""
        self.dataReceived(first_bytes)

    def open_session(self, link: Link, address: str | None, url_room: str | None) -> Session:
        if self._framing:  # a WebSocket cannot join before its upgrade, which may have had to wait
            self._opened_at = self._admission.clock.seconds()
        self.session = self._pool.open_session(
            link, self._admission, self.account, address, self._opened_at, url_room
        )
        return self.session

    def _switch_to(self, framing: Framing, unread: bytes = b"") -> None:
        """Go on with a framing that has opened its session."""
        self._framing = framing
        framing.feed(unread)
        if self.account.claim_session():
            return
        if self.account.share.seats:
            self._timer.set(RESUME_WAIT_S, self._end_unless_resumed)
        else:  # it has no seat to resume
            self._end_unless_resumed()

    def _end_unless_resumed(self) -> None:
        if self._turn_is_due and self.account.share.seats:
            self._timer.set(RESUME_WAIT_S, self._end_unless_resumed)
        elif not self.account.claim_session():
            self.say_bye("server_full", explain_full_address(self._admission.config.now.limits))

    # Ending

    def _check_backlog(self, stuck_bytes: int) -> None:
        """Only what has outlasted a flush counts against the share: any client lags behind one broadcast."""
        if self.closed:
            return
        limit = self._admission.config.now.limits.unsent_bytes
        if self.account.leaves_too_much_unread(stuck_bytes) or self.output.size > limit:
            message = f"You left {self.output.size:,} bytes unread. Read what the server sends, as it comes."
            self._timer.set(0, lambda: self.say_bye("too_slow", message))  # a broadcast may be under way

    def check_liveness(self, now: float) -> float:
        """End the connection if its time is up, and return when to look again."""
        limits = self._admission.config.now.limits
        if self.closed:
            return inf
        if self.session is None or self._framing is None:
            join_by = self._opened_at + limits.join_ms / 1000
            if now >= join_by and not (self._turn_is_due and now < join_by + limits.silence_ms / 1000):
                self.say_bye("timeout", f"Join a room within {limits.join_ms / 1000:g} s.")
            return join_by
        heard_at, silence_s = self.session.heard_at, limits.silence_ms / 1000
        if self._turn_is_due and now < heard_at + silence_s:  # it has spoken, and it is we who are late
            return now
        due = self.session.check_liveness(now)
        return due if self.closed else min(due, heard_at + self._framing.nudge(now - heard_at, silence_s))

    def say_bye(self, code: ByeCode, message: str) -> None:
        if self._framing is None and not self.closed and (self._first_bytes or self._pool.site is None):
            self._framing = Lines(self, self._address)  # which opens a session
        if self.session:
            self.session.say_bye(code, message)
        else:
            self.close()

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        if self.is_shaking_hands and not self.closed and (why := explain_failed_handshake(reason.value)):
            self._pool.warnings.warn("handshake", f"a TLS handshake with {self._address} failed: {why}")
        super().connectionLost(reason)

    def _release(self) -> None:
        super()._release()
        self._pool.leave(self)
