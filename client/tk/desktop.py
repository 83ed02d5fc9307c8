"""Desktops differ in their language, their fonts, and how a window gets its user's attention."""

import ctypes
import sys
import tkinter as tk
from tkinter import font

TITLE = "Minepot"
_EM = 40  # pixels


def system_language(window: tk.Misc) -> str:
    # Tcl knows where each system keeps this: the environment, the registry or macOS's settings.
    return "zh" if window.tk.eval("package require msgcat; msgcat::mclocale").startswith("zh") else "en"


def why_no_chinese(window: tk.Misc) -> str | None:
    """Return None where Chinese can be drawn. The reason is in English, as it has to be."""
    if window.tk.call("tk", "windowingsystem") != "x11":
        return None
    # Widths cannot tell, since such a Tk stretches any bitmap font to fit. It may lack the command too.
    if window.tk.eval("try {::tk::pkgconfig get fontsystem} on error {} {}") != "xft":
        return "This Python's Tk was built without Xft, so it cannot draw Chinese. Use your system's Python."
    width = font.Font(window, size=-_EM).measure("中")
    if abs(width - _EM) > _EM / 10:  # a Chinese character is one em wide, and an empty box is narrower
        return "Chinese needs a font: install fonts-noto-cjk or google-noto-sans-cjk-fonts, then start again."
    return None


def is_in_front(window: tk.Tk) -> bool:
    return bool(window.tk.call("focus", "-displayof", window)) and bool(window.winfo_viewable())


def call_user(window: tk.Tk, why: str) -> None:
    """Ring, and say why in the title. It never takes the keyboard from what the user is doing."""
    window.title(f"{why} · {TITLE}")
    window.bell()
    if sys.platform == "win32":
        ctypes.windll.user32.FlashWindow(ctypes.c_void_p(int(window.wm_frame(), 16)), True)


def stop_calling(window: tk.Tk) -> None:
    if window.title() != TITLE:
        window.title(TITLE)
