"""This module reads mouse buttons and wheels, which every system and Tk version numbers in its own way."""

import struct
import tkinter as tk
from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

Event: TypeAlias = "tk.Event[tk.Misc]"
Gesture = Literal["click", "chord"]

SHIFT = 0x1
CONTROL = 0x4
_ANY_BUTTON = 0x700


def right_button(system: str, tk_version: float) -> int:
    return 2 if system == "aqua" and tk_version < 8.7 else 3


def has_left(event: Event) -> bool:
    """Some window managers send `<Leave>` as a button goes down, though the pointer stays where it is."""
    if event.type != tk.EventType.Leave:
        return False
    return str(event.widget.tk.call("winfo", "containing", event.x_root, event.y_root)) != str(event.widget)


def bind_wheel(
    widget: tk.Misc, on_turn: Callable[[int, Event], object], on_glide: Callable[[int, int], object]
) -> None:
    """`on_turn` is given a wheel's notches, and `on_glide` a trackpad's pixels. Positive is right or down."""

    def turned(event: Event) -> None:
        if event.delta:  # 120 a notch, except for Tk 8 on macOS
            on_turn(round(-event.delta / 120) or (-1 if event.delta > 0 else 1), event)

    widget.bind("<MouseWheel>", turned)
    if tk.TkVersion >= 8.7:
        widget.bind("<TouchpadScroll>", lambda event: on_glide(*glide_of(event.delta)))
    elif widget.tk.call("tk", "windowingsystem") == "x11":
        widget.bind("<Button-4>", partial(on_turn, -1))
        widget.bind("<Button-5>", partial(on_turn, 1))


def glide_of(delta: int) -> tuple[int, int]:
    """Tk packs a trackpad's two distances into the halves of one number."""
    across, up = struct.unpack(">hh", struct.pack(">I", delta & 0xFFFFFFFF))
    return -across, -up


class Gestures:
    """This class turns presses and releases into clicks, right clicks and chords.

    A chord is the middle button, or both others together. It happens once, on whichever is released first.
    """

    def __init__(self, widget: tk.Misc, on_gesture: Callable[[str, Event], object]) -> None:
        self.pending: Gesture | None = None
        self._on_gesture = on_gesture
        self._right = right_button(widget.tk.call("tk", "windowingsystem"), tk.TkVersion)
        for button in (1, 2, 3):
            widget.bind(f"<ButtonPress-{button}>", self._pressed, add=True)
            widget.bind(f"<ButtonRelease-{button}>", self._released, add=True)

    def _pressed(self, event: Event) -> None:
        held = int(event.state)
        if held & _ANY_BUTTON or event.num not in (1, self._right):
            self.pending = "chord"
        elif event.num == self._right or held & CONTROL:
            self.pending = None
            self._on_gesture("right click", event)
        else:
            self.pending = "click"

    def _released(self, event: Event) -> None:
        gesture, self.pending = self.pending, None
        if gesture:
            self._on_gesture(gesture, event)
