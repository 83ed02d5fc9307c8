"""This module says what a screen may ask of the window around it, and what the window tells a screen."""

import tkinter as tk
from collections.abc import Callable
from pathlib import Path
from tkinter import ttk
from typing import Protocol

from attrs import field, frozen

from minepot.protocol.address import DEFAULT_PORT

from ..files.preferences import LanguageSetting, PreferenceStore
from ..files.user_files import DamagedFile
from ..threads.network import Network
from ..threads.worker import Worker
from ..wording import Toast, Tone

__all__ = ["Options", "Screen", "ScreenMaker", "Shell", "Toast"]


@frozen(kw_only=True)
class Options:
    language: LanguageSetting | None = None
    password: str = field(default="", repr=False)  # what the password boxes start with
    tls_ca: Path | None = None
    listen_host: str | None = None  # for Create Room; None is every interface
    listen_port: int = DEFAULT_PORT


class Screen(ttk.Frame):
    """A screen is a page or a dialog. It holds no state that matters, as a new language builds it again."""

    def refresh(self, now_s: float) -> None:
        """Show the present state. It is called often, so it must be cheap when nothing has changed."""

    def show_toast(self, toast: Toast | None) -> None:
        """Show the toast, or take it away. This is called after each `refresh`."""

    def take_focus(self) -> None:
        self.focus_set()

    def escape(self) -> None:
        """The Escape key was pressed."""

    def pressed(self, widget: tk.Misc) -> None:
        """A mouse button went down on `widget`."""

    # These are for a page only, even while a dialog lies over it.

    @property
    def dock(self) -> tk.Misc | None:
        """This is where a dialog goes, while the rest of this page has to stay in sight."""
        return None

    def minimised(self) -> None:
        """The window has gone out of sight."""

    def ask_to_close(self, close: Callable[[], object]) -> None:
        """The user wants to close the window. A page with something to lose may ask before it agrees."""
        close()

    def left(self) -> None:
        """The user has gone to another page, or the window is closing. Widgets still exist."""


ScreenMaker = Callable[["Shell"], Screen]


class Shell(Protocol):
    """The shell is the window, as a screen knows it."""

    window: tk.Tk  # the parent of every screen
    language: str
    why_no_chinese: str | None
    options: Options
    preferences: PreferenceStore
    network: Network
    worker: Worker

    @property
    def dock(self) -> tk.Misc | None:
        """This is the present page's dock."""

    @property
    def has_dialog(self) -> bool: ...

    def go(self, make: ScreenMaker) -> None: ...

    def go_home(self) -> None: ...

    def open_dialog(self, make: ScreenMaker) -> None: ...

    def close_dialog(self) -> None: ...

    def say(self, text: str, tone: Tone = "plain", seconds: float = 3.5) -> None:
        """Show a toast. It ends early if the user goes to another page."""

    def hush(self) -> None:
        """Take the toast away."""

    def report_file(self, trouble: DamagedFile | OSError) -> None: ...

    def switch_language(self) -> None: ...

    def switch_theme(self) -> None: ...
