"""A server's address, as people type and paste it."""

import re
import unicodedata
from ipaddress import IPv6Address
from urllib.parse import quote

from attrs import field, frozen

from .codes import Refusal
from .names import MAIN_ROOM, clean_room_name, printable

DEFAULT_PORT = 18766

_LINK_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_TLS_SCHEMES = ("tls", "https", "wss")

_LABEL = r"(?!-)[\w-]{1,63}"
_SERVER = rf"""
    (?:\[(?P<bracketed>[^\]]+)\] | (?P<host>{_LABEL}(?:\.{_LABEL})*\.?) | (?P<bare>[^/:]*:[^/:]*:[^/]*))
    (?:\s*:\s*(?P<port>[0-9]{{1,9}}))?"""
_FLAGS = re.VERBOSE | re.IGNORECASE
_PLAIN = re.compile(rf"(?:(?P<scheme>tcp|tls)://)? {_SERVER} (?:/(?P<room>[^/]*)/?)?", _FLAGS)
# Chat programs add queries and fragments to links, and they mean nothing here.
_LINK = re.compile(
    rf"""(?P<scheme>(?a:https?|wss?)):// {_SERVER}
    (?:(?P<base_path>/(?:[^/?\#\s]+/)*)(?P<room>[^/?\#]*))? (?:[?\#]\S*)?""",
    _FLAGS,
)
_HOST_KEY = re.compile(r"#(?:\S*&)?key=([\w-]*)\S*")


@frozen
class Address:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    room: str = MAIN_ROOM
    tls: bool = False
    websocket: bool = field(default=False, kw_only=True)
    base_path: str = field(default="/", kw_only=True)  # where a web proxy has the server; ends in a slash

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `[tls://]host[:port][/room]`, or a link. Raises ValueError with the remedy.

        What follows a link's last slash is the room, so `https://host/mines/` is `main` under `/mines/`.
        """
        parts = _split(text)
        scheme = parts.get("scheme", "tcp").lower()
        port = int(parts.get("port") or _LINK_PORTS.get(scheme, DEFAULT_PORT))
        if not 1 <= port <= 65535:
            raise ValueError(f"{text!r} has no valid port: use 1 to 65535")
        try:
            room = clean_room_name(parts.get("room", MAIN_ROOM))
        except Refusal as refusal:
            raise ValueError(f"{text!r} has no valid room. {refusal.message}") from None
        return cls(
            parts["host"],
            port,
            room,
            tls=scheme in _TLS_SCHEMES,
            websocket=scheme in _LINK_PORTS,
            base_path=quote(parts.get("base_path", "/"), safe="/%:@!$&'()*+,;="),
        )

    @property
    def host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def link(self) -> str:
        """Return the room's web page, such as `http://192.168.1.20:18766/` or `https://example.org/mines/den`."""
        scheme = "https" if self.tls else "http"
        host = self.host_and_port.removesuffix(":443" if self.tls else ":80")
        return f"{scheme}://{host}{self.link_path}"

    @property
    def link_path(self) -> str:
        return self.base_path if self.room == MAIN_ROOM else self.base_path + self.room

    def __str__(self) -> str:
        if self.websocket:
            return self.link
        room = "" if self.room == MAIN_ROOM else f"/{self.room}"
        return f"{'tls://' if self.tls else ''}{self.host_and_port}{room}"


def names_a_room(text: str) -> bool:
    """Say whether an address spells out its room, if only as `main`. It raises as `Address.parse` does."""
    return "room" in _split(text)


def split_host_key(link: str) -> tuple[str, str | None]:
    """Return a link without its `#key=…`, so that it can be shown and saved, and that key."""
    found = _HOST_KEY.search(link)
    return (link.replace(found[0], ""), found[1] or None) if found else (link, None)


def _split(text: str) -> dict[str, str]:
    """Return the parts that are given, by name."""
    # NFKC folds full-width digits and colons, but not the Chinese full stop.
    plain = unicodedata.normalize("NFKC", printable(text)).replace("。", ".").strip()
    found = _LINK.fullmatch(plain) or _PLAIN.fullmatch(plain)
    if not found or not (found["host"] or _is_ipv6(found["bracketed"] or found["bare"])):
        raise ValueError(
            f"{text!r} is not an address: write host, host:port or [v6]:port, then any /room; or a link"
        )
    parts = {name: part for name, part in found.groupdict().items() if part}
    parts["host"] = found["host"] or found["bracketed"] or found["bare"]
    return parts


def _is_ipv6(host: str) -> bool:
    try:
        zone = IPv6Address(host).scope_id
    except ValueError:
        return False
    return zone is None or re.fullmatch(r"[\w.-]+", zone) is not None
