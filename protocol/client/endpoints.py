"""From an address to something that connects: TCP, then TLS and WebSocket where it asks for them."""

from pathlib import Path
from typing import Any, cast

from twisted.internet.endpoints import HostnameEndpoint, TCP4ClientEndpoint, wrapClientTLS
from twisted.internet.interfaces import IStreamClientEndpoint

from minepot.runtime.clock import Reactor

from .. import tls
from ..address import Address
from .websocket import WebSocketEndpoint

CONNECT_TIMEOUT_S = 5


def endpoint_for(reactor: Reactor, address: Address, tls_ca: Path | None = None) -> IStreamClientEndpoint:
    endpoint: IStreamClientEndpoint
    if "_" in address.host and ":" not in address.host:
        # Docker Compose gives such names, and `HostnameEndpoint` refuses them.
        endpoint = TCP4ClientEndpoint(reactor, address.host, address.port, timeout=CONNECT_TIMEOUT_S)
    else:
        endpoint = HostnameEndpoint(reactor, address.host, address.port, timeout=CONNECT_TIMEOUT_S)
    if address.tls:
        endpoint = wrapClientTLS(tls.client_options(address.host, tls_ca), endpoint, cast(Any, reactor))
    if address.websocket:
        endpoint = WebSocketEndpoint(endpoint, address)
    return endpoint
