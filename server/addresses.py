"""Players' IP addresses, and which of them count as one."""

from functools import lru_cache
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network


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
    if isinstance(parsed, IPv6Address) and parsed.is_global:
        return str(IPv6Network((parsed, 64), strict=False))
    return address


@lru_cache(maxsize=4096)
def is_private(address: str) -> bool:
    return ip_address(address).is_private  # loopback is private too


@lru_cache(maxsize=4096)
def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def is_within(address: str, networks: tuple[Network, ...]) -> bool:
    return any(ip_address(address) in network for network in networks)
