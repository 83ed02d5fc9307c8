"""A worker process. It obeys pickled orders on standard input, and ends when that closes.

So it cannot outlive the process that started it, however that one ends.
"""

import gc
import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from random import Random
from typing import IO, Any, Literal

from twisted.internet.defer import Deferred, DeferredQueue
from twisted.logger import LogEvent, globalLogBeginner
from twisted.python.failure import Failure

from minepot.protocol.client import Client
from minepot.protocol.status import Closed, ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.children import take_stdin
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from .bot import Stage
from .meter import Meter
from .plan import Plan
from .swarm import Swarm

Order = Literal["probe", "begin", "read", "settle"]

LEAVE_GRACE_S = 4


class _Worker:
    def __init__(self, reactor: Reactor, plan: Plan, seats: range) -> None:
        self.orders: DeferredQueue[Order | None] = DeferredQueue()
        self._stage = Stage(reactor, plan, Meter(), Random())
        self._seats = seats
        self._swarm = Swarm(self._stage, seats)
        self._cpu_s = 0.0

    async def obey(self) -> None:
        while order := await self.orders.get():
            answer = await self._carry_out(order)
            with suppress(OSError):  # the parent has gone, and the next order says so
                sys.stdout.buffer.write(pickle.dumps(answer))
                sys.stdout.buffer.flush()
        await self._swarm.leave()

    def watch_log(self, event: LogEvent) -> None:
        """Twisted logs an exception in a callback and carries on. It must still fail the test."""
        if failure := event.get("log_failure"):
            self._stage.meter.fail(f"A bot raised {failure.type.__name__}: {failure.getErrorMessage()}")

    async def _carry_out(self, order: Order) -> object:
        if order == "probe":
            return await self._probe() if self._seats.start == 0 else None
        if order == "begin":
            self._cpu_s = time.process_time()
            self._swarm.begin()
            return None
        if order == "settle":
            await self._swarm.settle()
        before, self._cpu_s = self._cpu_s, time.process_time()
        return self._stage.meter.take(self._swarm.connections, self._cpu_s - before)

    async def _probe(self) -> Closed | TlsError | None:
        """Join once, so that a wrong address or password is tried once and not by every bot."""
        stage, plan = self._stage, self._stage.plan
        try:
            client = Client(
                stage.clock, plan.address_of(0), password=plan.password, bot=True, tls_ca=plan.tls_ca
            )
            await client.connect()
        except ConnectionFailed as failed:
            return Closed(failed.code, failed.message)
        except TlsError as error:
            return error
        await client.leave()
        return None


def _relay_orders(orders: IO[bytes], reactor: Reactor, worker: _Worker) -> None:
    with suppress(EOFError, OSError):
        while True:
            reactor.callFromThread(worker.orders.put, pickle.load(orders))
    reactor.callFromThread(worker.orders.put, None)
    time.sleep(LEAVE_GRACE_S)
    os._exit(1)


def _exit(result: object) -> None:
    """At once: there is nothing to save, and freeing thousands of bots one by one takes seconds."""
    if isinstance(result, Failure):
        print(f"{type(result.value).__name__}: {result.getErrorMessage()}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def main() -> None:
    raise_open_file_limit()
    gc.set_threshold(100_000, 50, 100)  # a full collection among thousands of bots would pass for latency
    reactor = get_reactor()
    orders = take_stdin()
    worker = _Worker(reactor, *pickle.load(orders))
    observers: Any = [worker.watch_log]
    globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
    threading.Thread(target=_relay_orders, args=(orders, reactor, worker), daemon=True).start()
    reactor.callWhenRunning(lambda: Deferred.fromCoroutine(worker.obey()).addBoth(_exit))
    reactor.run(installSignalHandlers=False)


if __name__ == "__main__":
    main()
