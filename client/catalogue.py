"""The translations that the window and the web page share. Source strings are English."""

from functools import cache
from importlib.resources import files

import polib


@cache
def read_catalogue(language: str) -> dict[str, str]:
    source = files("minepot.client").joinpath(f"{language}.po").read_text("utf-8")
    entries = polib.pofile(source).translated_entries()
    return {entry.msgid_with_context: entry.msgstr or entry.msgstr_plural[0] for entry in entries}
