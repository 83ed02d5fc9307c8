"""One socket of the game's port: it finds out what its client speaks, and has each message handled in turn.

The first bytes choose a `Framing`, which turns bytes into messages: `Lines`, or an `HttpExchange` that either
answers and closes or hands over to a `WebSocket`. `Lines` and `WebSocket` carry a `Session`. Before those
bytes come any PROXY header, which names the address, and any TLS handshake.

`_State` lists what a connection can be doing, and what each state leads to.

These rules hold throughout.

- Messages are handled in the address's turn, one at a time, so that a burst cannot delay other players.
- While a turn is due the socket is not read, so the server holds one read at most and TCP slows the client.
  A wait that is the server's doing does not time a connection out, unless it lasts for all of `silence_ms`.
- Its `SocketAccount` does all the counting against the address's share. The connection acts on the answers.
- A session past its address's limit has `RESUME_WAIT_S` to show a valid token, and gets nothing else.
- Where the page is served, a silent socket is closed without a `bye`. Browsers open spare sockets ahead of
  need, and would take that line for the answer to their next request. Only a full server says so at once.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from math import inf
from typing import Any, Protocol

from twisted.internet import protocol
from twisted.internet.interfaces import IHalfCloseableProtocol, IHandshakeListener
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.protocol.codes import ByeCode
from minepot.protocol.tls import explain_failed_handshake
from minepot.runtime.timer import Timer

from ..addresses import Forwarded, clean_address, is_within
from ..counts import log_fault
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

CLOSE_GRACE_S = 5  # a client that never reads its `bye` would otherwise never close
RESUME_WAIT_S = 1
MOST_TLS_REFUSALS = 8  # at a time, since each keeps a file open, past the limit, until its handshake is over


class _State(Enum):
    """Any state before CLOSING can also end the connection: by CLOSING if we end it, and else by GONE."""

    READING = auto()  # all that came has been handled; more bytes lead to HANDLING
    HANDLING = auto()  # a light address's one message is handled at once; then READING, or else WAITING
    WAITING = auto()  # the socket is not read until the rest has had its turns; then READING
    FINISHING = auto()  # as WAITING, but the client has gone, and its `leave` must still count; then GONE
    CLOSING = auto()  # nothing more is handled, and the client has `CLOSE_GRACE_S` to read; then GONE
    GONE = auto()


READING, HANDLING, WAITING, FINISHING, CLOSING, GONE = _State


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


@implementer(IHalfCloseableProtocol, IHandshakeListener)
class Connection(protocol.Protocol):
    transport: Any
    output: Output
    account: SocketAccount

    def __init__(self, pool: Pool) -> None:
        self.is_shaking_hands = pool.encrypted
        self.session: Session | None = None
        self._pool = pool
        self._admission = admission = pool.admission
        self._opened_at = admission.clock.seconds()
        self._timer = Timer(admission.clock)  # for whatever will end it
        self._turn_timer = Timer(admission.clock)
        self._address: str | None = None
        self._framing: Framing | None = None
        self._first_bytes = b""
        self._state = READING

    @property
    def closed(self) -> bool:
        return self._state in (CLOSING, GONE)

    @property
    def _turn_is_due(self) -> bool:
        return self._state in (HANDLING, WAITING, FINISHING)

    # Opening

    def connectionMade(self) -> None:
        pool = self._pool
        self.transport.setTcpNoDelay(True)
        self.output = Output(self.transport, self._check_backlog)
        self.account = SocketAccount(self._admission.shares.of(None), pool.evictable, self.abort)
        pool.enter(self)
        if not self._admission.config.now.proxy_protocol:
            self._identify()
        if not self.closed and len(pool) > pool.limit and not pool.evictable.make_space_for(self.account):
            self._refuse(f"This server has its limit of {pool.limit:,} connections. Try again later.")
        elif not self.closed and self._address and pool.site is None:
            self._switch_to(Lines(self, self._address))

    def _identify(self) -> None:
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
            if self._state is WAITING:
                self._state = READING
            if self._state is not GONE:
                self.transport.resumeProducing()
                step()

        if self._address is None and not self.closed:
            self._identify()
        if not self.closed:  # one that was refused still shakes hands, to be told why
            self._state = WAITING
        self.transport.pauseProducing()
        self.account.share.take_turn(take_step)

    def handshakeCompleted(self) -> None:
        self.is_shaking_hands = False

    def _choose_framing(self, first_bytes: bytes) -> None:
        pool, self._first_bytes = self._pool, first_bytes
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

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self._address is None and not self.closed:  # a proxy's header has only now been read
            self._identify()
        if self.closed:
            return
        if self._framing is None:
            self._choose_framing(self._first_bytes + data)
            return
        self._framing.feed(data)
        if self._state is READING:
            self._state = HANDLING
            self._ask_for_a_turn()
        if self._state is HANDLING:
            self._state = WAITING
            self.transport.pauseProducing()

    def _ask_for_a_turn(self, finish: Callable[[], None] | None = None) -> None:
        self.account.share.take_turn(partial(self._take_turn, finish) if finish else self._take_turn)

    def _take_turn(self, finish: Callable[[], None] | None = None) -> None:
        """Handle one message, or `finish` one that had to wait. Before the next, others have a turn."""
        if self._framing is None:  # it has closed meanwhile
            return
        try:
            if finish:
                finish()
            more = finish is not None or self._framing.step()
        except Exception:
            log_fault(f"dropped {self._address}: a fault in the server")
            self.close()
            return
        self.output.flush()
        if self.closed:
            return
        if self.session and (waiting := self.session.waiting):
            self.session.waiting = None
            waiting.addCallback(self._ask_for_a_turn)
        elif more:
            self._turn_timer.set(0, self._ask_for_a_turn)
        elif self._state is FINISHING:
            self._release()
        else:
            self._read_on(READING)

    def _read_on(self, state: _State) -> None:
        was, self._state = self._state, state
        if was is WAITING:
            self.transport.resumeProducing()

    # Writing

    def _check_backlog(self, stuck_bytes: int) -> None:
        """Only what has outlasted a flush counts against the share: any client lags behind one broadcast."""
        if self.closed:
            return
        limit = self._admission.config.now.limits.unsent_bytes
        if self.account.leaves_too_much_unread(stuck_bytes) or self.output.size > limit:
            message = f"You left {self.output.size:,} bytes unread. Read what the server sends, as it comes."
            self._timer.set(0, lambda: self.say_bye("too_slow", message))  # a broadcast may be under way

    # Closing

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

    def close(self) -> None:
        if self._state is FINISHING:
            self._release()
        elif not self.closed:
            self._read_on(CLOSING)  # TLS waits to hear the client close too
            self._stop_serving()
            self.account.end_session(self.abort)
            self._timer.set(CLOSE_GRACE_S, self.transport.abortConnection)
            self.output.flush_and_close()

    def abort(self) -> None:
        if self._state is FINISHING:
            self._release()
        elif self._state is not GONE:
            self._state = CLOSING
            self._stop_serving()
            self.transport.abortConnection()

    def readConnectionLost(self) -> None:
        """The client has finished sending, as `nc` does, and may still read its answers."""
        if self.session and self.session.place:  # some may be waiting for the disk
            self.session.place[0].after_events(self.close)
        else:
            self.close()

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        if self.is_shaking_hands and not self.closed and (why := explain_failed_handshake(reason.value)):
            self._pool.warnings.warn("handshake", f"a TLS handshake with {self._address} failed: {why}")
        self.output.stopProducing()
        if self._turn_is_due and not self.is_shaking_hands:
            self._state = FINISHING
        else:
            self._release()

    def _release(self) -> None:
        self._state = GONE
        self._stop_serving()
        self.account.close()
        self._pool.leave(self)
        if self.session:
            self.session.forget_link()

    def _stop_serving(self) -> None:
        self._timer.cancel()
        self._turn_timer.cancel()
        if self._framing:
            self._framing.drop_input()
        self._framing = None
        if self.session:
            self.session.end()
