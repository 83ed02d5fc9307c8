"""One socket: it finds out what its client speaks, and has each message handled in its address's turn."""

from math import inf
from typing import Any, Protocol

from twisted.internet import protocol
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.python.failure import Failure
from zope.interface import implementer

from minepot.protocol.codes import ByeCode
from minepot.runtime.timer import Timer

from ..addresses import clean_address, is_within
from ..counts import log_fault
from ..fairness.shares import Held
from ..sessions.admission import Admission
from ..sessions.session import Link, Session
from .exchange import HttpExchange
from .framing import Framing, Lines
from .http import is_http
from .output import Output
from .rare_warnings import RareWarnings
from .site import Site

CLOSE_GRACE_S = 5  # for a client to read its `bye`; one that never reads would never close
CROWDED_WAIT_S = 1  # for a silent socket past its address's limit to prove that it only wants the page

_ADDRESS_IS_FULL = "Your address has all the connections that this server allows it."


class Pool(Protocol):
    admission: Admission
    site: Site | None
    encrypted: bool
    warnings: RareWarnings

    @property
    def limit(self) -> int: ...

    def enter(self, connection: "Connection") -> bool:
        """Whether there is room for it."""
        ...

    def leave(self, connection: "Connection") -> None: ...


@implementer(IHalfCloseableProtocol)
class Connection(protocol.Protocol):
    transport: Any
    output: Output

    def __init__(self, pool: Pool) -> None:
        self.closed = False
        self.session: Session | None = None
        self._pool = pool
        self._admission = admission = pool.admission
        self._opened_at = admission.clock.seconds()
        self._timer = Timer(admission.clock)  # for whatever will end it
        self._turn_timer = Timer(admission.clock)
        self._address: str | None = None
        self._share = admission.shares.of(None)
        self._counted_as: Held | None = None
        self._framing: Framing | None = None
        self._first_bytes = b""
        self._turn_is_due = False
        self._reading = True
        self._stuck_bytes = 0  # as counted against the share

    # Opening

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.output = Output(self.transport, self._check_backlog)
        if not self._pool.enter(self):
            self.say_bye("server_full", "This server has all the connections that it can take.")
        elif not self._admission.config.now.proxy_protocol:
            self._identify()

    def _identify(self) -> None:
        try:
            self._address = clean_address(self.transport.getPeer().host)
        except (ValueError, AttributeError):  # a proxy's header can name anything
            self.close()
            return
        self._share = share = self._admission.shares.of(self._address)
        is_proxy = is_within(self._address, self._admission.config.now.trusted_proxies)
        if share.at_socket_limit(self._pool.limit, encrypted=self._pool.encrypted) and not is_proxy:
            self.say_bye("server_full", _ADDRESS_IS_FULL)
            if self._pool.encrypted:  # the bye would need a handshake, and hold its buffers meanwhile
                self.transport.abortConnection()
        elif self._pool.site is None:
            self._switch_to(Lines(self, self._address))
        else:
            if share.at_session_limit(with_silent=True) and not is_proxy:
                self._timer.set(CROWDED_WAIT_S, lambda: self.say_bye("server_full", _ADDRESS_IS_FULL))
            self._count_as("silent")

    def _choose_framing(self, first_bytes: bytes) -> None:
        http = is_http(first_bytes)
        if http is None:
            self._first_bytes = first_bytes
            return
        self._timer.cancel()
        if http and self._pool.site and self._address:
            self._count_as("passing")
            self._framing = HttpExchange(
                self, self._pool.site, self._admission, self._pool.warnings, self._address, self._switch_to
            )
        else:
            self._switch_to(Lines(self, self._address))
        self.dataReceived(first_bytes)

    def _switch_to(self, framing: Framing, unread: bytes = b"") -> None:
        """To a framing that has opened its session."""
        self._framing = framing
        if self._counted_as != "session":
            self.say_bye("server_full", _ADDRESS_IS_FULL)
        elif unread:
            framing.feed(unread)

    def act_for(self, address: str | None) -> None:
        self._count_as(None)
        self._share = self._admission.shares.of(address)
        self._count_as("passing")

    def open_session(self, link: Link, address: str | None, url_room: str | None) -> Session:
        self._count_as("passing" if self._share.at_session_limit() else "session")
        self.session = Session(link, self._admission, address, self._opened_at, url_room)
        return self.session

    def _count_as(self, what: Held | None) -> None:
        if self._counted_as:
            self._share.count(self._counted_as, -1)
        if what:
            self._share.count(what, 1)
        self._counted_as = what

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
        if not self._turn_is_due:
            self._turn_is_due = True
            self._share.take_turn(self._take_turn)
        if self._turn_is_due and self._reading and not self.closed:  # so only one read is ever held
            self._reading = False
            self.transport.pauseProducing()

    def _take_turn(self) -> None:
        """Handle one message. The next waits until the other connections have had a turn."""
        if self.closed or self._framing is None:
            return
        try:
            more = self._framing.step()
        except Exception:
            log_fault(f"dropped {self._address}: a fault in the server")
            self.close()
            return
        self.output.flush()
        if more and not self.closed:
            self._turn_timer.set(0, lambda: self._share.take_turn(self._take_turn))
            return
        self._turn_is_due = False
        self._read_on()

    def _read_on(self) -> None:
        if not self._reading:
            self._reading = True
            self.transport.resumeProducing()

    # Writing

    def _check_backlog(self, stuck_bytes: int) -> None:
        """Only what has outlasted a flush counts against the share: any client lags behind one broadcast."""
        if self.closed:
            return
        self._share.count("unsent_bytes", stuck_bytes - self._stuck_bytes)
        self._stuck_bytes = stuck_bytes
        limit = self._admission.config.now.limits.unsent_bytes
        if self.output.size > limit or self._share.is_over_unsent_limit(stuck_bytes):
            # Not now: our room may be in the middle of a broadcast.
            self._timer.set(0, lambda: self.say_bye("too_slow", "You are not reading what the server sends."))

    # Closing

    def check_liveness(self, now: float) -> float:
        """End the connection if its time is up. Returns when to look again."""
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
        if self._framing is None and not self.closed:
            self._framing = Lines(self, self._address)
        if self.session:
            self.session.say_bye(code, message)
        else:
            self.close()

    def close(self) -> None:
        if not self.closed:
            self._stop_serving()
            self._read_on()  # TLS waits to hear the client close too
            self._timer.set(CLOSE_GRACE_S, self.transport.abortConnection)
            self.output.flush_and_close()

    def readConnectionLost(self) -> None:
        """The client has finished sending, as `nc` does, and may still read its answers."""
        self.close()

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self._stop_serving()
        self.output.stopProducing()
        self._count_as(None)
        self._share.count("unsent_bytes", -self._stuck_bytes)
        self._pool.leave(self)
        if self.session:
            self.session.forget_link()

    def _stop_serving(self) -> None:
        self.closed = True
        self._timer.cancel()
        self._turn_timer.cancel()
        if self._framing:
            self._framing.drop_input()
        self._framing = None
        if self.session:
            self.session.end()
