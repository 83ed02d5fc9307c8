"""These are the messages between the two ends, and the file by which one end finds the other."""

from typing import Any, Literal

from attrs import field, frozen

from ...storage.database import BAD_RECORD
from ...storage.records import Record, dump, load

CONTACT_FILE = "admin.json"
HOST = "127.0.0.1"
VERSION = 1

Command = Literal[
    "rooms",
    "who",
    "bans",
    "kick",
    "host",
    "close",
    "unlock",
    "link",
    "renew_key",
    "ban",
    "unban",
    "say",
    "drain",
    "cancel_drain",
    "reload",
    "backup",
]
Row = dict[str, Any]


@frozen
class Contact:
    version: int
    port: int
    secret: str = field(repr=False)


@frozen
class Instruction:
    command: Command
    room: str | None = None
    player: str | None = None  # a name or an id
    address: str | None = None  # or a range
    text: str | None = None
    duration_ms: int | None = None
    key: str | None = field(default=None, repr=False)  # a host key that several servers are to share


@frozen
class Request:
    secret: str = field(repr=False)
    order: Instruction


@frozen
class Reply:
    """`absent` says that this server lacks what was named, which another behind the same proxy may have."""

    outcome: Literal["done", "failed", "absent", "stranger"]
    message: str = ""
    rows: tuple[Row, ...] = ()


class Absent(Exception):
    """An instruction's outcome is `absent`."""


def to_line(message: Contact | Request | Reply) -> bytes:
    return dump(message) + b"\n"


def from_line(line: bytes, kind: type[Record]) -> Record | None:
    try:
        return load(line, kind)
    except BAD_RECORD:
        return None
