"""The shell is the window that every screen lives in. It holds a page, and at most one dialog over it.

Screens hold no state that matters. Each reads a session or a draft in `refresh`, which runs after any input
or news and ten times a second. So a new language or theme just builds them again.
"""

import time
import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import ttk
from typing import TypeVarTuple

from attrs import field, frozen

from minepot.protocol.address import DEFAULT_PORT
from minepot.runtime.clock import Reactor

from ..files.preferences import LanguageSetting, PreferenceStore
from ..files.user_files import Trouble
from ..language import speak
from ..threads.mailbox import Mailbox
from ..threads.network import Network
from ..threads.worker import Worker
from ..wording import Toast, Tone, file_trouble
from . import desktop
from .look.look import Look
from .look.theme import use_theme

Arguments = TypeVarTuple("Arguments")


@frozen(kw_only=True)
class Options:
    language: LanguageSetting | None = None
    password: str = field(default="", repr=False)  # what the password boxes start with
    tls_ca: Path | None = None
    listen_host: str | None = None  # for Create Room; None is every interface
    listen_port: int = DEFAULT_PORT


class Screen(ttk.Frame):
    """A screen is a page or a dialog."""

    first_focus: tk.Misc  # it gets the keyboard when the screen comes to the front

    def refresh(self, now_s: float) -> None:
        """Show the present state. It is called often, so it must be cheap when nothing has changed."""

    def show_toast(self, toast: Toast | None) -> None:
        """Show the toast, or take it away. This is called after each `refresh`."""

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


class Shell(tk.Tk):
    """The shell runs `reactor` on a thread. It knows no particular screen, so `App` supplies `go_home`."""

    def __init__(self, reactor: Reactor, options: Options) -> None:
        super().__init__(className="Minepot")
        self.options = options
        self.look = Look(self)
        self.why_no_chinese = desktop.why_no_chinese(self)
        self.mailbox = Mailbox()
        self.network = Network(reactor, self.mailbox)
        self.worker = Worker(on_done=lambda: self.mailbox.post(lambda: None))
        self.preferences = PreferenceStore(self.report_file)
        self.toast: Toast | None = None
        self.closed = False
        self._stack: list[tuple[Callable[[], Screen], Screen]] = []  # each screen, after what makes it
        self._docked = False
        self._refreshed_at = 0.0
        if options.language:
            self.preferences.change(language=options.language)
        self._restyle()

    # Pages

    @property
    def page(self) -> Screen:
        return self._stack[0][1]

    @property
    def front(self) -> Screen:
        return self._stack[-1][1]

    @property
    def has_dialog(self) -> bool:
        return len(self._stack) > 1

    def go(self, make: Callable[["Shell", *Arguments], Screen], *arguments: *Arguments) -> None:
        """Show the page that `make` builds from the shell and these arguments."""
        if self._stack:
            self.hush()
            self.page.left()
        self._replace_from(0, partial(make, self, *arguments))

    def go_home(self) -> None:
        raise NotImplementedError

    def open_dialog(self, make: Callable[["Shell", *Arguments], Screen], *arguments: *Arguments) -> None:
        self._replace_from(1, partial(make, self, *arguments))

    def close_dialog(self) -> None:
        if self.has_dialog:
            self._replace_from(1)

    def _replace_from(self, depth: int, *makers: Callable[[], Screen]) -> None:
        while len(self._stack) > depth:
            self._stack.pop()[1].destroy()
        for make in makers:
            self._stack.append((make, make()))
        dock = self.page.dock if self.has_dialog else None
        self._docked = dock is not None
        if dock is not None:
            self.page.pack(fill="both", expand=True)
            self.front.place(in_=dock, relwidth=1, relheight=1)
        else:
            self.page.pack_forget()
            self.front.pack(fill="both", expand=True)
        self.refresh()
        self.front.first_focus.focus_set()

    # Keeping up to date

    def refresh(self) -> None:
        self._refreshed_at = now_s = time.monotonic()
        if self.toast and now_s > self.toast.until_s:
            self.toast = None
        if self.closed:
            return
        if self._docked and self.page.dock is None:
            self.close_dialog()
            return
        self.front.refresh(now_s)
        if self._docked:
            self.page.refresh(now_s)
            self.page.show_toast(self.toast)
        else:
            self.front.show_toast(self.toast)

    def say(self, text: str, tone: Tone = "plain", seconds: float = 3.5) -> None:
        """Show a toast. It ends early if the user goes to another page."""
        self.toast = Toast(text, tone, time.monotonic() + seconds)

    def hush(self) -> None:
        self.toast = None

    def report_file(self, trouble: Trouble) -> None:
        """The toast waits for the next turn, so that it outlasts a change of page in this one."""
        self.mailbox.post(lambda: self.say(file_trouble(trouble), "bad", seconds=8))

    # Language and theme

    def switch_language(self) -> None:
        if self.why_no_chinese:
            self.say(self.why_no_chinese, seconds=10)
        else:
            self.preferences.change(language="en" if self.language == "zh" else "zh")
            self._restyle()

    def switch_theme(self) -> None:
        self.preferences.change(theme="light" if self.preferences.current.theme == "dark" else "dark")
        self._restyle()

    def _restyle(self) -> None:
        setting = self.preferences.current.language
        self.language: str = desktop.system_language(self) if setting == "auto" else setting
        self.hush()
        if self.language == "zh" and self.why_no_chinese:
            self.language = "en"
            self.say(self.why_no_chinese, seconds=10)
        speak(self.language)
        self.look.use_fonts_for(self.language)
        use_theme(self, self.look, self.preferences.current.theme)
        if self._stack:
            self._replace_from(0, *(make for make, _page in self._stack))
