"""A look holds a window's scale, fonts, palette and pictures."""

import tkinter as tk
from collections.abc import Callable, Hashable
from tkinter import font

from .icons import Icon
from .palette import PALETTES
from .pen import GRID, Pen

_LATIN_FAMILIES = ("Segoe UI", "Noto Sans", "Cantarell", "Ubuntu", "Noto Sans CJK SC")
# Left to itself, Tk may fill in Chinese from a Japanese font, whose characters are drawn differently.
_CHINESE_FAMILIES = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei")
_DIGIT_WIDTH = 7.5  # of the body font, at a scale of 1


class Look:
    def __init__(self, root: tk.Tk) -> None:
        self.palette = PALETTES["dark"]
        self._root = root
        self._pictures: dict[Hashable, tk.PhotoImage] = {}
        points = 13 if root.tk.call("tk", "windowingsystem") == "aqua" else 10

        def sized(factor: float, bold: bool = False) -> font.Font:
            return font.Font(root, size=round(points * factor), weight="bold" if bold else "normal")

        self.small, self.body, self.strong = sized(0.9), sized(1), sized(1, bold=True)
        self.heading, self.figure, self.giant = sized(1.3, True), sized(1.6, True), sized(2.6, True)
        self.use_fonts_for("en")
        # Fonts follow the display's scaling on every system, so everything else follows the fonts.
        self.scale = max(self.body.measure("0" * 20) / 20 / _DIGIT_WIDTH, 1)

    def use_fonts_for(self, language: str) -> None:
        installed = set(font.families(self._root))
        wanted = _CHINESE_FAMILIES if language == "zh" else _LATIN_FAMILIES
        default = font.nametofont("TkDefaultFont", self._root).actual("family")
        family = next((name for name in wanted if name in installed), default)
        for each in (self.small, self.body, self.strong, self.heading, self.figure, self.giant):
            each.configure(family=family)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def icon(self, icon: Icon, colour: str | None = None, size: float = 18) -> tk.PhotoImage:
        pixels, ink = self.px(size), colour or self.palette.text

        def draw() -> Pen:
            pen = Pen(pixels, pixels, pixels / GRID)
            icon(pen, ink)
            return pen

        return self._picture((icon, ink, pixels), draw)

    def plate(
        self,
        width: int,
        height: int,
        fill: str,
        edge: str | None = None,
        radius: float = 8,
        on: str | None = None,
    ) -> tk.PhotoImage:
        """Return a rounded box. Given the colour that it lies `on`, Tk paints it much faster."""

        def draw() -> Pen:
            pen = Pen(width, height, background=on)
            pen.plate(fill, (0, 0, width, height), self.px(radius), edge, self.px(1.4))
            return pen

        return self._picture((width, height, fill, edge, radius, on), draw)

    def focus_plate(self, width: int, height: int, fill: str, radius: float, on: str) -> tk.PhotoImage:
        """Return a plate inside a ring. The gap between them lets the ring show against any fill."""

        def draw() -> Pen:
            pen, gap = Pen(width, height, background=on), self.px(3.5)
            pen.plate(on, (0, 0, width, height), self.px(radius), self.palette.text, self.px(2))
            pen.plate(fill, (gap, gap, width - gap, height - gap), self.px(radius) - gap)
            return pen

        return self._picture(("focus", width, height, fill, radius, on), draw)

    def _picture(self, key: Hashable, draw: Callable[[], Pen]) -> tk.PhotoImage:
        if key not in self._pictures:
            self._pictures[key] = tk.PhotoImage(master=self._root, data=draw().encoded())
        return self._pictures[key]


def look_of(widget: tk.Misc) -> Look:
    look: Look = widget.nametowidget(".").look
    return look
