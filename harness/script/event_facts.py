"""Checks `expect NAME gets ...` against the events that a client has just been sent."""

from typing import Any

import orjson

from minepot.protocol.codec import encode
from minepot.protocol.events import Event

from .cast import MAX_NEWS, Cast, Mismatch
from .steps import COMPARISONS, Condition, ExpectEvent
from .words import quoted

_EVENTS_SHOWN = 5


async def check_event(cast: Cast, expect: ExpectEvent, name: str) -> None:
    actor = cast.find(name)
    if actor is None:
        raise cast.stranger(name)
    await cast.is_present(actor)
    news = cast.news.get(actor, ())
    of_kind = [event for event in news if event.type == expect.kind]
    fitting = [event for event in of_kind if _fits(event, expect)]
    if fitting and expect.wanted:
        return
    if fitting:
        found = _described(fitting, expect)
    elif len(news) == MAX_NEWS:
        found = f"more events than the {MAX_NEWS:,} that are kept; expect this sooner"
    elif not expect.wanted:
        return
    elif of_kind:
        found = _described(of_kind, expect)
    else:
        kinds = ", ".join(dict.fromkeys(event.type for event in news)) or "nothing"
        found = f"no {expect.kind} since line {cast.news_since}, but {kinds}"
    raise Mismatch(f"{quoted(name)} gets {found}", actor, f"{quoted(name)} gets {_spelled(expect)}")


def _fits(event: Event, expect: ExpectEvent) -> bool:
    return all(_holds(condition, _field(event, condition.path)) for condition in expect.conditions)


def _holds(condition: Condition, found: object) -> bool:
    compare = COMPARISONS[condition.comparison]
    if condition.comparison in ("=", "!="):
        return compare(_json(found), _json(condition.value))  # as text, since Python takes true for 1
    return type(found) is int and compare(found, condition.value)


def _field(event: Event, path: tuple[str, ...]) -> object:
    """Return a field as it is on the wire. An absent field is null."""
    value: Any = orjson.loads(encode(event))
    for name in path:
        value = value.get(name) if value else None
    return value


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _described(events: list[Event], expect: ExpectEvent) -> str:
    def fields(event: Event) -> str:
        paths = dict.fromkeys(condition.path for condition in expect.conditions)
        return "".join(f" {'.'.join(path)} {_json(_field(event, path))}" for path in paths)

    return "; ".join(event.type + fields(event) for event in events[-_EVENTS_SHOWN:])


def _spelled(expect: ExpectEvent) -> str:
    words = [expect.kind] if expect.wanted else ["no", expect.kind]
    for condition in expect.conditions:
        words.append(".".join(condition.path))
        if condition.comparison != "=":
            words.append(condition.comparison)
        words.append(_json(condition.value))
    return " ".join(words)
