"""Source strings are English, and `zh/` has them in Chinese, for the window and the web page alike."""

from functools import cache
from importlib.resources import files

import polib

_catalogue: dict[str, str] = {}


@cache
def read_catalogue(language: str) -> dict[str, str]:
    """A language's folder has a file for each part of the interface, and `common.po` for what they share."""
    parts = files("minepot.client").joinpath(language).iterdir()
    entries = [
        entry for part in parts for entry in polib.pofile(part.read_text("utf-8")).translated_entries()
    ]
    return {entry.msgid_with_context: entry.msgstr or entry.msgstr_plural[0] for entry in entries}


def _(text: str) -> str:
    return _catalogue.get(text, text)


def pgettext(context: str, text: str) -> str:
    """Translate an English word that is two words in Chinese."""
    return _catalogue.get(f"{context}\x04{text}", text)


def ngettext(one: str, many: str, count: int, **fields: object) -> str:
    """Return the right form, with `{count}` and the fields filled in. Chinese has only one form."""
    return _catalogue.get(one, one if count == 1 else many).format(count=f"{count:,}", **fields)


def speak(language: str) -> None:
    _catalogue.clear()
    if language != "en":
        _catalogue.update(read_catalogue(language))
