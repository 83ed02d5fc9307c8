"""A client's side of TLS. It needs the `tls` extra, so only `tls.client_options` imports it."""

from typing import Any

import certifi
from cryptography import x509
from OpenSSL import SSL, crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.abstract import isIPAddress, isIPv6Address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from zope.interface import implementer

from .status import UntrustedCertificate

_OUT_OF_DATE = {
    SSL.X509VerificationCodes.ERR_CERT_HAS_EXPIRED: "it has expired",
    SSL.X509VerificationCodes.ERR_CERT_NOT_YET_VALID: "it is not valid yet",
}


class _HandshakeError(SSL.Error, UntrustedCertificate):
    """Twisted hands a protocol only OpenSSL's errors, and reads them as lists of triples."""

    def __init__(self, fault: str, remedy: str) -> None:
        super().__init__([("minepot", "verify", fault)])
        self.explanation = f"{fault}. {remedy}"


@implementer(IOpenSSLClientConnectionCreator)
class VerifyingClient:
    """Checks the name as part of the handshake, so that no byte can be sent to the wrong server.

    Twisted's `optionsForClientTLS` accepts a certificate that has no DNS or IP name at all.
    """

    def __init__(self, host: str, authorities: list[x509.Certificate] | None) -> None:
        self._host = host.partition("%")[0].removesuffix(".")  # certificates have no zone or final dot
        self._is_ip = isIPAddress(self._host) or isIPv6Address(self._host)
        self._context = SSL.Context(SSL.TLS_CLIENT_METHOD)
        self._context.set_min_proto_version(SSL.TLS1_2_VERSION)
        self._context.set_verify(SSL.VERIFY_PEER, self._verify)
        if authorities is None:
            self._context.set_default_verify_paths()  # finds none on Windows or a stock Mac
            self._context.load_verify_locations(certifi.where())
        else:
            store = self._context.get_cert_store()
            assert store
            for authority in authorities:
                store.add_cert(crypto.X509.from_cryptography(authority))

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        connection = SSL.Connection(self._context)
        if not self._is_ip:
            connection.set_tlsext_host_name(self._host.encode("idna"))
        return connection

    def _verify(self, _: SSL.Connection, certificate: crypto.X509, code: int, depth: int, ok: int) -> bool:
        if code in _OUT_OF_DATE:
            raise _HandshakeError(_OUT_OF_DATE[code], "Check this computer's date, or tell the operator.")
        if not ok:
            raise _HandshakeError("no trusted authority signed it", "For a private one, give --tls-ca.")
        if depth == 0 and not self._is_for_host(certificate):
            raise _HandshakeError(f"it is not for {self._host}", "Use a name in its subjectAltName.")
        return True

    def _is_for_host(self, certificate: crypto.X509) -> bool:
        try:
            if self._is_ip:
                verify_certificate_ip_address(certificate.to_cryptography(), self._host)
            else:
                verify_certificate_hostname(certificate.to_cryptography(), self._host)
        except (CertificateError, VerificationError, ValueError):
            return False
        return True
