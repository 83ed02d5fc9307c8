"""The window's language. Source strings are English, and `zh.po` is their gettext catalogue in Chinese."""

import tkinter as tk

from ..catalogue import read_catalogue
from ..preferences import LanguageSetting

_catalogue: dict[str, str] = {}


def _(text: str) -> str:
    return _catalogue.get(text, text)


def ngettext(one: str, many: str, count: int) -> str:
    """The right form, with `{count}` filled in. Chinese has one form for any count."""
    return _catalogue.get(one, one if count == 1 else many).format(count=f"{count:,}")


def speak(setting: LanguageSetting, root: tk.Misc) -> str:
    """Switch language, and return the one that `setting` stands for."""
    language = _system_language(root) if setting == "auto" else setting
    _catalogue.clear()
    _catalogue.update({} if language == "en" else read_catalogue(language))
    return language


def _system_language(root: tk.Misc) -> str:
    # Tcl knows where each system keeps this: the environment, the registry or macOS's settings.
    return "zh" if root.tk.eval("package require msgcat; msgcat::mclocale").startswith("zh") else "en"
