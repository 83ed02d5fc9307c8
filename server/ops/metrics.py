"""Prometheus metrics at /metrics, and a health check at /health."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from minepot.protocol.codes import ByeCode, ErrorCode
from minepot.protocol.events import EndReason
from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from ..net.http import Answer
from ..net.status_port import StatusPort
from ..room.facts import Fact, MatchEnded
from ..room.state import RoomState
from ..service import Service
from .certificate import Certificate
from .logs import LogWriter

LAG_PROBE_S = 0.1

_LAG_BUCKETS_S = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
_TEXT_FORMAT = (("Content-Type", "text/plain; version=0.0.4; charset=utf-8"),)
_JSON = (("Content-Type", "application/json"),)


class Metrics(Collector):
    """This reads the server's own counts when asked, so a pick pays nothing for being measured."""

    def __init__(
        self,
        reactor: Reactor,
        server: Service,
        log_writer: LogWriter,
        certificate: Callable[[], Certificate | None],
    ) -> None:
        self._log_writer = log_writer
        self._certificate = certificate
        self._server = server
        self._store = server.store
        self._reactor = reactor
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._matches = Counter("minepot_matches", "Finished matches.", ["reason"], registry=self._registry)
        for reason in get_args(EndReason):
            self._matches.labels(reason)
        self._lag = Histogram(
            "minepot_reactor_lag_seconds",
            "How late a timer fires.",
            buckets=_LAG_BUCKETS_S,
            registry=self._registry,
        )
        self._lag_timer = Timer(reactor)
        server.rooms.observers.append(self._count_matches)

    def start(self) -> None:
        due = self._reactor.seconds() + LAG_PROBE_S

        def probe() -> None:
            self._lag.observe(max(self._reactor.seconds() - due, 0))
            self.start()

        self._lag_timer.set(LAG_PROBE_S, probe)

    def stop(self) -> None:
        self._lag_timer.cancel()

    def site(self) -> StatusPort:
        pages = {
            "/metrics": lambda: Answer(200, generate_latest(self._registry), _TEXT_FORMAT),
            "/health": lambda: Answer(200, self._health(), _JSON),
        }
        return StatusPort(self._reactor, pages)

    def collect(self) -> Iterator[Metric]:
        server, counts, store = self._server, self._server.counts, self._store
        playing = len([room for room in server.rooms.values() if room.state.match])
        yield GaugeMetricFamily("minepot_connections", "Open connections.", len(server.connections))
        yield GaugeMetricFamily("minepot_connections_limit", "The most allowed.", server.connections.limit)
        yield GaugeMetricFamily("minepot_rooms", "Open rooms.", len(server.rooms))
        yield GaugeMetricFamily("minepot_rooms_playing", "Rooms with a match running.", playing)
        yield GaugeMetricFamily("minepot_bots", "Bots inside the server.", server.quotas.bot_count)
        yield CounterMetricFamily("minepot_picks", "Accepted picks.", counts.picks)
        yield _by_code(
            "minepot_refusals", "Requests answered with an error.", get_args(ErrorCode), counts.refusals
        )
        yield _by_code("minepot_drops", "Connections ended with a bye.", get_args(ByeCode), counts.byes)
        yield CounterMetricFamily(
            "minepot_room_faults", "Rooms closed by a fault in the server.", counts.faults
        )
        yield CounterMetricFamily(
            "minepot_storage_failures", "Failed writes.", store.failures if store else 0
        )
        yield CounterMetricFamily(
            "minepot_log_lines_dropped", "Lines that standard error did not take.", self._log_writer.dropped
        )
        yield GaugeMetricFamily(
            "minepot_addresses_waiting",
            "Addresses whose work waits its turn.",
            server.scheduler.waiting_count,
        )
        yield GaugeMetricFamily(
            "minepot_draining", "1 while the server drains.", 1 if server.rooms.draining else 0
        )
        if certificate := self._certificate():
            expiry = certificate.expires.timestamp()
            yield GaugeMetricFamily(
                "minepot_certificate_expiry_timestamp_seconds", "When it expires, in Unix time.", expiry
            )

    def _count_matches(self, state: RoomState, facts: list[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, MatchEnded):
                self._matches.labels(fact.reason).inc()

    def _health(self) -> bytes:
        """The status is always 200: a restart would lose what memory holds, or cut a drain short."""
        status, storage = "ok", "ok" if self._store else "off"
        if self._store and self._store.failing:
            status, storage = "degraded", "failing"
        if self._server.rooms.draining:
            status = "draining"
        return json.dumps({"status": status, "storage": storage}).encode()


def _by_code(name: str, description: str, codes: tuple[str, ...], counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(name, description, labels=["code"])
    for code in codes:
        family.add_metric([code], counts[code])
    return family
