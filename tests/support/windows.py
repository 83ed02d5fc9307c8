"""Real windows are driven here as a person would: whatever is clicked has to be on show and uncovered.

A busy machine could let a toast pass unseen. So time stands still for toasts, until a test waits for the
prompt that one hides. News could also move a target, so no event is handled between aiming and clicking.
"""

import gc
import os
import subprocess
import sys
import time
import tkinter as tk
from contextlib import contextmanager
from math import inf
from tkinter import ttk

import pytest
from twisted.internet.selectreactor import SelectReactor

from minepot.client.room.session import Ticket
from minepot.client.tk.app import App
from minepot.client.tk.room.page import enter_room
from minepot.client.tk.shell import Options
from minepot.client.tk.widgets.controls import Button, IconButton
from tests.support.sockets import PATIENCE_S

_HELD = {1: 0x100, 2: 0x200, 3: 0x400}


def has_display():
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def start_xvfb(dpi=96, size="2200x1500"):
    """Returns the process and its display. Tk never lets go of a display, so it ends with this process."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-dpi", str(dpi), "-nolisten", "tcp"]
    xvfb = subprocess.Popen([*command, "-terminate"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with xvfb.stdout:
        display = f":{int(xvfb.stdout.readline())}"
    tk.Tk(display).destroy()
    return xvfb, display


class Desktop:
    """Each window has a reactor of its own, apart from the one that pytest-twisted runs."""

    def __init__(self):
        self.windows = []
        self.faults = []

    def open(self, language="en", **options):
        reactor = SelectReactor()
        reactor.seconds = time.perf_counter
        options = {"listen_host": "127.0.0.1", "listen_port": 0} | options
        app = App(reactor, Options(language=language, **options))
        app.report_callback_exception = lambda kind, error, trace: self.faults.append(error)
        app.say = lambda text, tone="plain", seconds=None: App.say(app, text, tone, inf)
        app.geometry("+0+0")
        self.windows.append(window := Window(self, app))
        window.until(app.winfo_viewable)
        return window

    def settle(self):
        for window in self.windows:
            if not window.app.closed:
                window.app.update()
        if self.faults:
            raise self.faults.pop()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            self.settle()
            if result := condition():
                return result
            assert time.monotonic() < deadline, "\n".join(
                str(w.texts()) for w in self.windows if not w.app.closed
            )
            time.sleep(0.003)


@contextmanager
def open_desktop():
    desktop = Desktop()
    try:
        yield desktop
        desktop.settle()
    finally:
        for window in desktop.windows:
            window.app.close()
            window.app = None
        window = None
        gc.collect()  # here, since Tcl aborts if another thread frees an interpreter


class Window:
    def __init__(self, desktop, app):
        self.app = app
        self.until = desktop.until
        self.settle = desktop.settle

    @property
    def page(self):
        return self.app.front

    @property
    def visit(self):
        return self.app.page.visit

    @property
    def view(self):
        return self.visit.session.view

    @property
    def board(self):
        return getattr(self.app.page, "match", self.app.page).board

    @property
    def players(self):
        return self.app.page.players.list

    # Looking

    def widgets(self, kind=tk.Widget, parent=None):
        for child in (parent or self.app).winfo_children():
            if child.winfo_viewable():
                if isinstance(child, kind):
                    yield child
                yield from self.widgets(kind, child)

    def texts(self):
        found = [str(each["text"]).strip() for each in self.widgets((ttk.Label, ttk.Button))]
        return [
            text for text in found + [t for c in self.widgets(tk.Canvas) for t in canvas_texts(c)] if text
        ]

    def shows(self, text):
        return any(text in each for each in self.texts())

    def sees(self, text):
        def is_on_show():
            if self.app.toast and any(each and text in each.text for each in self._prompts()):
                self.app.hush()
            return self.shows(text)

        self.until(is_on_show)

    def _prompts(self):
        return self.app.page.prompt, self.app.front.prompt

    def button(self, caption):
        matches = (each for each in self.widgets(Button) if caption_of(each) == caption)
        return next(matches, None)

    # Acting

    def send(self, *requests):
        for request in requests:
            self.visit.session.send(request)

    def shrink(self):
        self.app.geometry("{}x{}".format(*self.app.minsize()))

    def _aim(self, find=lambda: True):
        """Bring the window to the front, and wait for a target."""
        self.app.lift()
        return self.until(find)

    def press(self, caption):
        button = self._aim(lambda: (found := self.button(caption)) and found.instate(["!disabled"]) and found)
        self._click(button, button.winfo_width() // 2, button.winfo_height() // 2)

    def click(self, widget, x, y):
        self._aim()
        self._click(widget, x, y)

    def _click(self, widget, x, y, button=1, state=0):
        assert widget.winfo_containing(widget.winfo_rootx() + x, widget.winfo_rooty() + y) is widget
        widget.event_generate("<Motion>", x=x, y=y)
        widget.event_generate(f"<ButtonPress-{button}>", x=x, y=y, state=state)
        widget.event_generate(f"<ButtonRelease-{button}>", x=x, y=y, state=state | _HELD[button])
        self.settle()

    def middle_of(self, box):
        left, top, *_ = self.board.viewport
        return (box[0] + box[2]) // 2 - left, (box[1] + box[3]) // 2 - top

    def click_cell(self, cell, button=1, state=0):
        self._aim()
        self._click(self.board.canvas, *self.middle_of(self.board.box_of(cell)), button, state)

    def hover(self, cell):
        x, y = self.middle_of(self.board.box_of(cell))
        self.board.canvas.event_generate("<Motion>", x=x, y=y)
        self.settle()

    def click_icon(self, canvas, name, index=0):
        item = self._aim(lambda: canvas.find_withtag(name)[index:])[0]
        self._click(canvas, *map(int, canvas.coords(item)))

    def point_at(self, rows, name):
        """Point at the row that shows this name, and return where the name is."""
        canvas = rows.canvas
        self._aim(lambda: name in canvas_texts(canvas))
        texts = [each for each in canvas.find_all() if canvas.type(each) == "text"]
        x, y = map(int, canvas.coords(texts[canvas_texts(canvas).index(name)]))
        canvas.event_generate("<Motion>", x=x, y=y)
        return x, y

    def click_beside(self, rows, name, icon=""):
        """Press one of the buttons that appear beside a name, or else the name itself."""
        canvas, (x, y) = rows.canvas, self.point_at(rows, name)
        beside = [each for each in canvas.find_withtag(icon) if abs(canvas.coords(each)[1] - y) < 3]
        self._click(canvas, *(map(int, canvas.coords(beside[0])) if icon else (x, y)))

    def keys(self, *keysyms):
        for keysym in keysyms:
            focused = self.app.focus_lastfor()
            focused.focus_force()
            self.settle()
            focused.event_generate(f"<KeyPress-{keysym}>")
            self.settle()

    def fill(self, box, text):
        """Paste over what is in a text box, or in the page's box of this name."""
        box = self.page.form.boxes[box] if isinstance(box, str) else box
        self.click(box, 5, 5)
        box.delete(0, "end")
        box.insert(0, text)
        self.settle()

    def scroll(self, canvas, notches, state=0):
        canvas.event_generate("<MouseWheel>", delta=-120 * notches, state=state, x=5, y=5)
        self.settle()

    # Whole errands

    def create_room(self, name, password=""):
        self.press("Create Room")
        self.fill("name", name)
        self.fill("password", password)
        self.keys("Return")
        self.settles_in()
        return self.visit.hosted.own_address

    def try_to_join(self, address, name, **fields):
        self.press("Join Room")
        for key, text in {"address": str(address), "name": name, **fields}.items():
            self.fill(key, text)
        self.press("Join")

    def join(self, address, name, **fields):
        self.try_to_join(address, name, **fields)
        self.settles_in()

    def sit_down(self, address, name):
        """Join without the form, for a test that is about what follows."""
        self.app.preferences.take_name(name)
        enter_room(self.app, Ticket(address, name), pytest.fail)
        self.settles_in()

    def settles_in(self):
        self.until(lambda: hasattr(self.app.page, "visit"))
        self.app.refresh()
        self.settle()

    def hear(self, event):
        """Take an event that only an operator, or a later server, would send."""
        self.visit.session._apply(event, time.monotonic())
        self.app.refresh()
        self.settle()

    def call(self, cell, mine):
        self.until(lambda: self.visit.session.can_pick and self.board.drawn)
        self.click_cell(cell)
        self._click(self.board.canvas, *self.middle_of(self.board.popup.buttons[mine]))


def caption_of(button):
    return button.caption if isinstance(button, IconButton) else button["text"].strip().split("\n")[0]


def canvas_texts(canvas, tag="!ruler"):
    """Those of a board's rulers come only when asked for by their tag."""
    items = canvas.find_withtag(tag)
    return [canvas.itemcget(item, "text") for item in items if canvas.type(item) == "text"]
