"""This canvas holds a grid of tiles. It fits, zooms and scrolls, and paints only what changed in sight."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from minepot.engine.solo import Cell

from ..look.look import look_of
from ..look.tiles import Tile, draw_tile
from .controls import show
from .pointer import CONTROL, SHIFT, Event, bind_wheel
from .rulers import RULER_HEIGHT, RULER_WIDTH, Box, Rulers

_SMALLEST_TILE, _SMALLEST_FIT, _LARGEST_TILE = 12, 14, 64
_SCROLLING_TILE = 26  # for a board that is too large to fit
_ROOM_FOR_POPUPS = 120  # above and below three rows, however far one zooms in
_ZOOM_STEP = 1.25
_KEPT_PICTURES = 1_000
_NEW_PICTURES_A_TURN = 20
_TURN_MS = 10


class TileCanvas(ttk.Frame):
    """`on_moved` is called when other cells may have come into sight; it should `paint`."""

    def __init__(self, parent: tk.Misc, on_moved: Callable[[], None]) -> None:
        super().__init__(parent, style="Stage.TFrame")
        self.look = look_of(parent)
        self.canvas = tk.Canvas(
            self, background=self.look.palette.backdrop, highlightthickness=0, takefocus=1
        )
        self.tile_size = 1
        self.drawn: dict[Cell, Tile] = {}
        self.unfinished = False  # whether the last `paint` left tallies for later
        self._next_turn: str | None = None
        self._on_moved = on_moved
        self._rulers = Rulers(self.canvas)
        self._margins = (self.look.px(RULER_WIDTH), self.look.px(RULER_HEIGHT))
        self._shape = (0, 0)
        self._zoomed_size: int | None = None
        self._items: dict[Cell, int] = {}
        self._pictures: dict[Tile, tk.PhotoImage] = {}
        self._across = self._scrollbar("horizontal", self.canvas.xview)
        self._down = self._scrollbar("vertical", self.canvas.yview)
        self.canvas.configure(xscrollcommand=self._across.set, yscrollcommand=self._down.set)
        self.canvas.configure(width=1, height=1, xscrollincrement=1, yscrollincrement=1)
        self.canvas.grid(row=0, column=0, sticky="nsew")
        self._down.grid(row=0, column=1, sticky="ns", padx=(self.look.px(4), 0))
        self._across.grid(row=1, column=0, sticky="ew", pady=(self.look.px(4), 0))
        self.grid_propagate(False)
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.canvas.bind("<Configure>", self._resized)
        bind_wheel(self.canvas, self._wheel_turned, self._scroll)

    @property
    def viewport(self) -> Box:
        left, top = int(self.canvas.canvasx(0)), int(self.canvas.canvasy(0))
        return left, top, left + self.canvas.winfo_width(), top + self.canvas.winfo_height()

    def box_of(self, cell: Cell) -> Box:
        (row, col), size = cell, self.tile_size
        return col * size, row * size, (col + 1) * size, (row + 1) * size

    def cell_at(self, x: int, y: int) -> Cell | None:
        left, top, right, bottom = self.viewport
        row, col = (top + y) // self.tile_size, (left + x) // self.tile_size
        in_sight = self._margins[0] <= x < right - left and self._margins[1] <= y < bottom - top
        return (row, col) if in_sight and 0 <= row < self._shape[0] and 0 <= col < self._shape[1] else None

    def set_shape(self, rows: int, cols: int) -> None:
        if (rows, cols) != self._shape:
            self._shape, self._zoomed_size = (rows, cols), None
            self._erase()
            self._lay_out()
            self.canvas.xview_moveto(0)
            self.canvas.yview_moveto(0)

    def paint(self, tile_at: Callable[[Cell], Tile], pointed: Cell | None) -> None:
        """A big room's reveal has hundreds of different tallies, so these come a few at a time."""
        if len(self._pictures) > _KEPT_PICTURES:
            self._erase()
        (left, top, right, bottom), size = self.viewport, self.tile_size
        allowed = len(self._pictures) + _NEW_PICTURES_A_TURN
        items_before = len(self._items)
        self.unfinished = False
        for row in range(max(top // size, 0), min(bottom // size + 1, self._shape[0])):
            for col in range(max(left // size, 0), min(right // size + 1, self._shape[1])):
                tile, drawn = tile_at((row, col)), self.drawn.get((row, col))
                if tile == drawn:
                    continue
                if any(tile.tally) and tile not in self._pictures and len(self._pictures) >= allowed:
                    self.unfinished = True
                    if drawn and drawn.symbol == tile.symbol:
                        continue
                    tile = tile._replace(tally=(0, 0))  # what the cell holds must not wait
                self._put((row, col), tile)
        if self.unfinished and self._next_turn is None:
            self._next_turn = self.after(_TURN_MS, self._paint_on)
        if self.drawn:
            self._rulers.draw(self.viewport, self._shape, size, pointed)
            if len(self._items) > items_before:
                self.canvas.tag_raise("ruler")

    def zoom(self, steps: int) -> None:
        """Zoom about the middle of the view. No steps means fit the window again."""
        (left, top, right, bottom), old_size = self.viewport, self.tile_size
        wanted = round(old_size * _ZOOM_STEP**steps)
        smallest, largest = self.look.px(_SMALLEST_TILE), self.look.px(_LARGEST_TILE * 1.5)
        self._zoomed_size = min(max(wanted, smallest), largest) if steps else None
        self._lay_out()
        growth = self.tile_size / old_size
        self._scroll_to_middle((left + right) / 2 * growth, (top + bottom) / 2 * growth)

    def centre_on(self, cell: Cell) -> None:
        self._scroll_to_middle(*self.box_of(cell)[:2])

    def bring_into_sight(self, cell: Cell) -> None:
        (left, top, right, bottom), (x0, y0, x1, y1) = self.viewport, self.box_of(cell)
        left, top = left + self._margins[0], top + self._margins[1]
        self._scroll(min(x0 - left, 0) or max(x1 - right, 0), min(y0 - top, 0) or max(y1 - bottom, 0))

    def destroy(self) -> None:
        if self._next_turn:
            self.after_cancel(self._next_turn)
        super().destroy()
        self._pictures.clear()  # now, or the garbage collector may free them on the reactor's thread

    def _paint_on(self) -> None:
        self._next_turn = None
        self._on_moved()

    def _put(self, cell: Cell, tile: Tile) -> None:
        if tile not in self._pictures:
            pen = draw_tile(tile, self.tile_size, self.look.palette, self.look.scale)
            self._pictures[tile] = tk.PhotoImage(master=self, data=pen.encoded())
        if cell in self._items:
            self.canvas.itemconfigure(self._items[cell], image=self._pictures[tile])
        else:
            corner = self.box_of(cell)[:2]
            self._items[cell] = self.canvas.create_image(corner, image=self._pictures[tile], anchor="nw")
        self.drawn[cell] = tile

    def _erase(self) -> None:
        self.canvas.delete(*reversed(self._items.values()))  # Tk finds the newest quickest
        self._items, self.drawn, self._pictures = {}, {}, {}

    def _lay_out(self) -> None:
        (rows, cols), px = self._shape, self.look.px
        if not rows:
            return
        # The frame's size, unlike the canvas's, does not depend on the scrollbars.
        margin_x, margin_y = self._margins
        room_x, room_y = self.winfo_width() - margin_x, self.winfo_height() - margin_y
        fit = min(room_x // cols, room_y // rows, px(_LARGEST_TILE))
        size = self._zoomed_size or (fit if fit >= px(_SMALLEST_FIT) else px(_SCROLLING_TILE))
        size = min(size, max((self.winfo_height() - px(_ROOM_FOR_POPUPS)) // 3, px(_SCROLLING_TILE)))
        if size != self.tile_size:
            self.tile_size = size
            self._erase()
        width, height = cols * size, rows * size
        scrolls = width > room_x or height > room_y
        show(self._across, scrolls)
        show(self._down, scrolls)
        spare_x = max(self.canvas.winfo_width() - margin_x - width, 0)
        spare_y = max(self.canvas.winfo_height() - margin_y - height, 0)
        left, top = -margin_x - spare_x // 2, -margin_y - spare_y // 2
        right, bottom = width + spare_x - spare_x // 2, height + spare_y - spare_y // 2
        self.canvas.configure(scrollregion=(left, top, right, bottom))

    def _scroll_to_middle(self, x: float, y: float) -> None:
        left, top, right, bottom = self.viewport
        self._scroll(round(x - (left + right) / 2), round(y - (top + bottom) / 2))

    def _scroll(self, right: int, down: int) -> None:
        self.canvas.xview_scroll(right, "units")
        self.canvas.yview_scroll(down, "units")
        self._on_moved()

    def _scrollbar(self, orient: str, view: Callable[..., object]) -> ttk.Scrollbar:
        def dragged(*how: str) -> None:
            view(*how)
            self._on_moved()

        style = f"Stage.{orient.title()}.TScrollbar"
        return ttk.Scrollbar(self, orient=orient, command=dragged, style=style)  # type: ignore[arg-type]

    def _resized(self, event: Event) -> None:
        self._lay_out()
        self._on_moved()

    def _wheel_turned(self, notches: int, event: Event) -> None:
        distance = notches * self.look.px(48)
        if int(event.state) & CONTROL:
            self.zoom(-notches)
        elif int(event.state) & SHIFT:
            self._scroll(distance, 0)
        else:
            self._scroll(0, distance)
