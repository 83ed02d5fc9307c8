"""The PROXY protocol, by which a trusted proxy tells us each player's real address."""

from types import SimpleNamespace
from typing import Any

from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory

from ..addresses import clean_address, is_within
from .pool import ConnectionPool

_HEADER_STARTS = (b"PROXY", b"\r\n\r\n")  # versions 1 and 2


def behind_proxy(factory: Any, pool: ConnectionPool) -> Any:
    """Return a factory that reads the header, and then hands the connection to `factory`."""
    # Twisted offers its header reader only around an endpoint. This one just hands a factory back.
    endpoint: Any = SimpleNamespace(listen=lambda header_reader: _Gate(header_reader, pool))
    return proxyEndpoint(endpoint).listen(factory)


class _HeaderGuard(ProtocolWrapper):
    """Twisted closes silently without a header, and logs a traceback for some malformed ones."""

    factory: "_Gate"
    _first_read = True

    def dataReceived(self, data: bytes) -> None:
        first_read, self._first_read = self._first_read, False
        try:
            if first_read and not data.startswith(_HEADER_STARTS):
                raise ValueError("none was sent")
            ProtocolWrapper.dataReceived(self, data)
        except ValueError as error:
            text = f"dropped a connection: --proxy-protocol needs a valid header ({error!a:.80})"
            self.factory.pool.warnings.warn("proxy_header", text)
            ProtocolWrapper.loseConnection(self)


class _Gate(WrappingFactory[Any]):
    """A header can claim any address, so only trusted proxies are let in."""

    protocol: Any = _HeaderGuard

    def __init__(self, header_reader: Any, pool: ConnectionPool) -> None:
        WrappingFactory.__init__(self, header_reader)
        self.pool = pool

    def buildProtocol(self, addr: Any) -> Any:
        peer = clean_address(addr.host)
        if is_within(peer, self.pool.admission.config.now.trusted_proxies):
            return WrappingFactory.buildProtocol(self, addr)
        advice = f"if that is your proxy, start the server with --trusted-proxy {peer}"
        self.pool.warnings.warn("proxy", f"dropped a connection from {peer}: {advice}")
        return None
