"""A form is a set of text boxes with captions."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from minepot.protocol.names import MAX_NICKNAME

from ..look.look import look_of
from .controls import Command, TextBox, label

_LIMITS = {"name": MAX_NICKNAME}


class Form:
    """What is typed lives in `typed`, which outlasts the widgets: a failure or a new language keeps it."""

    def __init__(self, typed: dict[str, str], submit: Command) -> None:
        self.boxes: dict[str, TextBox] = {}
        self._typed = typed
        self._submit = submit

    def field(self, parent: tk.Misc, key: str, caption: str) -> ttk.Frame:
        frame = ttk.Frame(parent)
        frame.columnconfigure(0, weight=1)
        label(frame, caption, "Small").grid(columnspan=2, sticky="w", pady=(0, look_of(parent).px(3)))
        remember = partial(self._typed.__setitem__, key)
        box = TextBox(frame, _LIMITS.get(key, 300), self._typed[key], remember, secret=key == "password")
        box.grid(sticky="nsew")
        box.on_enter(self._submit)
        self.boxes[key] = box
        return frame
