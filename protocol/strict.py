"""A cattrs converter that refuses what the presets coerce, such as "3" or true for an integer."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args, get_origin

import attrs
from cattrs import Converter
from cattrs.errors import BaseValidationError
from cattrs.gen import make_dict_structure_fn
from cattrs.v import transform_error

_Hook = Callable[[Any, Any], Any]

_KINDS = {
    int: "an integer",
    str: "a string",
    bool: "true or false",
    list: "a list",
    dict: "a group of named fields",
}


def _origin(kind: Any) -> object:
    return get_origin(kind)


def _is_tuple(kind: Any) -> bool:
    return _origin(kind) is tuple


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {_KINDS[kind]}")
    return value


def _one_of(stand_ins: dict[Any, str], value: Any, literal: Any) -> Any:
    if value in get_args(literal):
        return value
    if type(value) is str and literal in stand_ins:
        return stand_ins[literal]
    raise ValueError(f"expected {' or '.join(get_args(literal))}")


def _tuple_hook(kind: Any, converter: Converter) -> _Hook:
    item_kinds = get_args(kind)
    if item_kinds[-1] is Ellipsis:
        item_hook = converter.get_structure_hook(item_kinds[0])
        return lambda value, _: tuple([item_hook(item, item_kinds[0]) for item in _exactly(value, list)])

    def fixed_shape(value: Any, _: Any) -> tuple[Any, ...]:
        if tuple(map(type, _exactly(value, list))) != item_kinds:
            raise TypeError(f"expected a list of: {', '.join(_KINDS[item] for item in item_kinds)}")
        return tuple(value)

    return fixed_shape


def _class_hook(kind: Any, converter: Converter) -> _Hook:
    structure: _Hook = make_dict_structure_fn(kind, converter)
    return lambda value, _: structure(_exactly(value, dict), kind)


def strict_converter(stand_ins: dict[Any, str] | None = None) -> Converter:
    """`stand_ins` says, for a Literal, what an unknown string is read as. Otherwise it is refused."""
    converter = Converter()
    for kind in (int, str, bool):
        converter.register_structure_hook(kind, _exactly)
    one_of = partial(_one_of, stand_ins or {})
    converter.register_structure_hook_func(lambda kind: _origin(kind) is Literal, one_of)
    converter.register_structure_hook_factory(_is_tuple, lambda kind: _tuple_hook(kind, converter))
    converter.register_structure_hook_factory(attrs.has, lambda kind: _class_hook(kind, converter))
    # orjson writes tuples itself, so on the way out only those that hold attrs classes need a pass.
    converter.register_unstructure_hook_func(
        lambda kind: _is_tuple(kind) and not attrs.has(get_args(kind)[0]), lambda items: items
    )
    return converter


def explain(error: BaseValidationError) -> str:
    """Return the first thing wrong, as `field: cause`."""
    cause, _, path = transform_error(error, path="", format_exception=_cause)[0].rpartition(" @ ")
    return f"{path.lstrip('.')}: {cause}" if path else cause


def _cause(error: BaseException, _kind: type | None) -> str:
    return "missing" if isinstance(error, KeyError) else str(error)
