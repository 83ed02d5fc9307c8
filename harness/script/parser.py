"""Reads a match script into steps."""

import io
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, get_args

from attrs import evolve

from minepot.protocol import requests
from minepot.protocol.codes import ByeCode, ErrorCode, Refusal
from minepot.protocol.events import Rows
from minepot.protocol.names import clean_room_name

from . import steps
from .client_grammar import VERBS, read_client_action
from .expect_grammar import (
    PLAYER_FACTS,
    ROOM_FACTS,
    is_about_the_room,
    read_player_expectation,
    read_room_expectation,
)
from .limits import MAX_LINE_LENGTH, MAX_SCRIPT_BYTES, check_clients, read_time
from .races import count_orders
from .server_grammar import names_given, read_server_action
from .settings import SETTINGS, read_setting
from .steps import Expect, ScriptError, Step
from .words import Words, nearest, shown, unknown

_KEYWORDS = ("board", "seed", "set", "wait", "expect")
_CODES = tuple(dict.fromkeys((*get_args(ErrorCode), *get_args(ByeCode), steps.LOST)))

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


def parse_script(text: str, source: str, clients: Iterable[str] = ()) -> list[Step]:
    """`clients` are the names that earlier steps have given, where the text goes on from some."""
    script = _Parser(text, source, clients).read()
    if not script:
        raise ScriptError(f"{source}: the script has no steps; write one a line, such as: ann joins")
    for extra in [step for step in script if isinstance(step.action, steps.Seed)][1:]:
        raise ScriptError(f"{extra.where}: a script has one seed; remove this one")
    check_clients(script)
    count_orders(script)
    return script


