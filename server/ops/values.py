"""The addresses and links that an operator types are each turned into the one spelling that the server uses.

Each parser raises ValueError, with an example of what it takes.
"""

import re
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NewType
from urllib.parse import urlsplit

IpRange = NewType("IpRange", str)
Origin = NewType("Origin", str)
PublicUrl = NewType("PublicUrl", str)

_IPV4_IN_IPV6 = IPv6Network("::ffff:0:0/96")
_ORIGIN = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?", re.ASCII)
_LINK = re.compile(
    r"(https?://(?!\.|[^/]*\.\.)[^/]+)((?:/(?!\.\.?(?:/|$))(?:[\w.~-]|%[0-9a-f]{2})+)*)/?",
    re.ASCII | re.IGNORECASE,
)
_LONGEST_LINK = 200  # characters, so that its code can still be scanned
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def parse_ip_range(text: str) -> IpRange:
    """Read an address or a CIDR range."""
    try:
        network = ip_network(re.sub(r"[\[\]]|%[^/]*", "", text.strip()), strict=False)
    except ValueError:
        raise ValueError(
            f"{text!r} is not an IP address or range: write it like 192.0.2.7 or 192.0.2.0/24"
        ) from None
    if isinstance(network, IPv6Network) and network.subnet_of(_IPV4_IN_IPV6):
        network = IPv4Network((network.network_address.ipv4_mapped, network.prefixlen - 96))
    return IpRange(str(network.network_address if network.num_addresses == 1 else network))


def parse_ban_target(text: str) -> str:
    """As `parse_ip_range`, but a `/128` stays, since a ban of an IPv6 address without one covers its /64."""
    target = parse_ip_range(text)
    return short_range(str(ip_network(target))) if "/" in text else target


def short_range(network: str) -> str:
    """A range of one IPv4 address is written as that address."""
    return network if ":" in network else network.removesuffix("/32")


def parse_origin(text: str) -> Origin:
    """The result is what a browser writes in its Origin header."""
    found = _ORIGIN.fullmatch(text.strip().lower().removesuffix("/"))
    if not found:
        raise ValueError(f"{text!r} is not an origin: write it like https://example.org, with no path")
    return Origin(found[0].removesuffix(_USUAL_PORTS.get(found["scheme"], "")))


def parse_public_url(text: str) -> PublicUrl:
    """The result ends in a slash, so that a room's name can follow it."""
    if len(text) > _LONGEST_LINK:
        raise ValueError(f"the link has over {_LONGEST_LINK} characters: use a shorter one")
    with suppress(ValueError):
        if (found := _LINK.fullmatch(text.strip())) and urlsplit(found[1]).port != 0:
            return PublicUrl(f"{parse_origin(found[1])}{found[2]}/")
    raise ValueError(
        f"{text!r} is not a link to a server: write it like https://example.org/mines/,"
        " in ASCII, with no ?, # or @"
    )
