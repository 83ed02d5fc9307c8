"""The server's certificate is loaded with its date of expiry, so that the log can warn of that."""

from datetime import UTC, datetime, timedelta
from typing import Any

from attrs import frozen

from minepot.protocol import tls

from .options import Options

SOON = timedelta(days=14)


@frozen
class Certificate:
    tls_options: Any
    expires: datetime

    def warning(self) -> str | None:
        left, when = self.expires - datetime.now(UTC), f"{self.expires:%Y-%m-%d %H:%M} UTC"
        if left <= timedelta():
            return f"the certificate expired on {when}, so players cannot connect: renew it, and reload"
        if left <= SOON:
            return f"the certificate expires soon, on {when}: renew it, and reload"
        return None


def load_certificate(options: Options) -> Certificate | None:
    """Return the certificate if the options name one, or raise `TlsError`."""
    if not (options.tls_cert and options.tls_key):
        return None
    tls_options = tls.server_options(options.tls_cert, options.tls_key)
    return Certificate(tls_options, tls_options.certificate.not_valid_after_utc)
