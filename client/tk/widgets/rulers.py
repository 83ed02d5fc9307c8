"""The rulers keep column letters and row numbers in sight as a board scrolls."""

import tkinter as tk
from math import ceil

from minepot.engine.cells import column_name
from minepot.engine.solo import Cell

from ..look.look import look_of

RULER_WIDTH, RULER_HEIGHT = 24, 17  # of the numbers' strip, and of the letters'

Box = tuple[int, int, int, int]


class Rulers:
    def __init__(self, canvas: tk.Canvas) -> None:
        self._canvas = canvas
        self._look = look_of(canvas)
        self._painted: object = None
        self._labels: dict[str, int] = {}  # canvas items, by their text
        self._lit: set[str] = set()

    def draw(self, viewport: Box, shape: tuple[int, int], size: int, pointed: Cell | None) -> None:
        """Moving the pointer changes four labels at most, so that Tk need not paint the board again."""
        if self._painted != (viewport, shape, size):
            self._painted = viewport, shape, size
            self._draw_afresh(viewport, shape, size)
        lit = {column_name(pointed[1]), str(pointed[0] + 1)} if pointed else set()
        look = self._look
        for text in (lit ^ self._lit) & self._labels.keys():
            typeface, colour = (
                (look.strong, look.palette.accent) if text in lit else (look.small, look.palette.muted)
            )
            self._canvas.itemconfigure(self._labels[text], font=typeface, fill=colour)
        self._lit = lit

    def _draw_afresh(self, viewport: Box, shape: tuple[int, int], size: int) -> None:
        self._canvas.delete("ruler")
        self._labels, self._lit = {}, set()
        (left, top, right, bottom), (rows, cols), look = viewport, shape, self._look
        width, height = look.px(RULER_WIDTH), look.px(RULER_HEIGHT)
        x, y = max(left + width, 0), max(top + height, 0)  # where the cells in sight begin
        for strip in ((left, top, right, y), (left, top, x, bottom)):
            self._canvas.create_rectangle(strip, fill=look.palette.backdrop, width=0, tags="ruler")
        widest = look.small.measure("CM" if cols > 26 else "M")
        for col in _labelled(x, min(right, cols * size), size, widest):
            self._label(col * size + size // 2, y - height // 2, column_name(col))
        for row in _labelled(y, min(bottom, rows * size), size, look.px(12)):
            self._label(x - width // 2, row * size + size // 2, str(row + 1))

    def _label(self, x: int, y: int, text: str) -> None:
        self._labels[text] = self._canvas.create_text(
            x, y, text=text, font=self._look.small, fill=self._look.palette.muted, tags="ruler"
        )


def _labelled(start: int, end: int, size: int, label_size: int) -> list[int]:
    """Return the lines in sight, leaving some out where their labels would touch."""
    every = ceil(label_size / size)
    return [index for index in range(round(start / size), ceil(end / size)) if index % every == 0]
