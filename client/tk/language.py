"""This module translates the window. Source strings are English, and `zh/` has them in Chinese."""

from ..catalogue import read_catalogue

_catalogue: dict[str, str] = {}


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
