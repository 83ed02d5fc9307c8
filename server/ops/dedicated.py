"""`minepot serve` is a running server made from its configuration, with all that its operator needs."""

import gc
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout
from twisted.internet.defer import Deferred, DeferredLock

from minepot.protocol.address import Address
from minepot.protocol.tls import TlsError
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import get_reactor
from minepot.runtime.timer import Timer

from ..net.listener import ListenError, listen
from ..net.trace import traced_sessions
from ..running import RunningServer
from ..storage.database import FolderInUse
from ..storage.store import Retention
from .admin.handler import AdminHandler
from .admin.port import AdminPort
from .config_file import OptionsError
from .draining import Drain
from .host_links import HostLinks
from .logs import as_event, start_logging
from .reloading import Configuration
from .room_log import log_facts
from .trace_file import TraceFile

CERTIFICATE_CHECK_S = 24 * 3600

log = logging.getLogger(__name__)


def prepare_process() -> Reactor:
    """Tune a process that will do nothing but serve, and return its reactor."""
    # Nearly all garbage is freed by reference counts, and a collection stalls every room for as long as it
    # has objects to look at. So the young generations stay small, and a full collection is rare.
    gc.freeze()
    gc.set_threshold(4_000, 4, 125)
    return get_reactor()


class DedicatedServer:
    """The server logs and listens as soon as it is made, or raises with what the operator must mend."""

    def __init__(
        self, reactor: Reactor, configuration: Configuration, web_files: Mapping[str, bytes]
    ) -> None:
        options, certificate = configuration.options, configuration.certificate
        self.drained: Deferred[None] = Deferred()
        self.metrics_address: Address | None = None
        self.lost_data = False  # whether it had to stop while storage was failing
        self._reactor = reactor
        self._configuration = configuration
        self._log_writer = start_logging(options.log_format)
        self._stopping = False
        self._one_reload_at_a_time = DeferredLock()
        self._stopped_first = ExitStack()
        self._stopped_last = ExitStack()
        self.folder = folder = options.data_folder
        with _default_folder(None if options.data else folder):
            self.running = RunningServer(
                reactor,
                configuration.config,
                options.host,
                options.port,
                web_files=web_files if options.web else None,
                tls_options=certificate.tls_options if certificate else None,
                data=folder,
                retention=Retention(options.keep_matches, options.keep_megabytes),
                observers=[log_facts],
            )
        service = self.running.service
        self.host_links = HostLinks(self.running, folder)
        if options.trace:  # only now, when a new data folder can be known for one
            trace_file = TraceFile(options.trace)
            self._stopped_last.callback(trace_file.close)
            service.connections.open_session = traced_sessions(trace_file.write)
        if options.metrics_port is not None:
            self._serve_metrics(options.metrics_host, options.metrics_port)
        if folder and service.store:
            restored = service.store.restored_count
            log.info("keeping data in %s; rooms restored: %d", folder, restored, extra=as_event("restored"))
            drain = Drain(service, lambda: self.drained.callback(None))
            handler = AdminHandler(service, drain, self.reload, self.host_links)
            admin_port = AdminPort(reactor, folder, handler.answer)
            self._stopped_first.callback(drain.stop)
            self._stopped_first.callback(admin_port.close)
        self._certificate_timer = Timer(reactor)
        self._stopped_first.callback(self._certificate_timer.cancel)
        self._check_certificate()

    async def reload(self) -> str:
        """Read the configuration and the certificate again. Return what changed, or raise ValueError."""
        async with self._one_reload_at_a_time:
            return await self._reload()

    async def _reload(self) -> str:
        old = self._configuration
        try:
            new, held_back = old.read_again()
        except (OptionsError, TlsError) as error:
            log.error("not reloaded, so nothing has changed: %s", error, extra=as_event("reload_failed"))
            raise ValueError(f"Nothing has changed. {error}") from None
        await self.running.service.prepare_for(new.config)
        if self._stopping:
            raise ValueError("Nothing has changed. The server is stopping.")
        self._configuration = new
        self.running.service.reconfigure(new.config)
        changed = new.keys_changed_since(old)
        if new.certificate and new.certificate is not old.certificate:
            self.running.listener.renew_certificate(new.certificate.tls_options)
            changed.append("the certificate")
        summary = f"Reloaded {', '.join(changed)}." if changed else "Reloaded, and nothing was new."
        if held_back:
            summary += f" A restart is needed for: {', '.join(held_back)}."
        level = logging.WARNING if held_back else logging.INFO
        log.log(level, "%s", summary, extra=as_event("reloaded", changed=changed, needs_restart=held_back))
        self._check_certificate()
        return summary

    def reload_on_signal(self) -> None:
        if not self._stopping:
            reloaded = Deferred.fromCoroutine(self.reload())
            reloaded.addErrback(lambda failure: failure.trap(ValueError))  # it is in the log

    async def stop(self) -> None:
        log.info("shutting down", extra=as_event("shutdown"))
        self._stopping = True
        self._stopped_first.close()
        await self.running.stop()
        self._stopped_last.close()
        if (store := self.running.service.store) and store.unsaved:
            self.lost_data = True
            log.error(
                "storage was still failing, so this was not saved: %s. Check the disk before the next start",
                store.unsaved,
                extra=as_event("not_saved"),
            )

    def _check_certificate(self) -> None:
        if certificate := self._configuration.certificate:
            if warning := certificate.warning():
                log.warning("%s", warning, extra=as_event("certificate_expiry"))
            self._certificate_timer.set(CERTIFICATE_CHECK_S, self._check_certificate)

    def _serve_metrics(self, host: str, port: int) -> None:
        from .metrics import Metrics  # most servers never need Prometheus's library

        metrics = Metrics(
            self._reactor, self.running.service, self._log_writer, lambda: self._configuration.certificate
        )
        ports = listen(self._reactor, metrics.site(), host, port)
        self.metrics_address = Address(ports[0].getHost().host, ports[0].getHost().port)
        metrics.start()
        self._stopped_last.callback(metrics.stop)
        for each in ports:
            self._stopped_last.callback(each.stopListening)


@contextmanager
def _default_folder(folder: Path | None) -> Iterator[None]:
    """The operator did not choose this folder, so a failure to start says what they can do about it."""
    is_new = folder and not folder.exists()
    try:
        yield
    except ListenError:
        if folder and is_new:
            shutil.rmtree(folder, ignore_errors=True)  # or `history` would ask which of the folders is meant
        raise
    except FolderInUse as error:
        if not (folder and isinstance(error.__context__, Timeout)):
            raise
        raise FolderInUse(
            f"Another server has port {folder.name}, and its data in {folder}. Stop it, or choose another "
            "--port. To use the same port on another address, give --data DIR or --no-data."
        ) from None
