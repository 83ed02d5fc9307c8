"""This module finds where guests can reach a room, which may be another address."""

import json
import ssl
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from pathlib import Path

from attrs import evolve

from minepot.protocol import Address

_TIMEOUT_S = 5
_LONGEST_ANSWER = 8192


def fetch_addresses(joined: Address, tls_ca: Path | None) -> list[Address]:
    """Ask the server for its public link or, on its own computer, for its addresses. This call blocks.

    The address that we joined by stands if the server has no better one, or gives no proper answer.
    """
    with suppress(OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError):
        connection = HTTPConnection(joined.host, joined.port, _TIMEOUT_S)
        if joined.tls:
            context = ssl.create_default_context(cafile=tls_ca)
            connection = HTTPSConnection(joined.host, joined.port, timeout=_TIMEOUT_S, context=context)
        with closing(connection):
            connection.request("GET", f"{joined.base_path}assets/invite.json")
            invite = json.loads(connection.getresponse().read(_LONGEST_ANSWER))
        nearby = invite["links"] if is_this_computer(joined.host) else []
        if links := [invite["public"]] if invite.get("public") else nearby:
            return [evolve(Address.parse(link), room=joined.room) for link in links]
    return [joined]


def is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"
