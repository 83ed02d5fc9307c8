"""This widget draws a link's QR code."""

import io
import tkinter as tk
from functools import lru_cache

import segno

from ..look.look import look_of

_LARGEST = 260


class QrCode(tk.Canvas):
    """The canvas asks for a square of side `size`, and draws the largest code that fits what it gets."""

    def __init__(self, parent: tk.Misc, size: int = 1) -> None:
        self._look = look_of(parent)
        side = self._look.px(size)
        super().__init__(
            parent, background=self._look.palette.surface, highlightthickness=0, width=side, height=side
        )
        self._painted: object = None
        self._picture: tk.PhotoImage | None = None

    def show(self, link: str) -> None:
        width, height = self.winfo_width(), self.winfo_height()
        if (link, width, height) == self._painted:
            return
        self._painted = link, width, height
        self.delete("all")
        code = tk.PhotoImage(master=self, data=_smallest_code(link))
        if scale := min(width, height, self._look.px(_LARGEST)) // code.width():
            self._picture = code.zoom(scale)
            self.create_image(width // 2, height // 2, image=self._picture)

    def destroy(self) -> None:
        super().destroy()
        self._picture = None  # now, or the garbage collector may free it on the reactor's thread


@lru_cache(maxsize=1)  # a window that is being resized draws the same code many times
def _smallest_code(link: str) -> bytes:
    file = io.BytesIO()
    segno.make_qr(link, error="m").save(file, "ppm")
    return file.getvalue()
