"""A server's address, as people type and paste it."""

import re
import unicodedata
from ipaddress import IPv6Address

from attrs import frozen

from .codes import Refusal
from .names import MAIN_ROOM, clean_room_name, printable

DEFAULT_PORT = 18766

_LABEL = r"(?!-)[\w-]{1,63}"
_ADDRESS = re.compile(
    rf"""(?:(?P<scheme>tcp|tls)://)?
    (?:\[(?P<bracketed>[^\]]+)\] | (?P<host>{_LABEL}(?:\.{_LABEL})*\.?) | (?P<bare>[^/]*:[^/]*:[^/]*))
    (?:\s*:\s*(?P<port>[0-9]{{1,9}}))?
    (?:/(?P<room>[^/]*)/?)?""",
    re.VERBOSE | re.IGNORECASE,
)


@frozen
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    room: str = MAIN_ROOM
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `[tls://]host[:port][/room]`. Raises ValueError with the remedy."""
        # NFKC folds full-width digits and colons, but not the Chinese full stop.
        found = _ADDRESS.fullmatch(printable(unicodedata.normalize("NFKC", text)).replace("。", ".").strip())
        if not found or not (found["host"] or _is_ipv6(found["bracketed"] or found["bare"])):
            raise ValueError(
                f"{text!r} is not an address: write host, host:port or [v6]:port, then any /room"
            )
        port = int(found["port"] or DEFAULT_PORT)
        if not 1 <= port <= 65535:
            raise ValueError(f"{text!r} has no valid port: use 1 to 65535")
        try:
            room = clean_room_name(found["room"] or MAIN_ROOM)
        except Refusal as refusal:
            raise ValueError(f"{text!r} has no valid room. {refusal.message}") from None
        host = found["host"] or found["bracketed"] or found["bare"]
        return cls(host, port, room, tls=(found["scheme"] or "").lower() == "tls")

    @property
    def host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        room = "" if self.room == MAIN_ROOM else f"/{self.room}"
        return f"{'tls://' if self.tls else ''}{self.host_and_port}{room}"


def _is_ipv6(host: str) -> bool:
    try:
        IPv6Address(host)
    except ValueError:
        return False
    return True
