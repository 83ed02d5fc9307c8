"""This module has the labels, buttons and text boxes.

None uses a `tk.Variable`: the garbage collector may free one on the reactor's thread, where Tk must not run.
"""

import time
import tkinter as tk
from collections.abc import Callable, Mapping
from functools import partial
from math import inf
from tkinter import ttk
from typing import Any, Self

from minepot.protocol.names import cut_name

from ...wording import displayable
from ..look import icons
from ..look.icons import Icon
from ..look.look import look_of
from ..look.palette import INK
from .keyboard import letter_of
from .pointer import Event

Command = Callable[[], object]

GUARD_S = 0.7
_WINDOWS_ALT = 0x20000  # AltGr is Control and Alt there
_SHORTCUTS = {"a": "<<SelectAll>>", "c": "<<Copy>>", "v": "<<Paste>>", "x": "<<Cut>>"}


def change(widget: tk.Widget, **options: object) -> None:
    """Configure only what differs, since Tk lays a widget out again for any option that is set."""
    if differing := {name: value for name, value in options.items() if str(widget[name]) != str(value)}:
        widget.configure(differing)


def show(widget: tk.Widget, shown: bool) -> None:
    """Hide a gridded widget, or put it back where it was."""
    if shown != bool(widget.winfo_manager()):
        if shown:
            widget.grid()
        else:
            widget.grid_remove()


def card(parent: tk.Misc, padding: float = 18) -> ttk.Frame:
    panel = ttk.Frame(parent, style="Card.TFrame", padding=look_of(parent).px(padding))
    panel.columnconfigure(0, weight=1)
    return panel


def label(parent: tk.Misc, text: str = "", style: str = "", **options: Any) -> ttk.Label:
    return ttk.Label(parent, text=text, style=f"{style}.TLabel".lstrip("."), **options)


def wrappable(text: str) -> str:
    """Chinese may break anywhere, but Tk would cut a line short to break it at a space."""
    return text.replace(" ", "\N{NO-BREAK SPACE}") if "。" in text else text


def paragraph(parent: tk.Misc, text: str = "", style: str = "Muted") -> ttk.Label:
    """Make a label that wraps to whatever width it is stretched to."""
    widget = label(parent, wrappable(text), style, width=1, wraplength=look_of(parent).px(280))
    widget.bind("<Configure>", lambda event: change(widget, wraplength=event.width - 4))
    return widget


class Floating(tk.Frame):
    """This panel lies over a board, where a rounded card would show its corners."""

    def __init__(self, parent: tk.Misc, padding: float) -> None:
        look = look_of(parent)
        gap, edge = look.px(padding), look.palette.muted
        super().__init__(parent, background=look.palette.surface, padx=gap, pady=gap)
        self.configure(highlightthickness=1, highlightbackground=edge, highlightcolor=edge)


class Button(ttk.Button):
    def __init__(
        self, parent: tk.Misc, text: str, command: Command, icon: Icon | None = None, style: str = ""
    ):
        text = f" {text}" if icon and text else text
        super().__init__(parent, text=text, command=self._pressed, style=f"{style}.TButton".lstrip("."))
        self._command, self._ink = command, INK if style == "Accent" else None
        self._ignored_until = -inf
        if icon:
            self.set_icon(icon)

    def guarded(self) -> Self:
        """Ignore a press just after the button appears: it was meant for what was there before."""

        def ignore_for(seconds: float) -> None:
            self._ignored_until = time.monotonic() + seconds

        ignore_for(inf)
        self.bind("<Map>", lambda event: ignore_for(GUARD_S), add=True)
        self.bind("<Unmap>", lambda event: ignore_for(inf), add=True)
        return self

    def set_icon(self, icon: Icon) -> None:
        look, has_text = look_of(self), bool(self["text"])
        size = 16 if has_text else 18
        usual, faded = (look.icon(icon, ink, size) for ink in (self._ink, look.palette.muted))
        self.configure(image=f"{usual} disabled {faded}", compound="left" if has_text else "image")

    def _pressed(self) -> None:
        if time.monotonic() >= self._ignored_until:
            self._command()

    def enable(self, enabled: bool) -> None:
        if enabled == self.instate(["disabled"]):
            self.state(["!disabled" if enabled else "disabled"])

    def highlight(self, on: bool) -> None:
        if on != self.instate(["selected"]):
            self.state(["selected" if on else "!selected"])


