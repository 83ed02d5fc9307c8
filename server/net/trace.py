"""The trace: each message in and out as a line of JSON, for whoever writes a client.

A client's mistakes must not put its secrets in the trace, and mistakes are what the trace is for. So a value
is shown only in a field that some request has and that is no secret: a misspelt `pasword` is masked too. A
line that is not a JSON object keeps only its punctuation and the protocol's words, until it names a secret.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count
from typing import Any, get_args

import orjson
from attrs import fields_dict

from minepot.protocol.requests import Request

from ..sessions.session import Link, Session

MASK = "***"

_FIELDS = {kind.type: {"type", *fields_dict(kind)} for kind in get_args(Request)}
_SECRET = re.compile("pas|pw|tok|key|secret", re.IGNORECASE)
_PUBLIC_FIELDS = {name for names in _FIELDS.values() for name in names if not _SECRET.search(name)}
_PUBLIC_WORDS = {*_FIELDS, *_PUBLIC_FIELDS, "true", "false", "null", "none"}
_WORD = re.compile(r"""[^][{}:,"'\s]+""")
_KEY_IN_A_LINK = re.compile(rb"(#|%23)key(=|%3D)[\w-]+", re.IGNORECASE)  # as when one is pasted as a room


def traced_sessions(write: Callable[[bytes], None]) -> Callable[..., Session]:
    """Return what opens sessions as `Session` does. `write` takes a whole line, and must not wait."""
    numbers = count(1)
    return lambda link, *details: _TracedSession(_Tap(link, next(numbers), write), *details)


class _Tap:
    """A link that also writes down what passes."""

    def __init__(self, link: Link, number: int, write: Callable[[bytes], None]) -> None:
        self.room: str | None = None
        self.transport_name = link.transport_name
        self.flush = link.flush
        self.close = link.close
        self._link = link
        self._number = number
        self._write = write

    def send(self, line: bytes, tail: bytes = b"", /) -> None:
        self._link.send(line, tail)
        if line.startswith(b'{"type":"welcome"'):
            self.note("out", message={**orjson.loads(line), "token": MASK})
        else:
            self.note("out", message=orjson.Fragment((line + tail).rstrip()))

    def note(self, direction: str, **content: object) -> None:
        where = {"time": now(), "connection": self._number, "room": self.room, "direction": direction}
        self._write(_KEY_IN_A_LINK.sub(f"#key={MASK}".encode(), orjson.dumps(where | content)) + b"\n")


class _TracedSession(Session):
    def receive(self, line: bytes) -> None:
        tap = self.link
        assert isinstance(tap, _Tap)
        content = _describe(line)
        if self.place is None and content.get("message", {}).get("type") == "join":
            room = content["message"].get("room")
            tap.room = room.lower() if isinstance(room, str) else self._default_room
        tap.note("in", **content)
        Session.receive(self, line)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _describe(line: bytes) -> dict[str, Any]:
    try:
        message = orjson.loads(line)
    except orjson.JSONDecodeError:
        message = None
    if not isinstance(message, dict):
        # Without its NULs, a line in UTF-16 can be searched like any other.
        shown, *secret = _SECRET.split(line.replace(b"\0", b"").decode(errors="replace"), maxsplit=1)
        shown = _WORD.sub(lambda word: word[0] if word[0].lower() in _PUBLIC_WORDS else MASK, shown)
        return {"text": shown + MASK * len(secret)}
    message = {name: _masked(name, value) for name, value in message.items()}
    known = _FIELDS.get(str(message.get("type")), message.keys())  # an unknown type gets an error instead
    content: dict[str, Any] = {"message": message}
    if ignored := [name for name in message if name not in known]:
        content["ignored"] = ignored
    return content


def _masked(name: str, value: object) -> object:
    if name in _PUBLIC_FIELDS:
        items = value if isinstance(value, list) else [value]
        return MASK if any(isinstance(item, list | dict) for item in items) else value
    return MASK if value and value is not True else value
