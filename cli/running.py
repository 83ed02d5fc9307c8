"""Runs a command's work on the reactor."""

from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import click
from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning
from twisted.python.failure import Failure

from minepot.harness.children import end_with_parent
from minepot.protocol.runtime import Reactor
from minepot.protocol.status import ConnectionFailed
from minepot.protocol.tls import TlsError


def run_on_reactor(
    reactor: Reactor,
    work: Callable[[], Coroutine[Any, Any, object]],
    clean_up: Callable[[], Awaitable[object]],
) -> None:
    """Run `work` until it ends or SIGINT or SIGTERM comes, then `clean_up`. Raises what `work` raised."""
    failures: list[Failure] = []
    stopping = False

    def work_ended(result: object) -> None:
        if not stopping:
            if isinstance(result, Failure):
                failures.append(result)
            with suppress(ReactorNotRunning):  # a signal came in this same turn
                reactor.stop()

    async def stop() -> None:
        nonlocal stopping
        stopping = True
        await clean_up()

    reactor.callWhenRunning(lambda: Deferred.fromCoroutine(work()).addBoth(work_ended))
    reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(stop()))
    end_with_parent(lambda: reactor.callFromThread(work_ended, None))
    reactor.run()
    try:
        for failure in failures:
            failure.raiseException()
    except ConnectionFailed as failed:
        raise connection_mistake(failed) from None
    except TlsError as error:
        raise click.UsageError(str(error)) from None


def connection_mistake(failed: ConnectionFailed) -> click.ClickException:
    remedy = " Give it with --password." if failed.code == "bad_password" else ""
    return click.ClickException(failed.message + remedy)
