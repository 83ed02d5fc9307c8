"""The grammar of `expect`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, get_args

import attrs
import orjson

from minepot.protocol.codes import ByeCode, ErrorCode
from minepot.protocol.events import EndReason, Event, Role
from minepot.protocol.requests import Span
from minepot.protocol.view import Phase

from .settings import read_setting, spell_setting
from .steps import COMPARISONS, Condition, Expect, ExpectEvent
from .words import Words, quoted, shown, unknown

SPANS = get_args(Span)
# After `undecided`, these show that it is a client's name. Any other word there is a nickname.
_FACTS_BEFORE_NICKNAMES = (
    *("score", "total", "rank", "role", "name", "host", "online", "offline", "gone", "sees", "lists"),
    *("kicked", "banned", "bye", "gets"),
)
PLAYER_FACTS = (
    *_FACTS_BEFORE_NICKNAMES,
    *("idle", "active", "first_round", "erased", "enters", "rights", "time_ms", *SPANS),
)
ROOM_FACTS = (
    *("phase", "round", "pot", "cell", "tally", "board", "ended", "seats", "setting"),
    *("access", "undecided", "odds", "paused", "unpaused", *SPANS),
)

_CELL_STATES = ("hidden", "mine", *"012345678")
_EVENTS = {event.type: event for event in get_args(Event)}
_CODES_OF = {"error": get_args(ErrorCode), "bye": get_args(ByeCode)}
_COMPARISON = re.compile(r"[<>=!]+")


def is_about_the_room(words: Words) -> bool:
    """A client may be called `round`, and a nickname may be `idle`."""
    facts = _FACTS_BEFORE_NICKNAMES if words.peek() == "undecided" else PLAYER_FACTS
    return words.peek() in ROOM_FACTS and words.peek(1) not in facts


def read_room_expectation(words: Words) -> Expect:
    """Read any but `board`, which has lines of its own."""
    match fact := words.keyword(ROOM_FACTS):
        case "phase":
            return Expect(fact, words.keyword(get_args(Phase)))
        case "ended":
            reason = words.keyword(get_args(EndReason))
            return Expect(fact, reason, by=_by_whom(words) if reason == "stopped" else None)
        case "paused" | "unpaused":
            return Expect("match", fact, by=_by_whom(words) if fact == "paused" else None)
        case "evening" | "season":
            words.keyword(["totals"])
            return Expect(fact, _totals(words), "totals")
        case "access":
            return Expect(fact, words.keyword(["open", "closed", "locked", "unlocked"]))
        case "undecided":
            return Expect(fact, " ".join(sorted(_nicknames(words))))
        case "cell":
            return Expect(fact, subject=words.cell(), value=words.keyword(_CELL_STATES))
        case "tally":
            return Expect(fact, subject=words.cell(), value=f"{words.integer()} {words.integer()}")
        case "odds":
            cell = words.cell()
            return attrs.evolve(_number(fact, words), subject=cell)
        case "setting":
            field, value = read_setting(words)
            return Expect(fact, spell_setting(value), field)
        case _:
            return _number(fact, words)


def read_player_expectation(words: Words) -> Expect | ExpectEvent:
    match fact := words.keyword(PLAYER_FACTS):
        case "score" | "total" | "rank" | "first_round" | "time_ms":
            return _number(fact, words)
        case "evening" | "season":
            column = words.keyword(["points", "matches", "wins", "rank"])
            return attrs.evolve(_number(fact, words), subject=column)
        case "enters":
            return Expect(fact, words.keyword(["round", "match"]))
        case "rights":
            return Expect(fact, words.keyword(["owner", "host", "stand-in", "guest"]))
        case "role":
            return Expect(fact, words.keyword(get_args(Role)))
        case "name":
            return Expect(fact, nickname(words.rest_as_name()))
        case "lists":
            return Expect(fact, " ".join(_nicknames(words)))
        case "sees":
            expect = _number(fact, words)
            return attrs.evolve(expect, subject=words.keyword(["picks", "pick", "undecided"]))
        case "kicked" | "banned" | "erased":
            return Expect(fact, fact, by=_by_whom(words))
        case "bye":
            return Expect(fact, words.keyword(get_args(ByeCode)))
        case "gets":
            return _event(words)
        case _:
            return Expect(fact, fact)


def nickname(name: str) -> str:
    return quoted(unicodedata.normalize("NFC", name))


def _nicknames(words: Words) -> Iterable[str]:
    yield nickname(words.name())
    while words:
        yield nickname(words.name())


def _totals(words: Words) -> str:
    if len(words) == 1 and words.skip("empty"):
        return "empty"
    rows = [f"{nickname(words.name('names with their points, or empty'))} {words.integer()}"]
    while words:
        rows.append(f"{nickname(words.name())} {words.integer()}")
    return " ".join(rows)


def _by_whom(words: Words) -> str | None:
    return words.rest_as_name() if words.skip("by") else None


def _number(fact: str, words: Words) -> Expect:
    comparison = _comparison(words)
    return Expect(fact, str(words.integer()), comparison=comparison)


def _comparison(words: Words) -> str:
    sign = words.take_prefix(_COMPARISON) or "="
    if sign == "==":
        return "="
    if sign not in COMPARISONS:
        raise ValueError(f"{shown(sign)} is not a comparison; write one of: {' '.join(COMPARISONS)}")
    return sign


def _event(words: Words) -> ExpectEvent:
    wanted = not words.skip("no")
    kind = words.keyword(_EVENTS)
    conditions = []
    if kind in _CODES_OF and len(words) == 1:
        conditions.append(Condition(("code",), "=", words.keyword(_CODES_OF[kind])))
    while words:
        path = _field_path(words.take("a field").lower(), _EVENTS[kind])
        comparison = _comparison(words)
        value = _json_value(words) if comparison in ("=", "!=") else words.integer()
        conditions.append(Condition(path, comparison, value))
    return ExpectEvent(kind, tuple(conditions), wanted)


def _field_path(word: str, holder: Any) -> tuple[str, ...]:
    """Checked now, or a slip would make `gets no ...` true for ever."""
    path = tuple(word.split("."))
    for name in path:
        if holder is None:
            raise ValueError(f"{shown(word)} goes too deep: there are no fields before {shown(name)}")
        # A field that is left out of reprs is a secret, and a report must not show it.
        types: dict[str, Any] = {field.name: field.type for field in attrs.fields(holder) if field.repr}
        if name not in types:
            raise unknown(name, types)
        choices = get_args(types[name])
        candidates = choices if type(None) in choices else (types[name],)  # an optional field, or a plain one
        holder = next((each for each in candidates if isinstance(each, type) and attrs.has(each)), None)
    return path


def _json_value(words: Words) -> object:
    """A word that is not JSON is text, so that `reason time` needs no quotes."""
    if not (words.peek() in ("true", "false", "null") or words.peek().startswith(tuple("[{-0123456789"))):
        return words.name("a value")
    word = words.take("a value")
    try:
        value = orjson.loads(word.lower() if word.isalpha() else word)
        orjson.dumps(value)  # it reads deeper nesting than it writes
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        raise ValueError(
            f"{shown(word)} is not a JSON value: write it without spaces, or quote text"
        ) from None
    return value