class IconButton(Button):
    """This button's caption shows under the pointer or after Tab, in a label: a window would take focus."""

    def __init__(self, parent: tk.Misc, caption: str, command: Command, icon: Icon) -> None:
        super().__init__(parent, "", command, icon, "Flat")
        self.caption = caption
        self._tip: ttk.Label | None = None
        for sequence in ("<Enter>", "<<TraverseIn>>"):
            self.bind(sequence, self._show_tip)
        for sequence in ("<Leave>", "<FocusOut>", "<Unmap>", "<ButtonPress>", "<Destroy>"):
            self.bind(sequence, self._hide_tip)

    def _show_tip(self, event: object) -> None:
        self._hide_tip(event)
        window = self.winfo_toplevel()
        self._tip = label(window, self.caption, "Tip")
        on_the_right = self.winfo_rootx() - window.winfo_rootx() > window.winfo_width() / 2
        self._tip.place(
            in_=self, relx=1 if on_the_right else 0, rely=1.3, anchor="ne" if on_the_right else "nw"
        )

    def _hide_tip(self, event: object) -> None:
        if tip := self._tip:
            self._tip = None
            tip.destroy()


class Switch(Button):
    """`on_flip` is told what the user wants. The switch moves only when it is `set`."""

    def __init__(self, parent: tk.Misc, text: str, on_flip: Callable[[bool], object]) -> None:
        super().__init__(parent, text, lambda: on_flip(not self.on), style="Flat")
        self.on = False
        self.configure(text=f"  {text}", compound="left", padding=(look_of(self).px(4), 0))
        self._draw()

    def set(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self._draw()

    def _draw(self) -> None:
        look = look_of(self)
        picture = look.icon(icons.switch_on if self.on else icons.switch_off, look.palette.muted, 32)
        self.configure(image=f"{picture} disabled {picture}")


class Choice(ttk.Frame):
    """A choice is a grid of buttons, of which one is highlighted."""

    def __init__(
        self,
        parent: tk.Misc,
        captions: Mapping[str, str],
        on_choose: Callable[[str], object],
        columns: int = 0,
    ) -> None:
        super().__init__(parent)
        self.buttons = {key: Button(self, text, partial(on_choose, key)) for key, text in captions.items()}
        gap, columns = look_of(parent).px(6), columns or len(captions)
        for index, button in enumerate(self.buttons.values()):
            row, column = divmod(index, columns)
            button.grid(row=row, column=2 * column, sticky="nsew", pady=(gap if row else 0, 0))
            self.columnconfigure(2 * column, weight=1, uniform="choice")
            if column:
                self.columnconfigure(2 * column - 1, minsize=gap)

    def set(self, chosen: str, enabled: bool = True) -> None:
        for key, button in self.buttons.items():
            button.highlight(key == chosen)
            button.enable(enabled)


class TextBox(ttk.Entry):
    """`on_edit` hears every change, typed or pasted. Text past `limit` is cut."""

    def __init__(
        self,
        parent: tk.Misc,
        limit: int,
        text: str = "",
        on_edit: Callable[[str], object] = lambda text: None,
        secret: bool = False,
    ) -> None:
        super().__init__(parent, font=look_of(parent).body, show="•" if secret else "", width=8)
        self._on_edit, self._limit, self._secret = on_edit, limit, secret
        self.set(text)
        self.configure(validate="key", validatecommand=(self.register(self._edited), "%P"))
        if self.tk.call("tk", "windowingsystem") != "aqua":
            self.bind("<Control-KeyPress>", self._shortcut)

    def _shortcut(self, event: Event) -> str | None:
        """Tk's own shortcuts need a Latin layout, and on X11 its Control-A goes to the start of the line."""
        action = _SHORTCUTS.get(letter_of(event) or "")
        if action is None or int(event.state) & _WINDOWS_ALT:
            return None
        self.event_generate(action)
        return "break"

    def set(self, text: str) -> None:
        self.delete(0, "end")
        self.insert(0, self._tidy(text))

    def on_enter(self, command: Command) -> None:
        for key in ("<Return>", "<KP_Enter>"):
            self.bind(key, lambda event: command())

    def _tidy(self, text: str) -> str:
        if self._secret:
            return text[: self._limit]
        text = displayable(text)
        return text if len(text) <= self._limit else cut_name(text, self._limit)

    def _edited(self, text: str) -> bool:
        tidy = self._tidy(text)
        if tidy != text:
            self.after_idle(self.set, tidy)  # Tk turns validation off if the text is changed from in here
            return False
        self._on_edit(text)
        return True


class Figure(ttk.Frame):
    """A figure is a large number under a small caption."""

    def __init__(self, parent: tk.Misc, caption: str, digits: int) -> None:
        super().__init__(parent)
        self.caption = label(self, caption, "Small")
        self.value = label(self, "", "Figure", width=-digits)
        self.caption.pack(anchor="w")
        self.value.pack(anchor="w")

    def set(self, value: object, colour: str = "") -> None:
        change(self.value, text=value, foreground=colour)
