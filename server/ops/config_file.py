"""A configuration file is read into an attrs class, whatever the case and the hyphens of its keys."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NewType, TypeVar, get_args, get_origin

import attrs
from cattrs import Converter
from cattrs.errors import BaseValidationError

from minepot.protocol.codes import Refusal
from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.names import clean_room_name
from minepot.protocol.strict import explain, strict_converter
from minepot.runtime.toml import TomlError, read_toml

from .values import IpRange, Origin, PublicUrl, parse_ip_range, parse_origin, parse_public_url

FORMAT_VERSION = 1

Milliseconds = NewType("Milliseconds", int)
Kind = TypeVar("Kind")

_CASELESS_KEYS = ("size", "log_format", "bots")


class OptionsError(Exception):
    """The message names the cause, and the file if it is there."""


def read_config(file: Path, kind: type[Kind], *, allow_empty: bool) -> Kind:
    """Each field of `kind` is a key. One that is an attrs class is a table, and a mapping holds rooms."""
    try:
        document = read_toml(file)
    except TomlError as error:
        raise OptionsError(str(error)) from None
    if not document and not allow_empty:
        raise OptionsError(
            "it is empty, as it may be while an editor saves it. Try again. "
            f"To go back to the defaults, write only: version = {FORMAT_VERSION}"
        )
    version = _fold_value("", "version", document.get("version"))
    if type(version) is int and version != FORMAT_VERSION:
        raise OptionsError(f"version is {version}, but this Minepot reads version {FORMAT_VERSION}.")
    try:
        return _converter(file.parent).structure(_fold_table(document, kind, "", kind), kind)
    except BaseValidationError as error:
        problem = re.sub(r"^(\w+)\['([\w-]+)'\]", r"\1.\2", explain(error))  # as TOML names a room's table
        raise OptionsError(f"{problem}.") from None


def _fold_table(table: Any, kind: type, prefix: str, top_kind: type) -> Any:
    """Return the table with its keys folded, so that `Auto-Start` is `auto_start`."""
    if not isinstance(table, dict):
        return table  # the converter says what was expected
    known, folded = attrs.fields_dict(kind), {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in known:
            raise OptionsError(f"unknown key {prefix + written[:60]!r}. {_hint(key, kind, prefix, top_kind)}")
        if key in folded:
            raise OptionsError(f"{prefix}{key} is set twice. Keep one.")
        key_kind: Any = known[key].type
        if attrs.has(key_kind):
            folded[key] = _fold_table(value, key_kind, f"{prefix}{key}.", top_kind)
        elif get_origin(key_kind) is Mapping:
            folded[key] = _fold_rooms(value, get_args(key_kind)[1], top_kind)
        elif get_origin(key_kind) is tuple:
            items = value if isinstance(value, list) else [value]
            folded[key] = [_fold_value(prefix, key, item) for item in items]
        else:
            folded[key] = _fold_value(prefix, key, value)
    return folded


def _fold_rooms(rooms: Any, kind: type, top_kind: type) -> dict[str, Any]:
    if not (isinstance(rooms, dict) and all(isinstance(table, dict) for table in rooms.values())):
        raise OptionsError("rooms: give each room a table of its own, as in [rooms.main].")
    folded = {}
    for written, table in rooms.items():
        try:
            name = clean_room_name(written)
        except Refusal as refusal:
            raise OptionsError(f"rooms: {written[:60]!r} cannot be a room. {refusal.message}") from None
        if name in folded:
            raise OptionsError(f"rooms.{name} is set twice. Keep one.")
        folded[name] = _fold_table(table, kind, f"rooms.{name}.", top_kind)
    return folded


def _fold_value(prefix: str, key: str, value: object) -> object:
    if isinstance(value, list | dict):
        raise OptionsError(f"{prefix}{key}: expected a single value, not a list or a table.")
    if isinstance(value, int) and abs(value) >= 10**40:
        raise OptionsError(f"{prefix}{key} has over 40 digits. Shorten it.")
    if isinstance(value, str) and "\0" in value:
        raise OptionsError(f"{prefix}{key} holds a NUL character. Remove it.")
    return value.lower() if isinstance(value, str) and key in _CASELESS_KEYS else value


def _hint(key: str, kind: type, prefix: str, top_kind: type) -> str:
    if prefix and key in attrs.fields_dict(top_kind):
        return f"Move it above [{prefix.removesuffix('.')}] and every other table."
    nearest = get_close_matches(key[:60], attrs.fields_dict(kind), n=1)
    return f"Did you mean {nearest[0]}?" if nearest else "See deploy/minepot.toml for the keys."


def _converter(folder: Path) -> Converter:
    converter = strict_converter()
    converter.register_structure_hook(IpRange, lambda value, _: parse_ip_range(str(value)))
    converter.register_structure_hook(Origin, lambda value, _: parse_origin(str(value)))
    converter.register_structure_hook(PublicUrl, lambda value, _: parse_public_url(str(value)))
    converter.register_structure_hook(Milliseconds, lambda value, _: parse_duration_ms(str(value)))
    converter.register_structure_hook(
        Path, lambda value, _: folder / Path(converter.structure(value, str)).expanduser()
    )
    return converter
