"""`minepot serve`: a running server made from its options, with a log and metrics."""

import gc
import logging
import sys
from collections.abc import Mapping
from contextlib import ExitStack

from twisted.internet.main import installReactor

from minepot.protocol import tls
from minepot.protocol.address import Address
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import get_reactor

from ..config import ServerConfig
from ..net.listener import listen
from ..running import RunningServer
from ..storage.store import Retention
from .options import Options
from .room_log import log_facts

log = logging.getLogger(__name__)


def prepare_process() -> Reactor:
    """Tune a process that will do nothing but serve, and return its reactor."""
    if sys.platform == "linux":
        from ..net.reactor import ServerReactor

        installReactor(ServerReactor())
    # Nearly all garbage is freed by reference counts, and a full collection stalls every room.
    gc.freeze()
    gc.set_threshold(20_000)
    return get_reactor()


class DedicatedServer:
    """Listening from the moment it is made. Raises `TlsError`, `StorageError` or `ListenError`."""

    def __init__(
        self, reactor: Reactor, options: Options, config: ServerConfig, web_files: Mapping[str, bytes]
    ) -> None:
        self.metrics_address: Address | None = None
        self._reactor = reactor
        self._opened = ExitStack()
        certificate = None
        if options.tls_cert and options.tls_key:
            certificate = tls.server_options(options.tls_cert, options.tls_key)
        self.running = RunningServer(
            reactor,
            config,
            options.host,
            options.port,
            web_files=web_files if options.web else None,
            tls_options=certificate,
            data=options.data,
            retention=Retention(options.keep_matches, options.keep_megabytes),
            observers=[log_facts],
        )
        if store := self.running.service.store:
            log.info("keeping data in %s; rooms restored: %d", options.data, store.restored_count)
        if options.metrics_port is not None:
            self._serve_metrics(options.metrics_host, options.metrics_port)

    async def stop(self) -> None:
        log.info("shutting down")
        await self.running.stop()
        self._opened.close()

    def _serve_metrics(self, host: str, port: int) -> None:
        from .metrics import Metrics  # the web stack costs 10 MB that most servers can keep

        metrics = Metrics(self._reactor, self.running.service)
        ports = listen(self._reactor, metrics.site(), host, port)
        self.metrics_address = Address(ports[0].getHost().host, ports[0].getHost().port)
        metrics.start()
        self._opened.callback(metrics.stop)
        for each in ports:
            self._opened.callback(each.stopListening)
