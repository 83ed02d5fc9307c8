"""A scrolling list draws only the rows in sight, so a thousand cost the same as ten."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter import font, ttk
from typing import Generic, Literal, TypeVar

from ...wording import displayable
from ..look.icons import Icon
from ..look.look import look_of
from .controls import change
from .pointer import Event, bind_wheel, has_left

Item = TypeVar("Item")
RowButton = tuple[Icon, Callable[[], object]]

_STEPS = {"Up": -1, "Down": 1, "Prior": -10, "Next": 10, "Home": -(10**9), "End": 10**9}


class Row:
    """This draws one row. `x` is in pixels from the left, and `dy` in scaled units from the row's middle."""

    def __init__(self, canvas: tk.Canvas, top: int, height: int, hovered: bool) -> None:
        self.hovered = hovered
        self.look = look_of(canvas)
        self.width = canvas.winfo_width()
        self.targets: list[tuple[range, Callable[[], object]]] = []
        self._canvas = canvas
        self._top, self._height = top, height

    def shade(self, colour: str) -> None:
        radius = self.look.px(8)
        cap = self.look.plate(2 * radius, self._height, colour, on=self.look.palette.surface)
        for x in (0, self.width - 2 * radius):
            self._canvas.create_image(x, self._top, image=cap, anchor="nw")
        bottom = self._top + self._height
        self._canvas.create_rectangle(radius, self._top, self.width - radius, bottom, fill=colour, width=0)

    def text(
        self,
        x: int,
        text: str,
        typeface: font.Font,
        colour: str,
        *,
        dy: float = 0,
        anchor: Literal["w", "e", "center"] = "w",
        until: int | None = None,
    ) -> int:
        """Draw text, cut short if it would run past `until`, and return its width."""
        text = displayable(text)
        while until is not None and len(text) > 1 and x + typeface.measure(text) > until:
            text = text.removesuffix("…")[:-1] + "…"
        self._canvas.create_text(x, self._y(dy), text=text, font=typeface, fill=colour, anchor=anchor)
        return typeface.measure(text)

    def icon(self, x: int, icon: Icon, colour: str, size: float = 18, dy: float = 0) -> None:
        self._canvas.create_image(
            x, self._y(dy), image=self.look.icon(icon, colour, size), tags=icon.__name__
        )

    def name(
        self, x: int, text: str, colour: str, buttons: Sequence[RowButton], *, until: int, dy: float = 0
    ) -> int:
        """Draw a name with buttons after it, and return where they end."""
        half = self.look.px(12)
        x += self.text(x, text, self.look.strong, colour, dy=dy, until=until - 2 * half * len(buttons))
        for icon, command in buttons:
            self.icon(x + half + 2, icon, self.look.palette.muted, 15, dy)
            self.targets.append((range(x + 2, x + 2 * half + 2), command))
            x += 2 * half
        return x

    def on_click(self, command: Callable[[], object]) -> None:
        """Make the whole row a button."""
        self.targets.append((range(self.width), command))

    def ring(self) -> None:
        thickness = self.look.px(2)
        box = (thickness, self._top + thickness, self.width - thickness, self._top + self._height - thickness)
        self._canvas.create_rectangle(box, outline=self.look.palette.text, width=thickness, tags="focus")

    def _y(self, dy: float) -> int:
        return self._top + self._height // 2 + self.look.px(dy)


