"""Players' IP addresses, and which of them count as one."""

from functools import lru_cache
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Network = IPv4Network | IPv6Network

LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))
# Python's `is_private` is also true of Teredo and 6to4 addresses, each of which contains a public one.
_LAN_RANGES = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "fc00::/7", "fe80::/10")
_LANS = (*LOOPBACK, *map(ip_network, _LAN_RANGES))


class Forwarded(str):
    """An address that came through a proxy. Even a loopback one is a stranger's, and so has its limits."""

    __slots__ = ()


def clean_address(host: str) -> str:
    """Return the one spelling of that address, or raise ValueError."""
    address = ip_address(host.strip().partition("%")[0])
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(address)


@lru_cache(maxsize=4096)
def address_group(address: str) -> str:
    """Shares and a host's bans count an address under its group: itself, or a public IPv6 address's /64."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and not is_on_a_lan(address):
        return str(IPv6Network((parsed, 64), strict=False))
    return address


@lru_cache(maxsize=4096)
def is_on_a_lan(address: str) -> bool:
    return is_within(address, _LANS)


@lru_cache(maxsize=4096)
def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def is_within(address: str, networks: tuple[Network, ...]) -> bool:
    return any(ip_address(address) in network for network in networks)
