"""The app sets the window up, and runs its loop: it delivers news, hears input and refreshes the screens."""

import time
import tkinter as tk

from minepot.runtime.clock import Reactor

from . import desktop
from .look import icons
from .pages.start import StartPage
from .shell import Options, Shell
from .solo.controller import SoloController
from .widgets.keyboard import tab_in_reading_order

SMALLEST_SIZE = (760, 540)
USUAL_SIZE = (1040, 720)
_POLL_MS = 15
_REFRESH_S = 0.1


class App(Shell):
    def __init__(self, reactor: Reactor, options: Options) -> None:
        super().__init__(reactor, options)
        self.solo = SoloController(self)
        self._set_up_window()
        self.go_home()
        self._next_poll = self.after(_POLL_MS, self._poll)

    def go_home(self) -> None:
        self.go(StartPage, self.solo)

    def _poll(self) -> None:
        self._next_poll = self.after(_POLL_MS, self._poll)
        if self.mailbox.deliver() or time.monotonic() - self._refreshed_at >= _REFRESH_S:
            self.refresh()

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
