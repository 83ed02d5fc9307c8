"""Tells a match script from another tool's `.match` file.

A script must be known even with mistakes in it, or a typo would leave it unrun and the tests green.
"""

import re

from .parser import parse_script
from .steps import ScriptError
from .words import Words

_MOST_LINES = 200
_ROW = re.compile(r"[.*o0-9\s]+")
_HEADING = re.compile(r"together|((expect|wait\s+until)\s+)?board")


def is_mostly_steps(text: str) -> bool:
    lines = [words for line in text.splitlines() if (words := Words(line))]
    verdicts = [_is_a_step(words) for words in lines if not _ROW.fullmatch(words.text.lower())][:_MOST_LINES]
    return 2 * sum(verdicts) >= len(verdicts)


def _is_a_step(words: Words) -> bool:
    if _HEADING.fullmatch(words.text.lower()) or sorted(words.peek(1)) == sorted("joins"):
        return True
    words.take_tail("may", "fail")
    try:
        parse_script(words.rest_as_typed("a step"), "")
    except (ScriptError, ValueError):
        return False
    return True
