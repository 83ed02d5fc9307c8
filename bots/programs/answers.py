"""A program's answers must be told from whatever else it prints on standard output.

An answer is a JSON object at the end of a line. It is *plain* if it has the line to itself and the fields
that are due. It is *doubtful* if it could as well be debug output: when text comes before it, or when it is
`{}` in place of a move. `Process` takes a doubtful answer only if no plain one follows.
"""

from codecs import BOM_UTF8
from typing import Any, NamedTuple

import orjson

Message = dict[str, Any]

# `python_host` sends this field while a strategy runs long, to say which line it is at.
STACK = "minepot_stack"

_MOST_BRACES = 20  # that are tried as the start of an object, from the end of a line


class Answer(NamedTuple):
    message: Message
    is_plain: bool


def read_answer(line: bytes, *, is_move: bool) -> Answer | None:
    """Return the line's move, or else its word that it is ready. Return None for mere output."""
    line = line.removeprefix(BOM_UTF8).strip()
    message = _json_object(line)
    is_alone = message is not None
    start = len(line)
    for _ in range(_MOST_BRACES):
        if message is not None or (start := line.rfind(b"{", 0, start)) < 0:
            break
        message = _json_object(line[start:])
    if message is None:
        return None
    if any(isinstance(message.get(field), str) for field in ("error", STACK)):
        return Answer(message, is_alone)
    if not is_move:
        return Answer(message, is_alone and (not message or "odds" in message))
    if message.keys() >= {"row", "col", "mine"}:
        return Answer(message, is_alone)
    return Answer(message, is_plain=False) if is_alone and not message else None


def _json_object(text: bytes) -> Message | None:
    if not (text.startswith(b"{") and text.endswith(b"}")):
        return None
    try:
        message: Message = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return message
