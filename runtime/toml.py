"""Every TOML file is read here, within limits, and each mistake in one gets its real cause named."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

LONGEST_FILE = 1_000_000  # characters
LONGEST_TEXT = 4_096  # characters, of a key or a value
LONGEST_NUMBER = 40  # digits
DEEPEST = 100  # levels of tables and lists

# This is sought before parsing, as tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    rf"""(?:^|[{{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{DEEPEST}}}""",
    re.MULTILINE,
)
_TOO_DEEP = f"it is nested too deeply: over {DEEPEST} levels. Write each setting as key = value."


class TomlError(ValueError):
    """The message is written to follow the file's name and a colon. It never quotes a value."""


def read_toml(file: Path) -> dict[str, Any]:
    """Return the file's top table, or raise `TomlError`. Nothing in the table is past the limits above."""
    text = _read_text(file)
    if _DEEP_KEY.search(text):
        raise TomlError(_TOO_DEEP)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise TomlError(f"not valid TOML: {_explain(str(error), text)}") from None
    except RecursionError:
        raise TomlError(_TOO_DEEP) from None
    except ValueError:
        raise TomlError(f"a number in it has over {LONGEST_NUMBER} digits. Shorten it.") from None
    _check(document, "", 0)
    return document


def _read_text(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(LONGEST_FILE + 1)
    except OSError as error:
        raise TomlError(f"{error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise TomlError("not UTF-8. Save it as UTF-8.") from None
    if len(text) > LONGEST_FILE:
        raise TomlError(f"it is too large: over {LONGEST_FILE:,} characters. Check the path.")
    if "\0" in text:
        raise TomlError("it holds a NUL character. Save it as plain UTF-8 text.")
    return text


def _explain(error: str, text: str) -> str:
    """Most mistakes come from pasting, and cannot be seen or look right, so tomllib's words do not help."""
    place = re.search(r"line (\d+), column (\d+)\)$", error)
    lines = text.split("\n")
    number, column = map(int, place.groups()) if place else (len(lines), len(lines[-1]) + 1)
    line = lines[number - 1]
    found = line[column - 1 : column]
    if line.lstrip().startswith(("```", "~~~")):
        return f"line {number} is a Markdown fence. Delete it, and the one that goes with it."
    if re.match("[“”„‘’]", found) or (not found and re.search("[“”‘’]", line)):
        return f'line {number} has curly quotes. Type straight ones, as in "text".'
    if not found.isascii() and not found.isalnum():
        name = unicodedata.name(found, "control character").lower()
        return f"line {number}, column {column} is a {name} (U+{ord(found):04X}). Retype it in plain ASCII."
    if "\\" in line[:column]:
        return f"line {number} has a backslash. Put the text in single quotes, as in 'C:\\folder'."
    if len(error) > 200:  # it quotes a key
        error = f"{error[:100]}...{error[-60:]}"
    needs_quotes = error.startswith(("Invalid value", "Expected newline", "Unclosed array"))
    return f"{error}. Text and durations need quotes." if needs_quotes else f"{error}."


def _check(value: object, name: str, depth: int) -> None:
    if depth > DEEPEST:
        raise TomlError(_TOO_DEEP)
    match value:
        case dict():
            for key, item in value.items():
                _check(key, "a key", depth)
                _check(item, f"{name}.{ascii(key[:60])[1:-1]}".removeprefix("."), depth + 1)
        case list():
            for item in value:
                _check(item, name, depth + 1)
        case int() if abs(value) >= 10**LONGEST_NUMBER:
            raise TomlError(f"{name} has over {LONGEST_NUMBER} digits. Shorten it.")
        case str() if len(value) > LONGEST_TEXT:
            raise TomlError(f"{name} has over {LONGEST_TEXT:,} characters. Shorten it.")
        case str() if "\0" in value:
            raise TomlError(f"{name} holds a NUL character. Remove it.")
