"""This module reads letter keys under any layout, and gives the Tab key its order."""

import tkinter as tk
from collections.abc import Iterator
from functools import cmp_to_key
from string import ascii_lowercase
from tkinter import ttk

from .pointer import Event

# The letter that a US keyboard has on each physical key.
_X11_KEYS = {
    first + offset: letter
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for offset, letter in enumerate(row)
}
_WINDOWS_KEYS = {ord(letter.upper()): letter for letter in ascii_lowercase}
_MAC_KEYS = {
    code: key for code, key in enumerate("asdfhgzxcv.bqweryt.............ou.ip.lj.k....nm") if key != "."
}


def letter_of(event: Event) -> str | None:
    """Return the Latin letter that was typed or, under a layout such as Russian, the one on that key."""
    if len(event.keysym) == 1 and event.keysym.lower() in ascii_lowercase:
        return event.keysym.lower()
    if event.char and event.char.isascii() and event.char.isprintable():
        return None  # a Latin layout, which has punctuation on this key
    return physical_letter(event.widget.tk.call("tk", "windowingsystem"), event.keycode)


def physical_letter(system: str, keycode: int) -> str | None:
    if system == "aqua":
        return _MAC_KEYS.get(keycode >> 24)  # the lower bytes hold the character
    if system == "win32":
        return _WINDOWS_KEYS.get(keycode)
    return _X11_KEYS.get(keycode)


def tab_in_reading_order(window: tk.Tk) -> None:
    """Tk's own order is the one in which widgets were made, whatever their places."""

    def move(event: Event, step: int) -> str:
        stops = list(tab_stops(window))
        if not stops:  # a new page has not been drawn yet
            return "break"
        if event.widget in stops:
            target = stops[(stops.index(event.widget) + step) % len(stops)]
        else:
            target = stops[0 if step > 0 else -1]
        window.tk.call("tk::TabToWindow", target)
        return "break"

    # Not `bind_all`, which would take the keyboard out of a file dialog.
    window.bind("<<NextWindow>>", lambda event: move(event, 1))
    window.bind("<<PrevWindow>>", lambda event: move(event, -1))


def tab_stops(parent: tk.Misc) -> Iterator[tk.Misc]:
    on_show = [child for child in parent.winfo_children() if child.winfo_viewable()]
    for child in sorted(on_show, key=cmp_to_key(_reading_order)):
        if _takes_focus(child):
            yield child
        yield from tab_stops(child)


def _takes_focus(widget: tk.Misc) -> bool:
    if isinstance(widget, ttk.Button | ttk.Entry):
        return bool(widget.instate(["!disabled"]))
    return isinstance(widget, tk.Canvas) and str(widget["takefocus"]) == "1"


def _reading_order(one: tk.Misc, other: tk.Misc) -> int:
    down = one.winfo_rooty() - other.winfo_rooty()
    side_by_side = -one.winfo_height() < down < other.winfo_height()
    return one.winfo_rootx() - other.winfo_rootx() if side_by_side else down