class _Parser:
    def __init__(self, text: str, source: str, clients: Iterable[str]) -> None:
        # Not `splitlines`, which also breaks inside a quoted name.
        self._lines = enumerate(io.StringIO(text, newline=None), 1)
        self._source = source
        self._clients = set(clients)
        self._coming: tuple[int, Words] | None = None
        self._number = 0  # of the line that an error is about

    def read(self) -> list[Step]:
        script = []
        try:
            while self._peek_line():
                script.append(self._step(self._take_line()))
        except ValueError as error:
            raise ScriptError(f"{self._source}:{self._number}: {error}") from None
        return script

    def _peek_line(self) -> Words | None:
        """Return the next line that is not blank. Splitting them all at once would take much memory."""
        if self._coming:
            return self._coming[1]
        for number, line in self._lines:
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE_LENGTH:
                self._number = number
                raise ValueError(f"this line has {len(line):,} characters; the most is {MAX_LINE_LENGTH:,}")
            if words := Words(line):
                self._coming = number, words
                return words
        return None

    def _take_line(self) -> Words:
        assert self._coming
        (self._number, words), self._coming = self._coming, None
        return words

    def _step(self, words: Words) -> Step:
        action: steps.Action
        names: Iterable[str] = ()
        fails, number = None, self._number
        if _is_a_race(words):
            action = self._race(words)
        elif len(words) == 2 and words.peek(1) not in VERBS and words.skip("room"):  # or it is a client
            action = _room(words.name())
        elif words.peek() not in _KEYWORDS:
            if not (server_action := read_server_action(words, self._clients)):
                return self._client_step(words)
            action = server_action
        elif (keyword := words.keyword(_KEYWORDS)) == "expect":
            names, action = self._expectation(words)
        elif words.peek() in VERBS:
            raise ValueError(f'{keyword} is a keyword; as a name, write it in quotes: "{keyword}"')
        elif keyword == "set":
            fails = words.refusal_code(_CODES)
            field: dict[str, Any] = dict([read_setting(words, ("size", *SETTINGS))])
            action = steps.SetUp(requests.Configure(**field))
        elif keyword == "board":
            action = steps.SetUp(requests.Configure(layout=self._layout(words)))
        elif keyword == "seed":
            action = steps.Seed(words.integer())
        elif words.skip("until"):
            within = words.take_tail("within")
            within_s = None if within is None else read_time(within.rest_as_duration(), "a wait")
            words.skip("expect")
            names, expect = self._expectation(words)
            action = steps.WaitUntil(expect, within_s)
        else:
            action = steps.Wait(read_time(words.rest_as_duration(), "a wait"))
        words.end()
        return Step(self._source, number, words.text, action, names, fails)

    def _client_step(self, words: Words) -> Step:
        _check_spelling(words, (*_KEYWORDS, "together"), VERBS)
        names, fails = words.names(), words.refusal_code(_CODES)
        if not words and not fails:
            raise ValueError(f"{shown(words.text)} is not a step; after a name, write what it does")
        step = Step(self._source, self._number, words.text, read_client_action(words), names, fails)
        words.end()
        self._clients.update(names_given(step))
        return step

    def _race(self, heading: Words) -> steps.Together:
        heading.take("together")
        racers = []
        while (coming := self._peek_line()) and coming.indent > heading.indent:
            words = self._take_line()
            if words.peek() in _KEYWORDS or _is_a_race(words) or read_server_action(words, self._clients):
                raise ValueError("only a client's step can be under together; unindent this one")
            may_fail = words.possible_codes(_CODES)
            racers.append(evolve(self._client_step(words), may_fail=may_fail))
        if not racers:
            raise ValueError("together has no steps; put them on the next lines, indented")
        return steps.Together(tuple(racers))

    def _expectation(self, words: Words) -> tuple[Iterable[str], Expect | steps.ExpectEvent]:
        if not is_about_the_room(words):
            _check_spelling(words, ROOM_FACTS, PLAYER_FACTS)
            return words.names(), read_player_expectation(words)
        if words.skip("board"):
            return (), Expect("board", "\n".join(self._rows(words, _VIEW_SYMBOLS)))
        return (), read_room_expectation(words)

    def _layout(self, heading: Words) -> Rows:
        rows = self._rows(heading, _LAYOUT_SYMBOLS)
        if (openings := "".join(rows).count("o")) != 1:
            raise ValueError(f"a board needs exactly one o, the opening cell; this one has {openings}")
        return rows

    def _rows(self, heading: Words, symbols: dict[str, str]) -> Rows:
        heading.end()
        heading_number, allowed = self._number, "".join(symbols)
        rows: list[str] = []
        while (coming := self._peek_line()) and _is_row(coming, heading):
            rows.append(row := "".join(self._take_line().text.lower().split()))
            if stray := row.strip(allowed):
                legend = ", ".join(f"{symbol} for {meaning}" for symbol, meaning in symbols.items())
                raise ValueError(f"{shown(stray[0])} is no cell of this board; write {legend}")
            if len(row) != len(rows[0]):
                raise ValueError(f"this row has {len(row)} cells and the first has {len(rows[0])}")
        self._number = heading_number
        if not rows:
            raise ValueError("the board has no rows; put them on the next lines, indented")
        return tuple(rows)


def _room(name: str) -> steps.Room:
    try:
        return steps.Room(clean_room_name(name))
    except Refusal as refusal:
        raise ValueError(f"{shown(name)} cannot be a room. {refusal.message}") from None


def _is_a_race(words: Words) -> bool:
    """With any word after it, `together` is a client's name."""
    return len(words) == 1 and words.peek() == "together"


def _is_row(words: Words, heading: Words) -> bool:
    """No step looks like a row, so indentation that an editor has mangled does no harm."""
    is_indented_word = len(words) == 1 and words.indent > heading.indent and not _is_a_race(words)
    return bool(_ONLY_CELLS.fullmatch(words.text)) or is_indented_word


def _check_spelling(words: Words, instead_of_name: Collection[str], after_name: Collection[str]) -> None:
    """Where the word after a name is unknown, the slip may be in the "name": `expct round 2`."""
    first, second = words.peek(), words.peek(1)
    if second in after_name or first.startswith('"') or nearest(second, after_name, likeness=0.75):
        return
    if nearest(first, instead_of_name):
        raise unknown(first, instead_of_name)
    if words.peek(2) in after_name:
        raise ValueError(f"unknown word {shown(second)}; a name with a space in it needs quotes")
