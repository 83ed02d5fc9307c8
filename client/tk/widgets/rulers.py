"""Column letters and row numbers, which stay in sight as a board scrolls."""

import tkinter as tk
from math import ceil

from minepot.engine.cells import column_name
from minepot.engine.solo import Cell

from ..look.look import look_of

RULER_WIDTH, RULER_HEIGHT = 24, 17  # of the numbers' strip, and of the letters'


class Rulers:
    def __init__(self, canvas: tk.Canvas) -> None:
        self._canvas = canvas
        self._look = look_of(canvas)
        self._painted: object = None

    def draw(
        self, viewport: tuple[int, int, int, int], shape: tuple[int, int], size: int, pointed: Cell | None
    ) -> None:
        if self._painted != (viewport, shape, size, pointed):
            self._painted = viewport, shape, size, pointed
            self._canvas.delete("ruler")
            self._draw_afresh(viewport, shape, size, pointed or (-1, -1))
        self._canvas.tag_raise("ruler")

    def _draw_afresh(
        self, viewport: tuple[int, int, int, int], shape: tuple[int, int], size: int, pointed: Cell
    ) -> None:
        (left, top, right, bottom), (rows, cols), look = viewport, shape, self._look
        width, height = look.px(RULER_WIDTH), look.px(RULER_HEIGHT)
        x, y = max(left + width, 0), max(top + height, 0)  # where the cells in sight begin
        for strip in ((left, top, right, y), (left, top, x, bottom)):
            self._canvas.create_rectangle(strip, fill=look.palette.backdrop, width=0, tags="ruler")
        widest = look.small.measure("CM" if cols > 26 else "M")
        for col in _labelled(x, min(right, cols * size), size, ceil(widest / size), pointed[1]):
            self._label(col * size + size // 2, y - height // 2, column_name(col), col == pointed[1])
        for row in _labelled(y, min(bottom, rows * size), size, ceil(look.px(12) / size), pointed[0]):
            self._label(x - width // 2, row * size + size // 2, str(row + 1), row == pointed[0])

    def _label(self, x: int, y: int, text: str, pointed: bool) -> None:
        look = self._look
        typeface, colour = (look.strong, look.palette.accent) if pointed else (look.small, look.palette.muted)
        self._canvas.create_text(x, y, text=text, font=typeface, fill=colour, tags="ruler")


def _labelled(start: int, end: int, size: int, every: int, pointed: int) -> list[int]:
    """The lines in sight. Where their labels would touch, some are left out, but never the pointed one."""
    phase = max(pointed, 0) % every
    return [index for index in range(round(start / size), ceil(end / size)) if index % every == phase]
