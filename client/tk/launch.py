"""This module opens the window and runs it until it is closed."""

import ctypes
import signal
import sys
import tkinter as tk
from contextlib import suppress
from tkinter import messagebox

from minepot.protocol import Address, Closed, ConnectionFailed, get_reactor

from ..wording import displayable
from .app import App
from .pages.arrival import arrive
from .shell import Options

__all__ = ["NoWindowError", "Options", "run", "tell"]


class NoWindowError(Exception):
    """The message names the cause and the remedy."""


def run(options: Options, address: Address | None, name: str | None, host_key: str | None = None) -> None:
    """Run the window. This raises `ConnectionFailed` if `address` cannot be joined.

    It raises `KeyboardInterrupt` after Ctrl-C, once the seat is given up and any hosted room is closed.
    """
    app = _open_window(options)
    signals: list[int] = []
    failures: list[Closed] = []

    def on_failure(failure: Closed) -> None:
        if failure.code != "needs_password":  # the window asks for that
            failures.append(failure)
            app.quit()

    def on_signal(number: int, frame: object) -> None:
        signals.append(number)
        app.quit()  # raised in the middle of a Tk callback, an exception would only be printed

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    try:
        if name:
            app.preferences.take_name(name)
        arrive(app, address, on_failure, host_key)
        if not signals:
            app.mainloop()
    finally:
        app.close()
    if signal.SIGINT in signals:
        raise KeyboardInterrupt
    if failures:
        raise ConnectionFailed(failures[0])


def tell(text: str, *, mistake: bool) -> None:
    """Say in a dialog what a command would print, or raise `NoWindowError` if even that cannot open."""
    try:
        root = tk.Tk(className="Minepot")
    except tk.TclError as error:
        raise _no_window(error) from None
    root.withdraw()
    if mistake:
        messagebox.showerror("Minepot", displayable(text), parent=root)
    else:
        messagebox.showinfo("Minepot", text, parent=root)
    root.destroy()


def _open_window(options: Options) -> App:
    if sys.platform == "win32":
        with suppress(AttributeError, OSError):
            ctypes.windll.shcore.SetProcessDpiAwareness(1)  # or Windows stretches the window into a blur
    try:
        return App(get_reactor(), options)
    except tk.TclError as error:
        raise _no_window(error) from None


def _no_window(error: tk.TclError) -> NoWindowError:
    cause = str(error).strip().partition("\n")[0]
    if "display" in cause.lower():
        remedy = "Run it on a desktop, or play in this terminal with minepot solo."
    else:
        remedy = "Install Python again with Tcl/Tk, or point TCL_LIBRARY and TK_LIBRARY at their files."
    return NoWindowError(f"Cannot open a window ({cause}). {remedy}")
