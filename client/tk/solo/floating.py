"""A floating panel lies over the board. A rounded card would show its corners there."""

import tkinter as tk

from ..look.look import look_of


class Floating(tk.Frame):
    def __init__(self, parent: tk.Misc, padding: float) -> None:
        look = look_of(parent)
        super().__init__(
            parent, background=look.palette.surface, padx=look.px(padding), pady=look.px(padding)
        )
        edge = look.palette.muted
        self.configure(highlightthickness=1, highlightbackground=edge, highlightcolor=edge)
