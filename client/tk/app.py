"""The window holds a page and at most one dialog, and its loop keeps them up to date.

Pages hold no state that matters. Each reads a session or a draft in `refresh`, which runs after any input
or news and ten times a second. So a new language or theme just builds the pages again.
"""

import time
import tkinter as tk
from functools import partial

from minepot.runtime.clock import Reactor

from ..files.preferences import PreferenceStore
from ..files.user_files import DamagedFile
from ..language import speak
from ..threads.mailbox import Mailbox
from ..threads.network import Network
from ..threads.worker import Worker
from ..wording import Toast, Tone, file_trouble
from . import desktop
from .look import icons
from .look.look import Look
from .look.theme import use_theme
from .pages.start import StartPage
from .shell import Options, Screen, ScreenMaker
from .solo.controller import SoloController
from .widgets.keyboard import tab_in_reading_order

SMALLEST_SIZE = (760, 540)
USUAL_SIZE = (1040, 720)
_POLL_MS = 15
_REFRESH_S = 0.1


class App(tk.Tk):
    """The app is the `Shell` of every screen. It runs `reactor` on a thread until `close`."""

    def __init__(self, reactor: Reactor, options: Options) -> None:
        super().__init__(className="Minepot")
        self.window: tk.Tk = self
        self.options = options
        self.look = Look(self)
        self.why_no_chinese = desktop.why_no_chinese(self)
        self.mailbox = Mailbox()
        self.network = Network(reactor, self.mailbox)
        self.worker = Worker(on_done=lambda: self.mailbox.post(lambda: None))
        self.preferences = PreferenceStore(lambda trouble: self.mailbox.post(self.report_file, trouble))
        self.solo = SoloController(self)
        self.toast: Toast | None = None
        self.closed = False
        self._stack: list[tuple[ScreenMaker, Screen]] = []  # a page, and at most one dialog over it
        self._docked = False
        self._refreshed_at = 0.0
        if options.language:
            self.preferences.change(language=options.language)
        self._set_up_window()
        self._restyle()
        self.go_home()
        self._next_poll = self.after(_POLL_MS, self._poll)

    # Pages

    @property
    def page(self) -> Screen:
        return self._stack[0][1]

    @property
    def front(self) -> Screen:
        return self._stack[-1][1]

    @property
    def dock(self) -> tk.Misc | None:
        return self.page.dock

    @property
    def has_dialog(self) -> bool:
        return len(self._stack) > 1

    def go(self, make: ScreenMaker) -> None:
        if self._stack:
            self.hush()
            self.page.left()
        self._replace_from(0, make)

    def go_home(self) -> None:
        self.go(partial(StartPage, solo=self.solo))

    def open_dialog(self, make: ScreenMaker) -> None:
        self._replace_from(1, make)

    def close_dialog(self) -> None:
        if self.has_dialog:
            self._replace_from(1)

    def _replace_from(self, depth: int, *makers: ScreenMaker) -> None:
        while len(self._stack) > depth:
            self._stack.pop()[1].destroy()
        for make in makers:
            self._stack.append((make, make(self)))
        dock = self.dock if self.has_dialog else None
        self._docked = dock is not None
        if dock is not None:
            self.page.pack(fill="both", expand=True)
            self.front.place(in_=dock, relwidth=1, relheight=1)
        else:
            self.page.pack_forget()
            self.front.pack(fill="both", expand=True)
        self.refresh()
        self.front.take_focus()

    # Keeping up to date

    def refresh(self) -> None:
        self._refreshed_at = now_s = time.monotonic()
        if self.toast and now_s > self.toast.until_s:
            self.toast = None
        if self.closed:
            return
        if self._docked and self.dock is None:
            self.close_dialog()
            return
        self.front.refresh(now_s)
        if self._docked:
            self.page.refresh(now_s)
            self.page.show_toast(self.toast)
        else:
            self.front.show_toast(self.toast)

    def say(self, text: str, tone: Tone = "plain", seconds: float = 3.5) -> None:
        self.toast = Toast(text, tone, time.monotonic() + seconds)

    def hush(self) -> None:
        self.toast = None

    def report_file(self, trouble: DamagedFile | OSError) -> None:
        self.say(file_trouble(trouble), "bad", seconds=8)

    def _poll(self) -> None:
        self._next_poll = self.after(_POLL_MS, self._poll)
        if self.mailbox.deliver() or time.monotonic() - self._refreshed_at >= _REFRESH_S:
            self.refresh()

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

    # The window itself

    def _set_up_window(self) -> None:
        def on_this_screen(width: int, height: int) -> tuple[int, int]:
            widest, tallest = self.winfo_screenwidth(), int(self.winfo_screenheight() * 0.9)
            return min(self.look.px(width), widest), min(self.look.px(height), tallest)

        self.title(desktop.TITLE)
        self.iconphoto(True, self.look.icon(icons.logo, size=64))
        self.minsize(*on_this_screen(*SMALLEST_SIZE))
        self.geometry("{}x{}".format(*on_this_screen(*USUAL_SIZE)))
        self.protocol("WM_DELETE_WINDOW", self.ask_to_close)
        self.createcommand("::tk::mac::Quit", self.ask_to_close)
        for sequence in ("<ButtonPress>", "<ButtonRelease>", "<KeyPress>"):
            self.bind(sequence, self._after_input)
        self.bind("<Unmap>", self._unmapped)
        # A clicked button leaves the keyboard with the board.
        self.bind_class("TButton", "<ButtonPress-1>", "%W instate !disabled {%W state pressed}")
        for key in ("<Return>", "<KP_Enter>"):
            self.bind_class("TButton", key, "%W invoke")
        tab_in_reading_order(self)

    def _unmapped(self, event: "tk.Event[tk.Misc]") -> None:
        if event.widget is self and not self.closed:  # every widget's events come here too
            self.page.minimised()

    def _after_input(self, event: "tk.Event[tk.Misc]") -> None:
        if event.type == tk.EventType.ButtonPress:
            self.page.pressed(event.widget)
        elif event.keysym == "Escape":
            self.front.escape()
        self.refresh()

    def ask_to_close(self) -> None:
        self.page.ask_to_close(self.close)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self.after_cancel(self._next_poll)
        self.page.left()
        self.destroy()
        self.worker.close()
        self.network.stop()
