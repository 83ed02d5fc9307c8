"""Every TOML file is read here, by `tomli`, which unlike `tomllib` refuses endless nesting at once."""

import unicodedata
from pathlib import Path
from typing import Any

import tomli

LONGEST_FILE = 1_000_000  # characters


class TomlError(ValueError):
    """The message is written to follow the file's name and a colon. It never quotes a value."""


def read_toml(file: Path) -> dict[str, Any]:
    """Return the file's top table, or raise `TomlError`."""
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(LONGEST_FILE + 1)
        if len(text) <= LONGEST_FILE:
            return tomli.loads(text)
    except OSError as error:
        raise TomlError(f"{error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise TomlError("not UTF-8. Save it as UTF-8.") from None
    except tomli.TOMLDecodeError as error:
        raise TomlError(f"not valid TOML: {_explain(error)}") from None
    except (RecursionError, ValueError):
        raise TomlError("it is nested too deeply, or has an endless number. Shorten it.") from None
    raise TomlError(f"it is too large: over {LONGEST_FILE:,} characters. Check the path.")


def _explain(error: tomli.TOMLDecodeError) -> str:
    """A character that came by pasting looks right or cannot be seen, so it is named."""
    place, found = f"line {error.lineno}, column {error.colno}", error.doc[error.pos : error.pos + 1]
    if found == "`":
        return f"{place} is a backtick, as in a Markdown fence. Delete it."
    if not found.isascii() and not found.isalnum():
        name = unicodedata.name(found, "control character").lower()
        return f"{place} is a {name} (U+{ord(found):04X}). Retype it in plain ASCII."
    return f"{error.msg:.80} at {place}. Text and durations need quotes, and a Windows path single quotes."
