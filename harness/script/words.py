"""One line of a script, read word by word."""

import json
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

import orjson

from minepot.engine.cells import parse_cell_name
from minepot.protocol.names import printable

from .steps import Crowd

MAX_CROWD = 10_000

# Quotes protect spaces and `#` inside a word too, so that the JSON after `sends` needs no rule of its own.
_WORD_OR_COMMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|\\["\\]|[^\s#])++|#.*')
_RANGE = re.compile(r"(?P<prefix>.*?)(?P<first>[0-9]{1,30})\.\.(?P=prefix)(?P<last>[0-9]{1,30})")
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff]")
_LONGEST_RANGE = 200
_LONGEST_DURATION = 70
_SHOWN_LENGTH = 60


class Words:
    """Each reader takes what it reads, or raises ValueError with the remedy."""

    def __init__(self, line: str) -> None:
        self._line = line
        self._found = [word for word in _WORD_OR_COMMENT.finditer(line) if not word[0].startswith("#")]
        self._found.reverse()
        self.indent = len(line[: len(line) - len(line.lstrip())].expandtabs())
        self.text = self._remaining_text()

    def __len__(self) -> int:
        return len(self._found)

    def peek(self, ahead: int = 0) -> str:
        """Return a coming word in lower case. Quotes stay on, so a quoted word is never a keyword."""
        return self._found[-1 - ahead][0].lower() if ahead < len(self._found) else ""

    def take(self, wanted: str) -> str:
        if not self._found:
            raise ValueError(f"the line ends too soon: add {wanted}")
        return self._found.pop()[0]

    def skip(self, keyword: str) -> bool:
        """Take the next word if it is this one."""
        is_next = self.peek() == keyword
        if is_next:
            self._found.pop()
        return is_next

    def take_prefix(self, pattern: re.Pattern[str]) -> str | None:
        """Take the start of the next word, as `>=` from `>=0`, if it fits."""
        prefix = pattern.match(self._line, *self._found[-1].span()) if self._found else None
        if prefix is None:
            return None
        word = self._found.pop()
        if rest := _WORD_OR_COMMENT.match(self._line, prefix.end(), word.end()):
            self._found.append(rest)
        return prefix[0]

    def keyword(self, choices: Collection[str]) -> str:
        word = self.take(f"one of: {', '.join(choices)}")
        if word.lower() not in choices:
            raise unknown(word, choices)
        return word.lower()

    def integer(self) -> int:
        word = self.take("a number")
        if not _INTEGER.fullmatch(word):
            raise ValueError(f"{shown(word)} is not a whole number")
        return int(word)

    def cell(self) -> tuple[int, int]:
        return parse_cell_name(self.take("a cell, such as C4")[:40])

    def name(self, wanted: str = "a name") -> str:
        word = self.take(wanted)
        if not word.startswith('"'):
            return _without_controls(word)
        try:
            return str(orjson.loads(word))
        except orjson.JSONDecodeError:
            raise ValueError(
                f'{shown(word)} is not a JSON string: close the quotes, and write \\" and \\\\ inside them'
            ) from None

    def names(self) -> Iterable[str]:
        """Take one name, or a range of them."""
        if self.peek().startswith('"') or ".." not in self.peek():
            return (self.name(),)
        word = _without_controls(self.take("a range"))
        found = _RANGE.fullmatch(word) if len(word) <= _LONGEST_RANGE else None
        if not found:
            raise ValueError(f"{shown(word)} is not a range: write it like p1..p200, or quote a name")
        first, last = int(found["first"]), int(found["last"])
        if last < first:
            raise ValueError(f"{shown(word)} runs backwards: put the lower number first")
        if last - first >= MAX_CROWD:
            raise ValueError(f"{shown(word)} is {last - first + 1:,} clients; a range holds {MAX_CROWD:,}")
        return Crowd(found["prefix"], range(first, last + 1), len(found["first"]))

    def rest_as_name(self, wanted: str = "a name") -> str:
        return " ".join([self.name(wanted), *(self.name() for _ in range(len(self)))])

    def rest_as_text(self, wanted: str) -> str:
        """Take one JSON string, or else words whose quotes are part of the text."""
        if len(self) <= 1:
            return self.name(wanted)
        return _without_controls(" ".join(self.rest_as_typed(wanted).split()))

    def rest_as_names(self) -> Iterable[str]:
        """Take a range, or one name that may have spaces."""
        return self.names() if len(self) == 1 else (self.rest_as_name(),)

    def rest_as_typed(self, wanted: str) -> str:
        text = self._remaining_text()
        self.take(wanted)
        self._found.clear()
        return text

    def rest_as_duration(self) -> str:
        return _cut(self.rest_as_typed("a duration, such as 20s"), _LONGEST_DURATION)

    def refusal_code(self, codes: Collection[str]) -> str | None:
        """Take `fails CODE` from the end of the line."""
        if self._found and self._found[0][0].lower() == "fails":
            raise ValueError("the line ends too soon: add the code after fails, such as not_host")
        if len(self) < 2 or self._found[1][0].lower() != "fails":
            return None
        code = self._found[0][0]
        if code.lower() not in codes:
            raise unknown(code, codes)
        del self._found[:2]
        return code.lower()

    def possible_codes(self, codes: Collection[str]) -> tuple[str, ...]:
        """Take `may fail CODE`, with any number of `or CODE`, from the end of the line."""
        if (tail := self.take_tail("may", "fail")) is None:
            return ()
        found = [tail.keyword(codes)]
        while tail.skip("or"):
            found.append(tail.keyword(codes))
        tail.end()
        return tuple(found)

    def take_tail(self, *keywords: str) -> "Words | None":
        """Cut the line where these words last stand, and return what came after them."""
        for start in range(len(self)):
            if self._stand_at(start, keywords):
                after = self._found[:start]
                del self._found[: start + len(keywords)]
                return Words(self._line[after[-1].start() : after[0].end()] if after else "")
        return None

    def ends_with(self, *keywords: str) -> bool:
        return self._stand_at(0, keywords)

    def _stand_at(self, from_end: int, keywords: tuple[str, ...]) -> bool:
        words = self._found[from_end : from_end + len(keywords)]
        return tuple(word[0].lower() for word in reversed(words)) == keywords

    def end(self) -> None:
        if (self.peek(), self.peek(1)) == ("may", "fail"):
            raise ValueError("only a step under together may fail; elsewhere, write: fails CODE")
        if self._found:
            extra = self._found[-1][0]
            raise ValueError(f"{shown(extra)} is one word too many{did_you_mean(extra.lower(), ['fails'])}")

    def _remaining_text(self) -> str:
        return self._line[self._found[-1].start() : self._found[0].end()] if self._found else ""


