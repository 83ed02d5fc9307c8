"""The translations that the window and the web page share. Source strings are English."""

from functools import cache
from importlib.resources import files

import polib


@cache
def read_catalogue(language: str) -> dict[str, str]:
    """A language's folder has a file for each part of the interface, and `common.po` for what they share."""
    parts = files("minepot.client").joinpath(language).iterdir()
    entries = [
        entry for part in parts for entry in polib.pofile(part.read_text("utf-8")).translated_entries()
    ]
    return {entry.msgid_with_context: entry.msgstr or entry.msgstr_plural[0] for entry in entries}
