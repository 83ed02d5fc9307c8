"""A small picture of a board's shape."""

import tkinter as tk

from attrs import evolve

from minepot.engine.board import HIDDEN

from ..look.look import look_of
from ..look.tiles import Tile, draw_tile


class BoardPreview(tk.Canvas):
    """It fills what room there is, and stays empty where there is too little."""

    def __init__(self, parent: tk.Misc) -> None:
        self._look = look_of(parent)
        super().__init__(
            parent, background=self._look.palette.surface, highlightthickness=0, width=1, height=1
        )
        self._painted: object = None
        self._picture: tk.PhotoImage | None = None

    def show(self, rows: int, cols: int) -> None:
        width, height = self.winfo_width(), self.winfo_height()
        if (rows, cols, width, height) == self._painted:
            return
        self._painted = rows, cols, width, height
        self.delete("all")
        size = min(width // cols, height // rows, self._look.px(32))
        if size >= 2 and height >= self._look.px(80):
            palette = evolve(self._look.palette, backdrop=self._look.palette.surface)
            tile = tk.PhotoImage(master=self, data=draw_tile(Tile(HIDDEN), size, palette).encoded())
            self._picture = tk.PhotoImage(master=self)
            self.tk.call(self._picture, "copy", tile, "-to", 0, 0, cols * size, rows * size)  # repeats it
            self.create_image(width // 2, height // 2, image=self._picture)

    def destroy(self) -> None:
        super().destroy()
        self._picture = None  # now, or the garbage collector may free it on the reactor's thread
