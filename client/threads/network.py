"""The reactor has its own thread, so pings go on and a hosted room runs whatever the interface does."""

import threading
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred, DeferredList, maybeDeferred
from twisted.python.failure import Failure

from minepot.protocol import Closed, ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.clock import Reactor

from .mailbox import Mailbox

_STOP_TIMEOUT_S = 5


class Network:
    """The interface's thread calls this object, and the work that it hands over runs on the reactor's."""

    def __init__(self, reactor: Reactor, mailbox: Mailbox) -> None:
        self.reactor = reactor
        self.mailbox = mailbox
        self._unfinished: set[Deferred[Any]] = set()
        self._thread = threading.Thread(target=reactor.run, args=(False,), name="reactor", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[], object]) -> None:
        self.reactor.callFromThread(work)

    def attempt(
        self, work: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[Closed], object]
    ) -> None:
        """Run `work`, which may return a Deferred. Then `done` or `failed` runs on the interface's thread."""

        def explain(failure: Failure) -> None:
            error = failure.value
            failure.trap(ConnectionFailed, TlsError)
            closed = error.closed if isinstance(error, ConnectionFailed) else Closed("tls_setup", str(error))
            self.mailbox.post(failed, closed)

        self.call(
            lambda: maybeDeferred(work).addCallbacks(lambda result: self.mailbox.post(done, result), explain)
        )

    def call_before_stop(self, work: Callable[[], Any]) -> None:
        """Run `work`, and let `stop` wait for it."""

        def start() -> None:
            job: Deferred[Any] = maybeDeferred(work)
            self._unfinished.add(job)
            job.addCallback(lambda _: self._unfinished.discard(job))

        self.call(start)

    def stop(self) -> None:
        self.call(lambda: DeferredList(list(self._unfinished)).addCallback(lambda _: self.reactor.stop()))
        self._thread.join(_STOP_TIMEOUT_S)
