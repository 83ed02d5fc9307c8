"""Makes the protocol's JSON Schema from its attrs classes.

msgspec describes the shapes. What a class cannot tell it is added here: each message's `type`, which fields
the codec always sends, the ranges, and the descriptions in meanings.toml.
"""

import json
import tomllib
from pathlib import Path
from typing import Any, get_args

import attrs
import msgspec

from minepot.engine.cells import MAX_SIDE, MIN_SIDE
from minepot.protocol import codes, events, requests
from minepot.protocol.codec import is_always_sent
from minepot.protocol.settings import RANGES as SETTINGS_RANGES
from minepot.protocol.settings import SIZES, Settings

from .typescript import declarations

Schema = dict[str, Any]

ROOT = Path(__file__).parents[2]
MEANINGS = tomllib.loads(Path(__file__).with_name("meanings.toml").read_text("utf-8"))


def _between(lowest: int, highest: int) -> Schema:
    return {"minimum": lowest, "maximum": highest}


def _known(literal: Any) -> Schema:
    """A later server may add to these, so they are no `enum`."""
    return {"examples": list(get_args(literal))}


_SETTINGS = {name: _between(*limits) for name, limits in SETTINGS_RANGES.items()}
_SETTINGS |= {"mines": _between(1, MAX_SIDE**2 - 1), "auto_start": {"minimum": 0, "not": {"const": 1}}}
_COUNTS = "offset count pot matches wins right blunders bans others total_rounds rounds_without_odds"
_TIMES = "round_ms match_ms reveal_ms pause_ms start_ms time_ms"

# By `Class.field`, or else by `field` in any class.
RANGES: dict[str, Schema] = {
    **{name: {"minimum": 0} for name in f"{_COUNTS} {_TIMES}".split()},
    **{name: {"minimum": 1} for name in ("match", "round", "rank", "first_round", "player")},
    **{name: _between(0, MAX_SIDE - 1) for name in ("row", "col")},
    **{f"{kind}.{name}": limits for kind in ("Settings", "Configure") for name, limits in _SETTINGS.items()},
    "ReviewedPlayer.wrong": {"minimum": 0},
    "id": _between(-(2**63), 2**64 - 1),
    "version": _between(requests.VERSION, requests.VERSION),
    "limit": _between(1, requests.MAX_PAGE),
    "best_chance": _between(-1, 100),
    "usual": _between(-1, 100),
    "key": {"minLength": 22, "maxLength": 64},
    "room": {"pattern": "^[A-Za-z0-9_-]{1,32}$"},
    "Rename.name": {"minLength": 1},
    "layout": {
        "minItems": MIN_SIDE,
        "maxItems": MAX_SIDE,
        "items": {"type": "string", "pattern": f"^[.*o]{{{MIN_SIDE},{MAX_SIDE}}}$"},
    },
    "size": {"enum": list(SIZES)},
    "cause": _known(codes.StopCause),
    "detail": _known(codes.Detail),
    "Error.code": _known(codes.ErrorCode),
    "Bye.code": _known(codes.ByeCode),
}


def generated_files() -> dict[Path, str]:
    schema = protocol_schema()
    return {
        ROOT / "protocol/schema.json": json.dumps(schema, indent=2) + "\n",
        ROOT / "client/web/shared/messages.d.ts": declarations(schema["$defs"]),
    }


def protocol_schema() -> Schema:
    unions = {"Request": get_args(requests.Request), "Event": get_args(events.Event)}
    messages = [*unions["Request"], *unions["Event"]]
    shapes = msgspec.json.schema_components(messages)[1]
    classes = {"Settings": Settings, **vars(events), **vars(requests)}
    definitions = {
        name: {"description": MEANINGS["about"][name], "oneOf": [_link(kind.__name__) for kind in kinds]}
        for name, kinds in unions.items()
    }
    rows: Schema = {}
    for name, shape in shapes.items():
        definitions[name] = _described(classes[name], shape["properties"], rows)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Minepot's line protocol, version {requests.VERSION}",
        "description": MEANINGS["about"]["schema"],
        "oneOf": [_link(name) for name in unions],
        "$defs": definitions | rows,
    }


def _described(kind: type, shapes: Schema, rows: Schema) -> Schema:
    """This adds to `rows` each list of a fixed length that the class holds."""
    name, wire_type = kind.__name__, getattr(kind, "type", None)
    properties: Schema = {"type": {"const": wire_type}} if wire_type else {}
    required = list(properties)
    for field in attrs.fields(kind):
        shape = shapes[field.name]
        if shape.get("default") is None:
            shape.pop("default", None)
        value = next(each for each in shape.get("anyOf", [shape]) if each.get("type") != "null")
        value |= _entry(RANGES, name, field.name) or {}
        if row := _entry(MEANINGS["rows"], name, field.name):
            _name_row(value if "prefixItems" in value else value["items"], *row, rows=rows)
        meaning = _entry(MEANINGS["fields"], name, field.name)
        if not meaning:
            raise LookupError(f"Describe {name}.{field.name} in tools/schema/meanings.toml.")
        properties[field.name] = {"description": meaning, **shape}
        if is_always_sent(kind, field):
            required.append(field.name)
    about = MEANINGS["about"][name]
    return {"description": about, "type": "object", "properties": properties, "required": required}


def _name_row(shape: Schema, name: str, *titles: str, rows: Schema) -> None:
    """Move the shape to `rows` with a title for each item, and leave a link in its place."""
    items = [{"title": title, **item} for title, item in zip(titles, shape["prefixItems"], strict=True)]
    rows[name] = {"description": MEANINGS["about"][name], **shape, "prefixItems": items}
    shape.clear()
    shape |= _link(name)


def _entry(table: dict[str, Any], kind: str, field: str) -> Any:
    return table.get(f"{kind}.{field}", table.get(field))


def _link(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
