"""How a client's connection stands."""

import errno

from attrs import evolve, frozen
from twisted.internet import error

from ..address import Address
from ..codec import DecodeError
from ..names import printable
from .websocket import UpgradeRefused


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

    `unreachable`, `unknown_host`, `no_answer`, `not_minepot`, `tls_failed`, `too_many_files`, `lost`;
    and for a link `forbidden`, `not_found`, `redirected`, `bad_gateway`, `no_websocket`.
    """

    code: str
    message: str
    detail: str | None = None  # these two are as in the server's `error` or `bye`
    until: int | None = None


Status = Online | Resuming | Closed


class ConnectionFailed(Exception):
    """A server could not be reached, or would not have us. `code` is as in `Closed`."""

    def __init__(self, closed: Closed) -> None:
        super().__init__(closed.message)
        self.code = closed.code
        self.message = closed.message
        self.closed = closed


class UntrustedCertificate(Exception):
    explanation: str


def broken_server(address: Address, fault: str) -> Closed:
    return Closed("not_minepot", f"The server at {address.host_and_port} breaks the protocol. {fault}")


def diagnose(cause: BaseException, address: Address) -> Closed:
    """Put a network failure into one line that names the cause and the remedy."""
    where = address.host_and_port
    if isinstance(cause, DecodeError):
        remedy = "Check the link." if address.websocket else "Check the port, or give its whole link."
        return Closed("not_minepot", f"What answers at {where} is not a Minepot server. {remedy}")
    if isinstance(cause, UpgradeRefused):
        return _diagnose_link(cause, address)
    if isinstance(cause, UntrustedCertificate):
        return Closed("tls_failed", f"Cannot verify the TLS certificate of {where}: {cause.explanation}")
    if type(cause).__module__.startswith("OpenSSL"):
        return Closed("tls_failed", f"TLS with {where} failed. Check that it serves TLS on that port.")
    if errno.EMFILE in (getattr(cause, "errno", None), getattr(cause, "osError", None)):
        return Closed("too_many_files", "Out of open files. Raise the limit (ulimit -n).")
    if isinstance(cause, error.DNSLookupError | ValueError):
        return Closed("unknown_host", f"No host is called {address.host}. Check its spelling.")
    if isinstance(cause, TimeoutError | error.TimeoutError):
        return Closed("no_answer", f"No answer from {where}. Check the address and any firewall.")
    if isinstance(cause, error.ConnectionClosed):
        secure_scheme = "https" if address.websocket else "tls"
        hint = "does not serve TLS" if address.tls else f"needs {secure_scheme}:// in front"
        return Closed("lost", f"{where} closed the connection. Check the port, and whether it {hint}.")
    return Closed("unreachable", f"No server answers at {where}. Check the address, or run minepot serve.")


def _diagnose_link(refusal: UpgradeRefused, address: Address) -> Closed:
    status = refusal.status
    if status is None:
        remedy = f"If it is a Minepot server without web pages, use {evolve(address, websocket=False)}."
        return Closed("no_websocket", f"{address} does not speak WebSocket. {remedy}")
    answer = f"{address} answered {status}"
    if 300 <= status < 400:
        target = printable(refusal.location)[:200] or "elsewhere"
        return Closed("redirected", f"{answer}, a redirect to {target}. If you trust that link, use it.")
    if status in (401, 403, 407):
        return Closed("forbidden", f"{answer}: it does not let you in. Ask its operator.")
    if status in (404, 410):
        remedy = "Check the link: the room follows its last slash, so a sub-path ends in one."
        return Closed("not_found", f"{answer}: no game is there. {remedy}")
    if status == 429 or status >= 500:
        return Closed("bad_gateway", f"{answer}: the game's server is down or busy. Try again later.")
    remedy = "Check the link, and that any proxy passes on the Upgrade header."
    if status == 400 and not address.tls:
        remedy += " It may need https://."
    return Closed("no_websocket", f"{answer} and opened no WebSocket. {remedy}")
