"""The grammar of match scripts."""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, get_args

from minepot.protocol import requests
from minepot.protocol.codes import ByeCode, ErrorCode
from minepot.protocol.durations import parse_exact_duration_ms
from minepot.protocol.events import EndReason, Role, Rows
from minepot.protocol.view import Phase

from . import steps
from .settings import SETTINGS, read_setting, spell_setting
from .steps import Expect, ScriptError, Step
from .words import Words, nearest, quoted, shown, unknown

MAX_SCRIPT_BYTES = 10_000_000
MAX_WAIT_H = 48  # twice the longest match

_KEYWORDS = ("board", "seed", "set", "wait", "expect")
_PLAIN_VERBS: dict[str, steps.ClientAction] = {
    "spectates": steps.Join(spectator=True),
    "starts": steps.Send(requests.Start()),
    "stops": steps.Send(requests.Stop()),
    "leaves": steps.Send(requests.Leave()),
    "disconnects": steps.Disconnect(),
    "reconnects": steps.Reconnect(),
}
_VERBS = ("joins", "renames", "adds", "kicks", "picks", "sends", *_PLAIN_VERBS)
_PLAYER_FACTS = (
    "score",
    "total",
    "rank",
    "role",
    "name",
    "host",
    "online",
    "offline",
    "gone",
    "sees",
    "lists",
)
_ROOM_FACTS = ("phase", "round", "pot", "cell", "tally", "board", "ended", "seats", "setting")
_CELL_STATES = ("hidden", "mine", *"012345678")
_CODES = (*get_args(ErrorCode), *get_args(ByeCode))

_LINE_END = re.compile(r"\r\n?|\n")  # not `splitlines`, which also breaks inside a quoted name
_LAYOUT_SYMBOLS = {".": "safe", "*": "a mine", "o": "the opening cell"}
_VIEW_SYMBOLS = {".": "hidden", "*": "a revealed mine", "012345678": "a number"}
_ONLY_CELLS = re.compile(r"[.*oO0-9\s]+")


def read_script(path: Path) -> list[Step]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SCRIPT_BYTES + 1)
    except OSError as error:
        raise ScriptError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_SCRIPT_BYTES:
        raise ScriptError(f"{path}: a script is at most {MAX_SCRIPT_BYTES // 10**6} MB; split it")
    try:
        return parse_script(data.decode("utf-8-sig"), str(path))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ScriptError(f"{path}:{line}: this is not UTF-8; save the file as UTF-8") from None


def parse_script(text: str, source: str) -> list[Step]:
    script = _Parser(text, source).steps()
    if not script:
        raise ScriptError(f"{source}: the script has no steps; write one a line, such as: ann joins")
    for extra in [step for step in script if isinstance(step.action, steps.Seed)][1:]:
        raise ScriptError(f"{extra.where}: a script has one seed; remove this one")
    return script


