"""Assembles a dedicated server from its options: storage, rooms, ports and metrics."""

import gc
import logging
import sys
from contextlib import ExitStack

from twisted.internet.main import installReactor

from minepot.bots.odds_runners import WorkerOdds
from minepot.protocol import tls
from minepot.protocol.address import Address
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import get_reactor

from .config import ServerConfig
from .listener import Listener, listen
from .options import Options
from .room_log import log_facts
from .server import Server
from .storage.store import Retention, Store

log = logging.getLogger(__name__)


def prepare_process() -> Reactor:
    """Tune a process that will do nothing but serve, and return its reactor."""
    if sys.platform == "linux":
        from .reactor import ServerReactor

        installReactor(ServerReactor())
    # Nearly all garbage is freed by reference counts, and a full collection stalls every room.
    gc.freeze()
    gc.set_threshold(20_000)
    return get_reactor()


class Service:
    """Listening from the moment it is made. Raises `TlsError`, `StorageError` or `ListenError`."""

    def __init__(self, reactor: Reactor, options: Options, config: ServerConfig) -> None:
        self._reactor = reactor
        self.metrics_address: Address | None = None
        certificate = None
        if options.tls_cert and options.tls_key:
            certificate = tls.server_options(options.tls_cert, options.tls_key)
        with ExitStack() as opened:
            odds = WorkerOdds(reactor)
            opened.callback(odds.close)
            server = Server(reactor, config, odds, [log_facts])
            store = None
            if options.data:
                store = Store(options.data, reactor, Retention(options.keep_matches, options.keep_megabytes))
                opened.callback(store.close)
                server.observers.insert(0, store.observe)
            self.listener = Listener(reactor, server, options.host, options.port, certificate)
            if options.metrics_port is not None:
                self._serve_metrics(server, store, options.metrics_host, options.metrics_port, opened)
            if store:
                rooms = store.take_restored_rooms()
                server.restore(rooms)
                log.info("keeping data in %s; rooms restored: %d", options.data, len(rooms))
            self._opened = opened.pop_all()

    async def stop(self) -> None:
        log.info("shutting down")
        await self.listener.stop()
        self._opened.close()

    def _serve_metrics(
        self, server: Server, store: Store | None, host: str, port: int, opened: ExitStack
    ) -> None:
        from .metrics import Metrics  # the web stack costs 10 MB that most servers can keep

        metrics = Metrics(server, store)
        ports = listen(self._reactor, metrics.site(), host, port)
        self.metrics_address = Address(ports[0].getHost().host, ports[0].getHost().port)
        metrics.start()
        opened.callback(metrics.stop)
        for each in ports:
            opened.callback(each.stopListening)
