"""Puts a server on the network, and finds the addresses to share."""

import errno
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import ifaddr
import psutil
from attrs import evolve
from twisted.internet.defer import gatherResults, maybeDeferred
from twisted.internet.error import CannotListenError

from minepot.protocol.address import Address
from minepot.runtime.clock import Reactor
from minepot.runtime.reactors import raise_open_file_limit

from .batched_socket import work_in_batches
from .pool import ConnectionPool
from .proxy import behind_proxy

BACKLOG = 4096  # Twisted's 50 makes a crowd that connects at once wait for seconds
ACCEPTS_PER_TURN = 16
SPARE_FILES = 64  # for logs, storage, workers, metrics, and saying `server_full` to those past the limit

_ROUTES = Path("/proc/net/route")
_EVERY_INTERFACE = ("0.0.0.0", "::")
_VIRTUAL_ADAPTERS = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "tap", "wg", "utun", "zt")
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale")


class ListenError(Exception):
    """The message names the cause and the remedy."""


class Listener:
    """This accepts connections as soon as it is made. `host` None means every interface, `port` 0 any."""

    def __init__(
        self, reactor: Reactor, pool: ConnectionPool, host: str | None, port: int, tls_options: Any = None
    ) -> None:
        pool.serve_on(max(raise_open_file_limit() - SPARE_FILES, 1), encrypted=bool(tls_options))
        factory: Any = pool
        if tls_options:
            from .tls import TlsFactory

            factory = self._tls = TlsFactory(tls_options, pool)
        if pool.admission.config.now.proxy_protocol:
            factory = behind_proxy(factory, pool)
        self._ports = listen(reactor, factory, host, port)
        for each in self._ports:
            work_in_batches(each)
        bound = self._ports[0].getHost()
        self.address = Address(bound.host if host else _EVERY_INTERFACE[0], bound.port, tls=bool(tls_options))

    def addresses_to_share(self) -> list[Address]:
        """Return every address that others might reach us at, the likeliest first."""
        if self.address.host not in _EVERY_INTERFACE:
            return [self.address]
        ipv6 = any(":" in port.getHost().host for port in self._ports)
        hosts = [host for host in _own_hosts() if ipv6 or ":" not in host]
        return [evolve(self.address, host=host) for host in hosts or ["127.0.0.1"]]

    def renew_certificate(self, tls_options: Any) -> None:
        """New connections get this certificate. Those that are open stay so."""
        self._tls.options = tls_options

    async def stop(self) -> None:
        await gatherResults([maybeDeferred(port.stopListening) for port in self._ports])


def listen(reactor: Reactor, factory: Any, host: str | None, port: int) -> list[Any]:
    """Return Twisted's ports, two where IPv4 and IPv6 cannot share one, or raise `ListenError`."""
    ports: list[Any] = []
    try:
        for interface in _interfaces(host):
            ports.append(reactor.listenTCP(port, factory, BACKLOG, interface))
            _accept_few_at_a_time(ports[-1])
            port = ports[0].getHost().port
    except (CannotListenError, OSError, UnicodeError) as error:
        for opened in ports:
            opened.stopListening()
        raise ListenError(_explain(error, host, port)) from None
    return ports


def _accept_few_at_a_time(port: Any) -> None:
    """Twisted accepts ever more in one turn, which would stall the game and overrun the spare files."""

    def accept() -> None:
        port.numberAccepts = ACCEPTS_PER_TURN
        type(port).doRead(port)

    port.doRead = accept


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
    down = _hosts_of(_adapters_that_are_down())
    routed, ranked = _hosts_of(_default_adapters()), []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL_ADAPTERS) or any(word in name for word in _VIRTUAL_WORDS)
        for ip in adapter.ips:
            address = ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
            host = str(address)
            if not (address.is_loopback or address.is_link_local or host in down):
                # A VPN takes the default route, but friends in the same room are not on it.
                ranked.append(
                    (virtual, address.version, host not in routed, not host.startswith("192.168."), host)
                )
    return [host for *_, host in sorted(ranked)]


def _hosts_of(adapters: list[str]) -> set[str]:
    addresses = psutil.net_if_addrs()
    return {each.address for adapter in adapters for each in addresses.get(adapter, [])}


def _adapters_that_are_down() -> list[str]:
    with suppress(OSError):  # some containers do not say
        return [name for name, state in psutil.net_if_stats().items() if not state.isup]
    return []


def _default_adapters() -> list[str]:
    """Return the adapter with the best default route. Only Linux lists its routes in a file."""
    with suppress(OSError):
        routes = [line.split() for line in _ROUTES.read_text().splitlines()]
        defaults = [(int(route[6]), route[0]) for route in routes if route[1] == route[7] == "00000000"]
        return [name for _metric, name in sorted(defaults)[:1]]
    return []
