"""TLS for both ends. It needs the `tls` extra, so its libraries are imported only when it is used."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


class TlsError(ValueError):
    """TLS cannot be set up. The message names the cause and the remedy."""


@cache  # building a context reads the system's certificates; a crowd of bots shares one
def client_options(host: str, ca_file: Path | None) -> Any:
    """Verifies the certificate and its name: against `ca_file`, or else the public authorities."""
    _require_extra()
    from cryptography import x509

    from .tls_client import VerifyingClient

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
    from OpenSSL import SSL, crypto
    from twisted.internet import ssl

    try:
        certificates = x509.load_pem_x509_certificates(cert_file.read_bytes())
        own, *chain = map(crypto.X509.from_cryptography, certificates)
        key: Any = load_pem_private_key(key_file.read_bytes(), password=None)
        options = ssl.CertificateOptions(crypto.PKey.from_cryptography_key(key), own, extraCertChain=chain)
        options.getContext()  # fails now, rather than at the first player, if the key is another's
    except SSL.Error:
        raise TlsError(f"{key_file} is not the key of {cert_file}. Give a matching pair.") from None
    except (OSError, ValueError, TypeError) as error:
        raise TlsError(f"Cannot read {cert_file} with the key {key_file}: {_cause(error)}.") from None
    return options


def _cause(error: Exception) -> str:
    return str(error.strerror) if isinstance(error, OSError) else "expected unencrypted PEM"


def _require_extra() -> None:
    if not all(map(find_spec, ("OpenSSL", "service_identity", "certifi"))):
        raise TlsError("TLS needs the tls extra. Install Minepot again with it, as in: pip install '.[tls]'")
