"""The game port's TLS. It needs the `tls` extra, so it is imported only when a certificate is given."""

from functools import partial
from typing import Any

from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from twisted.protocols.tls import BufferingTLSTransport, TLSMemoryBIOFactory
from zope.interface import implementer

from .connection import Connection
from .pool import ConnectionPool


class _ChargedTls(BufferingTLSTransport):
    """A handshake costs the server milliseconds and its client nearly nothing, so it waits for its turn."""

    def dataReceived(self, bytes: bytes) -> None:
        connection: Any = self.wrappedProtocol
        if isinstance(connection, Connection) and connection.is_shaking_hands:
            connection.shake_hands(partial(BufferingTLSTransport.dataReceived, self, bytes))
        else:
            BufferingTLSTransport.dataReceived(self, bytes)


@implementer(IOpenSSLServerConnectionCreator)
class TlsFactory(TLSMemoryBIOFactory):
    """New connections get whatever certificate `options` holds by then."""

    protocol = _ChargedTls

    def __init__(self, options: Any, pool: ConnectionPool) -> None:
        self.options = options
        TLSMemoryBIOFactory.__init__(self, self, False, pool)

    def serverConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        return SSL.Connection(self.options.getContext(), None)
