"""The game port's TLS. It needs the `tls` extra, so it is imported only when a certificate is given."""

from functools import partial
from typing import Any

from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from twisted.internet.protocol import connectionDone
from twisted.protocols.tls import BufferingTLSTransport, TLSMemoryBIOFactory
from zope.interface import implementer

from .connection import Connection
from .pool import ConnectionPool


class _ChargedTls(BufferingTLSTransport):
    """A handshake costs the server milliseconds and its client nearly nothing, so it waits for its turn."""

    def dataReceived(self, bytes: bytes) -> None:
        connection: Any = self.wrappedProtocol
        if isinstance(connection, Connection) and connection.is_shaking_hands:
            connection.shake_hands(partial(self._read_if_open, bytes))
        else:
            self._read_if_open(bytes)

    def _read_if_open(self, data: bytes) -> None:
        if self.wrappedProtocol:
            BufferingTLSTransport.dataReceived(self, data)

    # Twisted leaves two cycles behind, which would keep 30 KB of each socket until a full collection.

    def connectionLost(self, reason: Any = connectionDone) -> None:
        BufferingTLSTransport.connectionLost(self, reason)
        self._producer = None

    def _tlsShutdownFinished(self, reason: Any) -> None:
        if reason is not None:
            reason.tb = reason.value.__traceback__ = None
        BufferingTLSTransport._tlsShutdownFinished(self, reason)


@implementer(IOpenSSLServerConnectionCreator)
class TlsFactory(TLSMemoryBIOFactory):
    """New connections get whatever certificate `options` holds by then."""

    protocol = _ChargedTls

    def __init__(self, options: Any, pool: ConnectionPool) -> None:
        self.options = options
        TLSMemoryBIOFactory.__init__(self, self, False, pool)

    def serverConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        return SSL.Connection(self.options.getContext(), None)
