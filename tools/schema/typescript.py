"""Turns the schema's definitions into the types against which `tsc` checks the page."""

import json
from typing import Any

_HEAD = "// `make schema` writes this file from the protocol's schema. A browser never loads it.\n"
_RENAMED = {"Event": "ServerEvent"}  # a page has events of its own
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def declarations(definitions: dict[str, Any]) -> str:
    return _HEAD + "".join(
        f"\n/** {shape['description']} */\nexport type {_RENAMED.get(name, name)} = {_type(shape)};\n"
        for name, shape in definitions.items()
    )


def _type(shape: dict[str, Any]) -> str:
    match shape:
        case {"$ref": link}:
            return str(link).rpartition("/")[2]
        case {"oneOf": options} | {"anyOf": options}:
            return " | ".join(map(_type, options))
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"prefixItems": items}:
            labelled = [f"{item['title']}: {_type(item)}" for item in items]
            return f"[{', '.join(labelled)}]"
        case {"items": item}:
            return f"{_type(item)}[]"
        case {"properties": fields, "required": required}:
            lines = [
                f"\t{name}{'' if name in required else '?'}: {_type(fields[name])};\n" for name in fields
            ]
            return f"{{\n{''.join(lines)}}}"
    return _PLAIN[shape["type"]]