class RowList(ttk.Frame, Generic[Item]):
    """`draw` must depend on its item alone: a row is drawn again only when the items in sight change.

    With the keyboard, the arrows move from row to row, Enter or Space presses a row's first button, and
    Delete its last.
    Where items have a `key`, the keyboard stays with its item as the rows move, and lets go if the item goes.
    """

    def __init__(
        self,
        parent: tk.Misc,
        row_height: float,
        draw: Callable[[Row, Item], None],
        key: Callable[[Item], object] | None = None,
    ) -> None:
        super().__init__(parent)
        look = look_of(parent)
        self.row_height = look.px(row_height)
        self.top = 0  # pixels scrolled past
        self.touched = False  # by the user
        self.canvas = tk.Canvas(
            self, background=look.palette.surface, highlightthickness=0, width=1, height=1
        )
        self._scrollbar = ttk.Scrollbar(self, command=self._dragged)
        self._draw, self._key = draw, key
        self._items: Sequence[Item] = ()
        self._rows: dict[int, Row] = {}
        self._pointer_y: int | None = None
        self._focused: int | None = None  # the row that the keyboard is on
        self._painted: object = None
        self._scrollbar.pack(side="right", fill="y", padx=(look.px(2), 0))
        self.canvas.pack(fill="both", expand=True)
        self.canvas.bind("<Configure>", lambda event: self.scroll_to(self.top))
        self.canvas.bind("<ButtonRelease-1>", self._clicked)
        self.canvas.bind("<Motion>", self._hovered)
        self.canvas.bind("<Leave>", self._hovered)
        self.canvas.bind("<<TraverseIn>>", lambda event: self._step(0))
        self.canvas.bind("<FocusOut>", self._lost_focus)
        for keysym, rows in _STEPS.items():
            self.canvas.bind(f"<KeyPress-{keysym}>", partial(self._step, rows))
        for keysym in ("Return", "KP_Enter", "space", "Delete"):
            self.canvas.bind(f"<KeyPress-{keysym}>", self._press_focused)
        bind_wheel(
            self.canvas,
            on_turn=lambda notches, event: self._scroll_by(notches * self.row_height),
            on_glide=lambda right, down: self._scroll_by(down),
        )

    @property
    def in_sight(self) -> range:
        bottom = self.top + self.canvas.winfo_height()
        return range(self.top // self.row_height, min(bottom // self.row_height + 1, len(self._items)))

    def show(self, items: Sequence[Item]) -> None:
        if self._key and self._focused is not None:
            keys, focused = list(map(self._key, items)), self._key(self._items[self._focused])
            self._focused = keys.index(focused) if focused in keys else None
        self._items = items
        change(self.canvas, takefocus=1 if items else 0)
        self.scroll_to(self.top)

    def say_if_empty(self, text: str) -> None:
        self.canvas.delete("empty")
        if not self._items:
            look, width = look_of(self), self.canvas.winfo_width()
            middle = (width // 2, self.canvas.winfo_height() // 2)
            self.canvas.create_text(
                middle, text=text, font=look.body, fill=look.palette.muted, width=width, tags="empty"
            )

    def scroll_to(self, top: int) -> None:
        height, whole = self.canvas.winfo_height(), max(len(self._items) * self.row_height, 1)
        self.top = max(min(top, whole - height), 0)
        items = {index: self._items[index] for index in self.in_sight}
        hovered = None if self._pointer_y is None else (self.top + self._pointer_y) // self.row_height
        picture = (items, hovered, self._focused, self.top, whole, height, self.canvas.winfo_width())
        if picture == self._painted:
            return
        self._painted = picture
        self._scrollbar.set(self.top / whole, (self.top + height) / whole)
        self.canvas.delete("all")
        self._rows = {}
        for index, item in items.items():
            pointed_at = index in (hovered, self._focused)
            row = Row(self.canvas, index * self.row_height - self.top, self.row_height, pointed_at)
            self._rows[index] = row
            self._draw(row, item)
            if index == self._focused:
                row.ring()

    def rewind(self) -> None:
        """Start again at the top, for new items."""
        self.touched, self._focused = False, None
        self.scroll_to(0)

    def _scroll_by(self, pixels: int) -> None:
        self.touched = True
        self.scroll_to(self.top + pixels)

    def _step(self, rows: int, event: object = None) -> None:
        if not self._items:
            return
        start = self.in_sight.start if self._focused is None else self._focused
        self._focused = max(min(start + rows, len(self._items) - 1), 0)
        above = self._focused * self.row_height - self.top
        below = above + self.row_height - self.canvas.winfo_height()
        self._scroll_by(min(above, 0) or max(below, 0))

    def _press_focused(self, event: Event) -> None:
        row = None if self._focused is None else self._rows.get(self._focused)
        if row and row.targets:
            _span, command = row.targets[-1 if event.keysym == "Delete" else 0]
            command()

    def _lost_focus(self, event: Event) -> None:
        self._focused = None
        self.scroll_to(self.top)

    def _dragged(self, how: str, amount: str, unit: str = "") -> None:
        self.touched = True
        if how == "moveto":
            self.scroll_to(round(float(amount) * len(self._items) * self.row_height))
        else:
            step = self.canvas.winfo_height() if unit == "pages" else self.row_height
            self.scroll_to(self.top + round(float(amount) * step))

    def _command_at(self, event: Event) -> Callable[[], object] | None:
        row = self._rows.get((self.top + event.y) // self.row_height)
        return next((command for span, command in row.targets if event.x in span), None) if row else None

    def _hovered(self, event: Event) -> None:
        self._pointer_y = None if has_left(event) else event.y
        self.scroll_to(self.top)
        self.canvas.configure(cursor="hand2" if self._command_at(event) else "")

    def _clicked(self, event: Event) -> None:
        if command := self._command_at(event):
            command()
