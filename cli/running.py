"""Runs a command's work on the reactor."""

import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import click
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.error import ReactorNotRunning
from twisted.python.failure import Failure

from minepot.harness.children import end_with_parent
from minepot.protocol.client.status import ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.clock import Reactor

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_INTERRUPTED = object()


def run_on_reactor(
    reactor: Reactor,
    work: Callable[[], Coroutine[Any, Any, object]],
    clean_up: Callable[[], object] = lambda: None,
) -> bool:
    """Run `work` until it ends or a signal comes, then `clean_up`, which is awaited if it can be.

    Returns whether `work` got to its end, and raises what it raised.
    """
    endings: list[object] = []  # only the first counts: cleaning up may make the work fail

    def end(result: object) -> None:
        endings.append(result)
        with suppress(ReactorNotRunning):
            reactor.stop()

    def interrupt(*_: object) -> None:
        # First in line at once: a signal may end our children too, and that is no failure of theirs.
        endings.append(_INTERRUPTED)
        reactor.callFromThread(end, _INTERRUPTED)

    def take_signals() -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, interrupt)

    # Now, since Twisted would swallow a KeyboardInterrupt as it starts; and again after it has set its own.
    take_signals()
    reactor.callWhenRunning(take_signals)
    end_with_parent(interrupt)
    reactor.callWhenRunning(lambda: Deferred.fromCoroutine(work()).addBoth(end))
    reactor.addSystemEventTrigger("before", "shutdown", lambda: maybeDeferred(clean_up))
    reactor.run()
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)  # what is left is to end our children, and that is bounded

    ending = endings[0] if endings else _INTERRUPTED
    try:
        if isinstance(ending, Failure):
            ending.raiseException()
    except ConnectionFailed as failed:
        raise connection_mistake(failed) from None
    except TlsError as error:
        raise click.UsageError(str(error)) from None
    return ending is not _INTERRUPTED


def connection_mistake(failed: ConnectionFailed) -> click.ClickException:
    remedy = " Give it with --password." if failed.code == "bad_password" else ""
    return click.ClickException(failed.message + remedy)
