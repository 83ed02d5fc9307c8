"""TLS for both ends. It needs the `tls` extra, so its libraries are imported only when it is used."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


class TlsError(ValueError):
    """TLS cannot be set up. The message names the cause and the remedy."""


@cache  # building a context reads the system's certificates; a crowd of bots shares one
def client_options(host: str, ca_file: Path | None) -> Any:
    """These options verify the certificate and its name, against `ca_file` or else the public authorities."""
    _require_extra()
    from cryptography import x509

    from .client.tls import VerifyingClient

    if ca_file is None:
        return VerifyingClient(host, None)
    try:
        authorities = x509.load_pem_x509_certificates(ca_file.read_bytes())
    except (OSError, ValueError) as error:
        raise TlsError(f"Cannot read a certificate from {ca_file}: {_cause(error)}.") from None
    return VerifyingClient(host, authorities)


def server_options(cert_file: Path, key_file: Path) -> Any:
    """`cert_file` holds the server's certificate, then any intermediates."""
    _require_extra()
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import load_pem_private_key
    from OpenSSL import SSL
    from twisted.internet import ssl

    try:
        # Twisted's annotations ask for the types that pyOpenSSL deprecates, but it only passes them on.
        certificates: Any = x509.load_pem_x509_certificates(cert_file.read_bytes())
        own, *chain = certificates
        key: Any = load_pem_private_key(key_file.read_bytes(), password=None)
        # A browser makes a connection for each file, and a ticket saves the signature of all but the first.
        options = ssl.CertificateOptions(key, own, extraCertChain=chain, enableSessionTickets=True)
        context = options.getContext()  # fails now, rather than at the first player, if the key is another's
    except SSL.Error:
        raise TlsError(f"{key_file} is not the key of {cert_file}. Give a matching pair.") from None
    except (OSError, ValueError, TypeError) as error:
        raise TlsError(f"Cannot read {cert_file} with the key {key_file}: {_cause(error)}.") from None
    # Browsers and curl offer protocols, and Twisted's own choice of none would fail their handshakes.
    context.set_alpn_select_callback(
        lambda _, offered: b"http/1.1" if b"http/1.1" in offered else SSL.NO_OVERLAPPING_PROTOCOLS
    )
    return options


def explain_failed_handshake(error: BaseException | None) -> str | None:
    """Return OpenSSL's reason with its likely remedy, or None if the client only hung up."""
    from OpenSSL import SSL

    if not isinstance(error, SSL.Error) or isinstance(error, SSL.SysCallError | SSL.ZeroReturnError):
        return None
    reason = ", ".join(str(each[-1]) for each in error.args[0])
    if "eof" in reason:
        return None
    if "certificate" in reason or "unknown ca" in reason:
        return f"{reason}; the client does not accept the certificate: check its names, dates and chain"
    if "http request" in reason or "wrong version" in reason:
        return f"{reason}; the client does not use TLS: give it https:// or tls://"
    return reason


def _cause(error: Exception) -> str:
    return str(error.strerror) if isinstance(error, OSError) else "expected unencrypted PEM"


def _require_extra() -> None:
    if not all(map(find_spec, ("OpenSSL", "service_identity", "certifi"))):
        raise TlsError("TLS needs the tls extra. Install Minepot again with it, as in: pip install '.[tls]'")
