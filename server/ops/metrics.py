"""Prometheus metrics at /metrics, and a health check at /health."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from twisted.web.resource import Resource
from twisted.web.server import Site

from minepot.protocol.codes import ByeCode, ErrorCode
from minepot.runtime.clock import Reactor
from minepot.runtime.timer import Timer

from ..room.facts import Fact, MatchEnded
from ..room.state import RoomState
from ..service import Service

LAG_PROBE_S = 0.1
HTTP_TIMEOUT_S = 10

_LAG_BUCKETS_S = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
_TEXT_FORMAT = b"text/plain; version=0.0.4; charset=utf-8"


class Metrics(Collector):
    """Reads the server's own counts when asked, so a pick pays nothing for being measured."""

    def __init__(self, reactor: Reactor, server: Service) -> None:
        self._server = server
        self._store = server.store
        self._reactor = reactor
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._matches = Counter("minepot_matches", "Finished matches.", ["reason"], registry=self._registry)
        self._lag = Histogram(
            "minepot_reactor_lag_seconds",
            "How late a timer fires.",
            buckets=_LAG_BUCKETS_S,
            registry=self._registry,
        )
        self._lag_timer = Timer(reactor)
        server.rooms.watch(self._count_matches)

    def start(self) -> None:
        due = self._reactor.seconds() + LAG_PROBE_S

        def probe() -> None:
            self._lag.observe(max(self._reactor.seconds() - due, 0))
            self.start()

        self._lag_timer.set(LAG_PROBE_S, probe)

    def stop(self) -> None:
        self._lag_timer.cancel()

    def site(self) -> Site:
        root = Resource()
        root.putChild(b"metrics", _Page(_TEXT_FORMAT, lambda: generate_latest(self._registry)))
        root.putChild(b"health", _Page(b"application/json", self._health))
        return Site(root, timeout=HTTP_TIMEOUT_S, reactor=self._reactor)

    def collect(self) -> Iterator[Metric]:
        server, counts, store = self._server, self._server.counts, self._store
        playing = sum(room.state.match is not None for room in server.rooms.values())
        yield GaugeMetricFamily("minepot_connections", "Open connections.", len(server.connections))
        yield GaugeMetricFamily("minepot_connections_limit", "The most allowed.", server.connections.limit)
        yield GaugeMetricFamily("minepot_rooms", "Open rooms.", len(server.rooms))
        yield GaugeMetricFamily("minepot_rooms_playing", "Rooms with a match running.", playing)
        yield GaugeMetricFamily("minepot_bots", "Bots inside the server.", server.holdings.bot_count)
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

    def _count_matches(self, state: RoomState, facts: list[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, MatchEnded):
                self._matches.labels(fact.reason).inc()

    def _health(self) -> bytes:
        """Status 200 even while storage fails: a restart would then lose what memory still holds."""
        storage = "off" if self._store is None else "failing" if self._store.failing else "ok"
        return json.dumps(
            {"status": "degraded" if storage == "failing" else "ok", "storage": storage}
        ).encode()


def _by_code(name: str, description: str, codes: tuple[str, ...], counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(name, description, labels=["code"])
    for code in codes:
        family.add_metric([code], counts[code])
    return family


class _Page(Resource):
    isLeaf = True

    def __init__(self, content_type: bytes, body: Callable[[], bytes]) -> None:
        Resource.__init__(self)
        self._content_type = content_type
        self._body = body

    def render_GET(self, request: Any) -> bytes:
        request.setHeader(b"content-type", self._content_type)
        return self._body()
