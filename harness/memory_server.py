"""The real server in memory, through all of its lives: it can be stopped, killed and started again."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from minepot.runtime.jobs import InlineJobs
from minepot.runtime.pending import PendingAction
from minepot.server.config import ServerConfig
from minepot.server.live.rooms import Observer
from minepot.server.net.pool import SHUTDOWN_GRACE_S
from minepot.server.ops.admin.handler import AdminHandler
from minepot.server.ops.admin.messages import Instruction
from minepot.server.ops.draining import Drain
from minepot.server.service import assemble
from minepot.server.storage.store import Store

from .memory_network import MemoryEndpoint
from .virtual_clock import VirtualClock

# These are fixed, so that every run is the same.
HOST_KEY = "the-host-key-of-a-server-in-memory"
_FIRST_UNIX_TIME = 1_800_000_000


class NotDone(Exception):
    """The server could not do what it was asked. The message says why."""


class _MortalClock:
    """The clock of one life of a server. When that ends, only the clients' timers go on."""

    def __init__(self, clock: VirtualClock) -> None:
        self.seconds = clock.seconds
        self.is_alive = True
        self._clock = clock

    def callLater(self, delay_s: float, action: Callable[[], object]) -> PendingAction:
        return self._clock.callLater(delay_s, lambda: self.is_alive and action())


class MemoryServer:
    """Only a server that `stores` can be restarted. It has the real store, in a temporary folder."""

    def __init__(
        self, clock: VirtualClock, config: ServerConfig, observers: Iterable[Observer], *, stores: bool
    ) -> None:
        self._clock = clock
        self._config = config
        self._observers = list(observers)
        self._folder: Path | None = None
        self._files = ExitStack()
        if stores:
            self._folder = Path(tempfile.mkdtemp(prefix="minepot-script-"))
            self._files.callback(shutil.rmtree, self._folder, ignore_errors=True)
        self._start()

    def endpoint(self, source: str) -> MemoryEndpoint:
        self._check_running()
        return MemoryEndpoint(self._clock, self._service, source)

    def carry_out(self, instruction: Instruction) -> None:
        """Do what `minepot admin` would."""
        self._check_running()
        reply = AdminHandler(self._service, self._drain, lambda: "").carry_out(instruction)
        self._clock.advance()
        if reply.outcome != "done":
            raise NotDone(f"the operator is told: {reply.message}")

    def restart(self, *, crash: bool, downtime_s: float) -> None:
        store = self._service.store
        assert store
        assert isinstance(self._life, _MortalClock)
        if crash:
            store.crash()
        else:
            self._stop()
            stopped_by = self._clock.seconds() + SHUTDOWN_GRACE_S
            while len(self._service.connections) and self._clock.seconds() < stopped_by:
                self._clock.advance_to_next_timer(SHUTDOWN_GRACE_S)
            store.close()
        self._life.is_alive = False
        for connection in self._service.connections:
            connection.transport.vanish()
        self._clock.advance(downtime_s)
        self._start()
        self._clock.advance()

    def close(self) -> None:
        self._files.close()

    def _start(self) -> None:
        clock, store = self._clock, None

        def calendar() -> float:
            return _FIRST_UNIX_TIME + clock.seconds()

        self._life = _MortalClock(clock) if self._folder else clock
        if self._folder:
            store = Store(self._folder, self._life, calendar=calendar)
            self._files.callback(store.crash)
        self._service = assemble(
            self._life,
            self._config,
            InlineJobs(),
            store=store,
            observers=self._observers,
            host_key=HOST_KEY,
            calendar=calendar,
        )
        self._drain = Drain(self._service, self._stop)
        self._is_running = True

    def _stop(self) -> None:
        if self._is_running:
            self._is_running = False
            self._drain.stop()
            self._service.shut_down()

    def _check_running(self) -> None:
        if not self._is_running:
            raise NotDone("the server has stopped, since its drain is over; to go on, write: server restarts")