def _without_controls(word: str) -> str:
    if stray := _CONTROL.search(word):
        raise ValueError(f"the line has the invisible character {stray[0]!r}; remove it")
    return word


def nearest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word[:40], list(choices), 1, likeness)), None)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    choice = nearest(word, choices)
    return f"; did you mean {shown(choice)}?" if choice else ""


def unknown(word: str, choices: Collection[str]) -> ValueError:
    if hint := did_you_mean(word.lower(), choices):
        # Escaped, since a letter of another alphabet would look just like the word that we suggest.
        return ValueError(f"unknown word {_cut(word, _SHOWN_LENGTH)!a}{hint}")
    return ValueError(f"unknown word {shown(word)}; write one of: {', '.join(choices)}")


def shown(word: str) -> str:
    """Spell out what cannot be seen, as that may be the very mistake."""
    return repr(_cut(word, _SHOWN_LENGTH))


def shortened(text: str, length: int) -> str:
    """Fit for a terminal or an XML file."""
    return printable(_cut(text, length).replace("\t", " "))


def _cut(text: str, length: int) -> str:
    return f"{text[:length]}..." if len(text) > length else text


def quoted(name: str) -> str:
    """Return a name as a script could spell it."""
    return name if name.isalnum() else json.dumps(name, ensure_ascii=not name.isprintable())
