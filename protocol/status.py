"""How a client's connection stands."""

import errno

from attrs import frozen
from twisted.internet import error

from .address import Address
from .codec import DecodeError


@frozen
class Online:
    """Seated. `afresh` says that the old seat was gone, so this is a new one under the same name."""

    afresh: bool = False


@frozen
class Resuming:
    """The connection broke, and the client is trying to get its seat back."""


@frozen
class Closed:
    """The end. `code` is the server's `error` or `bye` code, or one of the client's own:

    `unreachable`, `unknown_host`, `no_answer`, `not_minepot`, `tls_failed`, `too_many_files`, `lost`.
    """

    code: str
    message: str


Status = Online | Resuming | Closed


class ConnectionFailed(Exception):
    """A server could not be reached, or would not have us. `code` is as in `Closed`."""

    def __init__(self, closed: Closed) -> None:
        super().__init__(closed.message)
        self.code = closed.code
        self.message = closed.message


def diagnose(cause: BaseException, address: Address) -> Closed:
    """Put a network failure into one line that names the cause and the remedy."""
    where = address.host_and_port
    if isinstance(cause, DecodeError):
        return Closed("not_minepot", f"What answers at {where} is not a Minepot server. Check the port.")
    if type(cause).__module__.startswith(("OpenSSL", "service_identity")):
        remedy = "Check that it serves TLS under that name; for a private authority, give --tls-ca."
        return Closed("tls_failed", f"Cannot verify the TLS certificate of {where}. {remedy}")
    if errno.EMFILE in (getattr(cause, "errno", None), getattr(cause, "osError", None)):
        return Closed("too_many_files", "Out of open files. Raise the limit (ulimit -n).")
    if isinstance(cause, error.DNSLookupError | ValueError):
        return Closed("unknown_host", f"No host is called {address.host}. Check its spelling.")
    if isinstance(cause, TimeoutError | error.TimeoutError):
        return Closed("no_answer", f"No answer from {where}. Check the address and any firewall.")
    if isinstance(cause, error.ConnectionClosed):
        hint = "does not serve TLS" if address.tls else "needs tls:// in front"
        return Closed("lost", f"{where} closed the connection. Check the port, and whether it {hint}.")
    return Closed("unreachable", f"No server answers at {where}. Check the address, or run minepot serve.")