class _Parser:
    def __init__(self, text: str, source: str) -> None:
        numbered = enumerate(map(Words, _LINE_END.split(text)), 1)
        self._lines = deque((number, words) for number, words in numbered if words)
        self._source = source
        self._number = 0  # of the line that an error is about

    def steps(self) -> list[Step]:
        script = []
        try:
            while self._lines:
                self._number, words = self._lines.popleft()
                script.append(self._step(words))
        except ValueError as error:
            raise ScriptError(f"{self._source}:{self._number}: {error}") from None
        return script

    def _step(self, words: Words) -> Step:
        action: steps.Action
        names: Iterable[str] = ()
        fails = None
        if words.peek() not in _KEYWORDS:
            _check_spelling(words, _KEYWORDS, _VERBS)
            names, fails = words.names(), words.refusal_code(_CODES)
            if not words and not fails:
                raise ValueError(f"{shown(words.text)} is not a step; after a name, write what it does")
            action = _client_action(words)
        elif (keyword := words.keyword(_KEYWORDS)) == "expect":
            if words.peek() in _ROOM_FACTS and words.peek(1) not in _PLAYER_FACTS:
                action = self._room_expectation(words)
            else:
                _check_spelling(words, _ROOM_FACTS, _PLAYER_FACTS)
                names, action = words.names(), _player_expectation(words)
        elif words.peek() in _VERBS:
            raise ValueError(f'{keyword} is a keyword; as a name, write it in quotes: "{keyword}"')
        elif keyword == "set":
            fails = words.refusal_code(_CODES)
            field: dict[str, Any] = dict([read_setting(words, ("size", *SETTINGS))])
            action = steps.SetUp(requests.Configure(**field))
        elif keyword == "board":
            action = steps.SetUp(requests.Configure(layout=self._layout(words)))
        else:
            action = steps.Seed(words.integer()) if keyword == "seed" else _wait(words)
        words.end()
        return Step(self._source, self._number, words.text, action, names, fails)

    def _room_expectation(self, words: Words) -> Expect:
        match fact := words.keyword(_ROOM_FACTS):
            case "phase":
                return Expect(fact, words.keyword(get_args(Phase)))
            case "ended":
                return Expect(fact, words.keyword(get_args(EndReason)))
            case "cell":
                return Expect(fact, subject=words.cell(), value=words.keyword(_CELL_STATES))
            case "tally":
                return Expect(fact, subject=words.cell(), value=f"{words.integer()} {words.integer()}")
            case "setting":
                field, value = read_setting(words)
                return Expect(fact, spell_setting(value), field)
            case "board":
                return Expect(fact, "\n".join(self._rows(words, _VIEW_SYMBOLS)))
            case _:
                return Expect(fact, str(words.integer()))

    def _layout(self, heading: Words) -> Rows:
        rows = self._rows(heading, _LAYOUT_SYMBOLS)
        if (openings := "".join(rows).count("o")) != 1:
            raise ValueError(f"a board needs exactly one o, the opening cell; this one has {openings}")
        return rows

    def _rows(self, heading: Words, symbols: dict[str, str]) -> Rows:
        heading.end()
        heading_number, allowed = self._number, "".join(symbols)
        rows: list[str] = []
        while self._lines and _is_row(self._lines[0][1], heading):
            self._number, words = self._lines.popleft()
            rows.append(row := "".join(words.text.lower().split()))
            if stray := row.strip(allowed):
                legend = ", ".join(f"{symbol} for {meaning}" for symbol, meaning in symbols.items())
                raise ValueError(f"{shown(stray[0])} is no cell of this board; write {legend}")
            if len(row) != len(rows[0]):
                raise ValueError(f"this row has {len(row)} cells and the first has {len(rows[0])}")
        self._number = heading_number
        if not rows:
            raise ValueError("the board has no rows; put them on the next lines, indented")
        return tuple(rows)


def _is_row(words: Words, heading: Words) -> bool:
    """No step looks like a row, so indentation that an editor has mangled does no harm."""
    return bool(_ONLY_CELLS.fullmatch(words.text)) or (len(words) == 1 and words.indent > heading.indent)


def _check_spelling(words: Words, instead_of_name: Collection[str], after_name: Collection[str]) -> None:
    """Where the word after a name is unknown, the slip may be in the "name": `expct round 2`."""
    first, second = words.peek(), words.peek(1)
    if second in after_name or first.startswith('"') or nearest(second, after_name, likeness=0.75):
        return
    if nearest(first, instead_of_name):
        raise unknown(first, instead_of_name)
    if words.peek(2) in after_name:
        raise ValueError(f"unknown word {shown(second)}; a name with a space in it needs quotes")


def _wait(words: Words) -> steps.Wait:
    seconds = float(parse_exact_duration_ms(words.rest_as_typed("a duration, such as 3s")) / 1000)
    if seconds > MAX_WAIT_H * 3600:
        raise ValueError(f"a wait is at most {MAX_WAIT_H}h")
    return steps.Wait(seconds)


def _client_action(words: Words) -> steps.ClientAction:
    match verb := words.keyword(_VERBS):
        case "joins":
            as_bot = words.peek() == "as"
            if as_bot:
                words.take("as")
                words.keyword(["bot"])
            return steps.Join(bot=as_bot)
        case "renames":
            return steps.Send(requests.Rename(words.rest_as_name()))
        case "adds":
            words.keyword(["bot"])
            return steps.Send(requests.AddBot(words.name().lower() if words else None))
        case "kicks":
            return steps.Kick(words.names() if len(words) == 1 else (words.rest_as_name(),))
        case "picks":
            return steps.Pick(*words.cell(), mine=words.keyword(["mine", "safe"]) == "mine")
        case "sends":
            return steps.Send(words.rest_as_typed("the line to send").encode() + b"\n")
        case _:
            return _PLAIN_VERBS[verb]


def _player_expectation(words: Words) -> Expect:
    match fact := words.keyword(_PLAYER_FACTS):
        case "score" | "total" | "rank":
            return Expect(fact, str(words.integer()))
        case "role":
            return Expect(fact, words.keyword(get_args(Role)))
        case "name":
            return Expect(fact, _nickname(words.rest_as_name()))
        case "lists":
            names = [words.name(), *(words.name() for _ in range(len(words)))]
            return Expect(fact, " ".join(map(_nickname, names)))
        case "sees":
            count = words.integer()
            words.keyword(["picks", "pick"])
            return Expect(fact, str(count))
        case _:
            return Expect(fact, fact)


def _nickname(name: str) -> str:
    return quoted(unicodedata.normalize("NFC", name))
