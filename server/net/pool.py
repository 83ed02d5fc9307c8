"""All the open connections: how many there may be, which have gone silent, and ending them all."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import ServerFactory

from minepot.protocol.events import Bye
from minepot.runtime.timer import Timer

from ..fairness.sockets import EvictableSockets
from ..sessions.admission import Admission
from ..sessions.session import Session
from .connection import Connection
from .rare_warnings import RareWarnings
from .site import Site

LIVENESS_CHECK_S = 0.5  # at the most often: one pass over all is far cheaper than a timer for each
_CHECKS_PER_TURN = 250  # of that pass, which would otherwise hold up every room of a full server
SHUTDOWN_GRACE_S = 1


class ConnectionPool(ServerFactory):
    """This is a Twisted factory. Without a `site` it speaks plain lines only."""

    noisy = False

    def __init__(self, admission: Admission, site: Site | None) -> None:
        self.admission = admission
        self.site = site
        self.encrypted = False
        self.open_session: Callable[..., Session] = Session  # a trace puts its own here
        self.evictable = EvictableSockets()
        self.warnings = RareWarnings(admission.clock)
        self._open: dict[Connection, None] = {}
        self._spare_files: int | None = None
        self._timer = Timer(admission.clock)
        self._all_closed: Deferred[None] | None = None

    def __len__(self) -> int:
        return len(self._open)

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._open))

    @property
    def limit(self) -> int:
        configured = self.admission.config.now.limits.connections
        return min(configured, self._spare_files or configured)

    def serve_on(self, spare_files: int, *, encrypted: bool) -> None:
        """Learn what the listening port is like."""
        self.encrypted = encrypted
        self._spare_files = spare_files

    def buildProtocol(self, addr: IAddress | None) -> Connection:
        return Connection(self)

    def enter(self, connection: Connection) -> None:
        self._open[connection] = None
        if not self._timer.active:
            self._timer.set(LIVENESS_CHECK_S, self._check_liveness)

    def leave(self, connection: Connection) -> None:
        del self._open[connection]
        if not self._open:
            self._timer.cancel()
            if self._all_closed and not self._all_closed.called:
                self._all_closed.callback(None)

    def shut_down(self, bye: Bye) -> Deferred[None]:
        """Say `bye` to everyone. The result fires when all connections have closed."""
        for connection in self:
            connection.say_bye("shutdown", bye.message)
        if not self._open:
            return succeed(None)
        self._all_closed = self._all_closed or Deferred()
        self._timer.set(SHUTDOWN_GRACE_S, self._abort_all)
        return self._all_closed

    def _check_liveness(self) -> None:
        now, limits = self.admission.clock.seconds(), self.admission.config.now.limits
        newcomers_due = now + min(limits.join_ms, limits.silence_ms / 2) / 1000
        self._check_some(iter(self), newcomers_due)

    def _check_some(self, unchecked: Iterator[Connection], due: float) -> None:
        now, some = self.admission.clock.seconds(), list(islice(unchecked, _CHECKS_PER_TURN))
        due = min([due, *[connection.check_liveness(now) for connection in some]])
        if len(some) == _CHECKS_PER_TURN:
            self._timer.set(0, partial(self._check_some, unchecked, due))
        else:
            self._timer.set(max(due - now, LIVENESS_CHECK_S), self._check_liveness)

    def _abort_all(self) -> None:
        for connection in self:
            connection.abort()
