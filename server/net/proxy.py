"""The PROXY protocol, by which a proxy tells us each player's real address."""

import logging
from typing import Any

from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory

_HEADER_STARTS = (b"PROXY", b"\r\n\r\n")  # versions 1 and 2

log = logging.getLogger(__name__)


def behind_proxy(factory: Any) -> Any:
    """Return a factory that reads the header, and then hands the connection to `factory`."""
    endpoint: Any = _GuardFactories()
    return proxyEndpoint(endpoint).listen(factory)


class _HeaderGuard(ProtocolWrapper):
    """Twisted closes silently without a header, and logs a traceback for some malformed ones."""

    _first_read = True

    def dataReceived(self, data: bytes) -> None:
        first_read, self._first_read = self._first_read, False
        try:
            if first_read and not data.startswith(_HEADER_STARTS):
                raise ValueError("none was sent")
            ProtocolWrapper.dataReceived(self, data)
        except ValueError as error:
            log.warning("dropped a connection: --proxy-protocol needs a valid header (%.80a)", error)
            ProtocolWrapper.loseConnection(self)


class _GuardFactories:
    """Twisted offers its header reader only around an endpoint. This one just hands the factory back."""

    def listen(self, header_reader: Any) -> Any:
        factory: Any = WrappingFactory(header_reader)
        factory.protocol = _HeaderGuard
        return factory
