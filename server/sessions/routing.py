"""Which room a proxy has routed a connection by. If we read another, one room could open on two servers."""

import json
import re

import orjson

from minepot.protocol.names import MAIN_ROOM

_ESCAPE = re.compile(rb"\\.")
_NO_ROOM = ""


def routed_room(first_line: bytes) -> str:
    """Return the room that every JSON parser would read, or "" where they might differ."""
    try:
        room = orjson.loads(first_line).get("room")
        # Parsers differ over a repeated key and over escapes, so read it again with both left as they are.
        pairs = json.loads(_ESCAPE.sub(b"?", first_line), object_pairs_hook=list)
    except (ValueError, AttributeError, RecursionError):
        routed_by_path = first_line.startswith((b"GET ", b"HEAD "))
        return _NO_ROOM if routed_by_path or b"room" in first_line else MAIN_ROOM
    as_written = [value for key, value in pairs if key == "room"]
    if (as_written or [None]) != [room]:
        return _NO_ROOM
    if room is None:
        return MAIN_ROOM
    return room.lower() if isinstance(room, str) else _NO_ROOM
