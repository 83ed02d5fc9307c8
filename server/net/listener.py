"""Puts a server on the network, and finds the addresses to share."""

import errno
import socket
from ipaddress import ip_address
from typing import Any

import ifaddr
from attrs import evolve
from twisted.internet.defer import gatherResults, maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from zope.interface import implementer

from minepot.protocol.address import Address
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import raise_open_file_limit

from .eager_socket import write_eagerly
from .pool import ConnectionPool
from .proxy import behind_proxy

BACKLOG = 4096  # Twisted's 50 makes a crowd that connects at once wait for seconds
SPARE_FILES = 64  # for logs, storage, workers, and telling the connections past the limit `server_full`

_EVERY_INTERFACE = ("0.0.0.0", "::")
_VIRTUAL_ADAPTERS = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "tap", "wg", "utun", "zt")
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale")


class ListenError(Exception):
    """The message names the cause and the remedy."""


class Listener:
    """Accepts connections from the moment it is made. `host` None means every interface, `port` 0 any."""

    def __init__(
        self, reactor: Reactor, pool: ConnectionPool, host: str | None, port: int, tls_options: Any = None
    ) -> None:
        pool.serve_on(max(raise_open_file_limit() - SPARE_FILES, 1), encrypted=bool(tls_options))
        self._certificate = _Certificate(tls_options)
        factory: Any = pool
        if tls_options:
            from twisted.protocols.tls import TLSMemoryBIOFactory  # needs the tls extra

            factory = TLSMemoryBIOFactory(self._certificate, False, pool)
        if pool.admission.config.now.proxy_protocol:
            factory = behind_proxy(factory)
        self._ports = listen(reactor, factory, host, port)
        for each in self._ports:
            write_eagerly(each)
        bound = self._ports[0].getHost()
        self.address = Address(bound.host if host else _EVERY_INTERFACE[0], bound.port, tls=bool(tls_options))

    def addresses_to_share(self) -> list[Address]:
        """Every address that others might reach us at, the likeliest first."""
        if self.address.host not in _EVERY_INTERFACE:
            return [self.address]
        ipv6 = any(":" in port.getHost().host for port in self._ports)
        hosts = [host for host in _own_hosts() if ipv6 or ":" not in host]
        return [evolve(self.address, host=host) for host in hosts or ["127.0.0.1"]]

    def renew_certificate(self, tls_options: Any) -> None:
        """For new connections. Those that are open stay so."""
        self._certificate.replace(tls_options)

    async def stop(self) -> None:
        await gatherResults([maybeDeferred(port.stopListening) for port in self._ports])


@implementer(IOpenSSLServerConnectionCreator)
class _Certificate:
    def __init__(self, tls_options: Any) -> None:
        self._options = tls_options

    def replace(self, tls_options: Any) -> None:
        self._options = tls_options

    def serverConnectionForTLS(self, tlsProtocol: Any) -> Any:
        from OpenSSL import SSL

        return SSL.Connection(self._options.getContext(), None)


def listen(reactor: Reactor, factory: Any, host: str | None, port: int) -> list[Any]:
    """Twisted's listening ports: two where IPv4 and IPv6 cannot share one. Raises `ListenError`."""
    ports: list[Any] = []
    try:
        for interface in _interfaces(host):
            ports.append(reactor.listenTCP(port, factory, BACKLOG, interface))
            port = ports[0].getHost().port
    except (CannotListenError, OSError, UnicodeError) as error:
        for opened in ports:
            opened.stopListening()
        raise ListenError(_explain(error, host, port)) from None
    return ports


def _interfaces(host: str | None) -> list[str]:
    if host:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
        return [str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])]
    if not socket.has_dualstack_ipv6():
        return ["0.0.0.0"]
    with socket.socket(socket.AF_INET6) as probe:
        ipv6_only = probe.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)  # the default on Windows
    return ["0.0.0.0", "::"] if ipv6_only else ["::"]


def _explain(error: Exception, host: str | None, port: int) -> str:
    cause = error.socketError if isinstance(error, CannotListenError) else error
    number = getattr(cause, "errno", None)
    if number == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop what is using it, or choose another port."
    if number == errno.EACCES:
        return f"Port {port} needs privileges. Choose one above 1023."
    if number == errno.EADDRNOTAVAIL or isinstance(cause, socket.gaierror | UnicodeError):
        return f"{host!r} is not an address of this machine. Give one that is, or leave the host out."
    return f"Cannot listen on port {port}: {cause}."


def _own_hosts() -> list[str]:
    ranked = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL_ADAPTERS) or any(word in name for word in _VIRTUAL_WORDS)
        for ip in adapter.ips:
            address = ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
            if not (address.is_loopback or address.is_link_local):
                home_network = str(address).startswith("192.168.")
                ranked.append((virtual, address.version, not home_network, str(address)))
    return [host for *_, host in sorted(ranked)]
