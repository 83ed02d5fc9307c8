"""A worker is a process that holds some of a load test's bots.

One process cannot drive as many connections as a server can answer, so `run` starts several. It writes
pickled messages to each one's standard input, and reads one pickled answer to each step from its standard
output. The first message is the plan, with this worker's seats. Then come the steps, in this order:

- `probe`: the first worker joins once, so that a wrong address or password fails before any bot starts.
- `begin`: the bots start to join. From here they play by themselves, on the worker's reactor.
- `read`, about once a second: the answer is all that was measured since the last reading.
- `finish`: the bots stop asking, and wait for the answers still owed. The answer is the last reading.

Workers never talk to each other. Readings hold histograms and not percentiles, so the parent can add them
up without error. A thread reads standard input, because on Windows the reactor cannot. When the input
closes, the bots leave and the process ends, by force after `LEAVE_GRACE_S`. So a worker cannot outlive its
parent, however that ends.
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

from minepot.protocol.client.client import Client
from minepot.protocol.client.status import Closed, ConnectionFailed
from minepot.protocol.tls import TlsError
from minepot.runtime.children import take_stdin
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import get_reactor, raise_open_file_limit

from .bot import BotContext
from .meter import Meter
from .plan import Plan
from .swarm import Swarm

Step = Literal["probe", "begin", "read", "finish"]

LEAVE_GRACE_S = 4


class _Worker:
    def __init__(self, reactor: Reactor, plan: Plan, seats: range) -> None:
        self.steps: DeferredQueue[Step | None] = DeferredQueue()
        self._context = BotContext(reactor, plan, Meter(plan.stall_s), Random())
        self._seats = seats
        self._swarm = Swarm(self._context, seats)
        self._cpu_s = 0.0

    async def run(self) -> None:
        while step := await self.steps.get():
            answer = await self._run_step(step)
            with suppress(OSError):  # the parent has gone, and the next step says so
                sys.stdout.buffer.write(pickle.dumps(answer))
                sys.stdout.buffer.flush()
        await self._swarm.leave()

    def watch_log(self, event: LogEvent) -> None:
        """Twisted logs an exception in a callback and carries on. It must still fail the test."""
        if failure := event.get("log_failure"):
            message = f"A bot raised {failure.type.__name__}: {failure.getErrorMessage()}"
            self._context.meter.fail("no bot or process fails", message)

    async def _run_step(self, step: Step) -> object:
        if step == "probe":
            return await self._probe() if self._seats.start == 0 else None
        if step == "begin":
            self._cpu_s = time.process_time()
            self._swarm.begin()
            return None
        if step == "finish":
            await self._swarm.finish()
        self._swarm.note_longest_wait()
        before, self._cpu_s = self._cpu_s, time.process_time()
        return self._context.meter.take(self._swarm.connections, self._cpu_s - before)

    async def _probe(self) -> Closed | TlsError | None:
        context, plan = self._context, self._context.plan
        try:
            client = Client(
                context.clock, plan.address_of(0), password=plan.password, bot=True, tls_ca=plan.tls_ca
            )
            await client.connect()
        except ConnectionFailed as failed:
            return Closed(failed.code, failed.message)
        except TlsError as error:
            return error
        await client.leave()
        return None


def _relay_steps(steps: IO[bytes], reactor: Reactor, worker: _Worker) -> None:
    with suppress(EOFError, OSError):
        while True:
            reactor.callFromThread(worker.steps.put, pickle.load(steps))
    reactor.callFromThread(worker.steps.put, None)
    time.sleep(LEAVE_GRACE_S)
    os._exit(1)


def _exit(result: object) -> None:
    """Exit at once. There is nothing to save, and freeing thousands of bots one by one takes seconds."""
    if isinstance(result, Failure):
        print(f"{type(result.value).__name__}: {result.getErrorMessage()}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def main() -> None:
    raise_open_file_limit()
    gc.set_threshold(100_000, 50, 100)  # a full collection among thousands of bots would pass for latency
    reactor = get_reactor()
    steps = take_stdin()
    worker = _Worker(reactor, *pickle.load(steps))
    observers: Any = [worker.watch_log]
    globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
    threading.Thread(target=_relay_steps, args=(steps, reactor, worker), daemon=True).start()
    reactor.callWhenRunning(lambda: Deferred.fromCoroutine(worker.run()).addBoth(_exit))
    reactor.run(installSignalHandlers=False)


if __name__ == "__main__":
    main()
