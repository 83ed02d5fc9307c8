"""Messages to lines and back."""

from functools import lru_cache
from typing import Any, get_args

import attrs
import orjson
from cattrs.errors import BaseValidationError
from cattrs.gen import make_dict_unstructure_fn, override

from .codes import ErrorCode
from .events import EndReason, Error, Event, Player, Role, RoomSummary, Standings
from .requests import VERSION, Join, Request
from .strict import explain, strict_converter

MAX_EVENT_BYTES = 1024 * 1024

_SPARSE_PARTS = (Player, RoomSummary)
_converter = strict_converter(stand_ins={Role: "spectator", EndReason: "stopped"})


def is_always_sent(kind: type, field: "attrs.Attribute[Any]") -> bool:
    """A message, a player and a room leave out a field at its default, unless readers count on it."""
    leaves_out = hasattr(kind, "type") or kind in _SPARSE_PARTS
    return not leaves_out or field.default is attrs.NOTHING or field.name in ("idle", "bans")


def _to_fields(kind: type) -> Any:
    rules: dict[str, Any] = {
        field.name: override(omit_if_default=not is_always_sent(kind, field)) for field in attrs.fields(kind)
    }
    return make_dict_unstructure_fn(kind, _converter, **rules)


for _part in _SPARSE_PARTS:
    _converter.register_unstructure_hook(_part, _to_fields(_part))
_REQUESTS = {kind.type: kind for kind in get_args(Request)}
_EVENTS = {kind.type: kind for kind in get_args(Event)}
_TO_FIELDS = {kind: _to_fields(kind) for kind in (*_REQUESTS.values(), *_EVENTS.values())}


class DecodeError(ValueError):
    """A line that is no message. `reply` is the `error` that a server answers with."""

    def __init__(
        self, message: str, fields: dict[str, Any] | None = None, code: ErrorCode = "bad_message"
    ) -> None:
        super().__init__(message)
        kind, request_id = (fields.get("type"), fields.get("id")) if fields else (None, None)
        self.reply = Error(
            code,
            message,
            kind if type(kind) is str else None,
            request_id if type(request_id) is int else None,
        )


def encode(message: Request | Event) -> bytes:
    """Return the message as one line, with its newline."""
    fields = {"type": message.type, **_TO_FIELDS[type(message)](message)}
    # orjson over-allocates its result; adding the newline this way leaves a queued line at its true size.
    return orjson.dumps(fields) + b"\n"


def encode_standings_head(standings: Standings) -> bytes:
    """Return the part of a `standings` line that is the same for everyone."""
    fields = {"type": standings.type, **_TO_FIELDS[Standings](standings)}
    del fields["you"]
    return orjson.dumps(fields).removesuffix(b"}") + b',"you":'


def encode_standings_tail(you: Player | None) -> bytes:
    return orjson.dumps(_converter.unstructure(you)) + b"}\n"


def decode_request(line: bytes) -> Request:
    fields = _parse(line)
    kind = _REQUESTS.get(fields["type"])
    if kind is None:
        raise DecodeError(f"Unknown type. A request is one of: {', '.join(_REQUESTS)}.", fields)
    # Before the other fields, whose shapes another version may have changed.
    if kind is Join and type(fields.get("version")) is int and fields["version"] != VERSION:
        message = f"This server speaks protocol version {VERSION}. Use a client that does too."
        raise DecodeError(message, fields, "bad_version")
    request: Request = _structure(fields, kind)
    return request


@lru_cache(maxsize=64)  # the bots of one process all receive the same broadcast
def decode_event(line: bytes) -> Event | None:
    """Return the event on a line, or None where its type is unknown: later servers may add some."""
    fields = _parse(line)
    kind = _EVENTS.get(fields["type"])
    return None if kind is None else _structure(fields, kind)


def _parse(line: bytes) -> dict[str, Any]:
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise DecodeError(f"The line is not JSON in UTF-8: {error.msg}.") from None
    if type(fields) is not dict:
        raise DecodeError("The line is not a JSON object.")
    if type(fields.get("type")) is not str:
        raise DecodeError('The message has no "type" string.', fields)
    return fields


def _structure(fields: dict[str, Any], kind: type) -> Any:
    try:
        return _converter.structure(fields, kind)
    except BaseValidationError as error:
        raise DecodeError(f"Bad {fields['type']}: {explain(error)}.", fields) from None
