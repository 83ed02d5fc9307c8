"""A link's QR code."""

import io
import tkinter as tk

import segno

from ..look.look import look_of

_LARGEST = 260


class QrCode(tk.Canvas):
    """It asks for a square of side `size`, and draws the largest code that fits what it is given."""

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
        code, file = segno.make_qr(link, error="m"), io.BytesIO()
        if scale := min(width, height, self._look.px(_LARGEST)) // int(code.symbol_size()[0]):
            code.save(file, "ppm", scale=scale)
            self._picture = tk.PhotoImage(master=self, data=file.getvalue())
            self.create_image(width // 2, height // 2, image=self._picture)

    def destroy(self) -> None:
        super().destroy()
        self._picture = None  # now, or the garbage collector may free it on the reactor's thread
