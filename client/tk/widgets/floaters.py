"""What floats over a cell. Both are drawn on the board's canvas: windows would steal the focus on Wayland."""

from collections.abc import Callable

from minepot.engine import format_odds
from minepot.engine.solo import Cell

from ..language import _
from ..look import icons
from ..look.palette import GREEN, RED, WHITE, mix
from .tile_canvas import Box, TileCanvas


class OddsTip:
    def __init__(self, board: TileCanvas) -> None:
        self._board = board

    def draw(self, cell: Cell | None, chance: float | None) -> None:
        canvas, look = self._board.canvas, self._board.look
        canvas.delete("tip")
        if cell is None or chance is None:
            return
        text, ink = format_odds(chance), look.palette.surface
        width, height = look.px(40) + look.strong.measure(text), look.px(28)
        x, y = _beside(self._board, cell, width, height)
        middle = y + height // 2
        canvas.create_image(x, y, image=look.plate(width, height, look.palette.text), anchor="nw", tags="tip")
        canvas.create_image(x + look.px(17), middle, image=look.icon(icons.mine, ink, 17), tags="tip")
        canvas.create_text(
            x + look.px(30), middle, text=text, font=look.strong, fill=ink, anchor="w", tags="tip"
        )


class PickPopup:
    """Mine, or not a mine. A click anywhere closes it."""

    def __init__(self, board: TileCanvas) -> None:
        self.cell: Cell | None = None
        self.hovered: bool | None = None
        self.buttons: dict[bool, Box] = {}  # by whether it calls a mine
        self._board = board
        self._on_call: Callable[[Cell, bool], object] = lambda cell, mine: None

    def open(self, cell: Cell, on_call: Callable[[Cell, bool], object]) -> None:
        self.cell, self.hovered, self._on_call = cell, None, on_call

    def close(self) -> None:
        self.cell = None

    def call_at(self, x: int, y: int) -> bool | None:
        left, top, *_rest = self._board.viewport
        for mine, (x0, y0, x1, y1) in self.buttons.items():
            if x0 <= left + x < x1 and y0 <= top + y < y1:
                return mine
        return None

    def click(self, x: int, y: int) -> None:
        cell, mine = self.cell, self.call_at(x, y)
        self.close()
        if cell and mine is not None:
            self._on_call(cell, mine)

    def draw(self) -> None:
        canvas, look = self._board.canvas, self._board.look
        canvas.delete("popup")
        self.buttons = {}
        if self.cell is None:
            return
        captions = {False: _("Not a mine"), True: _("Mine")}
        widths = {mine: look.px(48) + look.strong.measure(text) for mine, text in captions.items()}
        gap, height = look.px(6), look.px(36)
        size = (sum(widths.values()) + 3 * gap, height + 2 * gap)
        x, y = _beside(self._board, self.cell, *size)
        backing = look.plate(*size, look.palette.surface, look.palette.line, radius=12)
        canvas.create_image(x, y, image=backing, anchor="nw", tags="popup")
        for mine, text in captions.items():
            self.buttons[mine] = (x + gap, y + gap, x + gap + widths[mine], y + gap + height)
            self._draw_button(mine, text)
            x += gap + widths[mine]

    def _draw_button(self, mine: bool, text: str) -> None:
        canvas, look = self._board.canvas, self._board.look
        left, top, right, bottom = self.buttons[mine]
        fill = mix(RED if mine else GREEN, WHITE, 0.15 if mine is self.hovered else 0)
        plate, icon = look.plate(right - left, bottom - top, fill), icons.mine if mine else icons.tick
        middle = (top + bottom) // 2
        canvas.create_image(left, top, image=plate, anchor="nw", tags="popup")
        canvas.create_image(left + look.px(20), middle, image=look.icon(icon, WHITE), tags="popup")
        canvas.create_text(
            left + look.px(35), middle, text=text, font=look.strong, fill=WHITE, anchor="w", tags="popup"
        )


def _beside(board: TileCanvas, cell: Cell, width: int, height: int) -> tuple[int, int]:
    """The corner for a box above a cell, or below it where there is no room, and always in sight."""
    (left, top, right, bottom), (x0, y0, x1, y1) = board.viewport, board.box_of(cell)
    gap = board.look.px(3)
    y = y0 - gap - height if y0 - gap - height >= top else y1 + gap
    return max(min((x0 + x1 - width) // 2, right - width), left), max(min(y, bottom - height), top)
