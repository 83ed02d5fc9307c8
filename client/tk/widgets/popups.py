"""Tips and the popup are drawn on a board's own canvas, since windows would steal the focus on Wayland."""

from collections.abc import Callable

from minepot.engine import format_odds
from minepot.engine.solo import Cell

from ...language import _
from ..look import icons
from ..look.palette import GREEN, RED, WHITE, mix
from .rulers import Box
from .tile_canvas import TileCanvas


def draw_odds_tip(board: TileCanvas, cell: Cell, chance: float) -> None:
    canvas, look = board.canvas, board.look
    text, ink = format_odds(chance), look.palette.surface
    width, height = look.px(40) + look.strong.measure(text), look.px(28)
    x, y = _beside(board, cell, width, height, clear=0)
    middle = y + height // 2
    canvas.create_image(x, y, image=look.plate(width, height, look.palette.text), anchor="nw", tags="tip")
    canvas.create_image(x + look.px(17), middle, image=look.icon(icons.mine, ink, 17), tags="tip")
    canvas.create_text(x + look.px(30), middle, text=text, font=look.strong, fill=ink, anchor="w", tags="tip")


def draw_text_tip(board: TileCanvas, cell: Cell, text: str) -> None:
    canvas, look = board.canvas, board.look
    pad, step = look.px(8), look.px(8)
    words = canvas.create_text(
        0, 0, text=text, font=look.body, fill=look.palette.surface, width=look.px(340), tags="tip"
    )
    x0, y0, x1, y1 = canvas.bbox(words)
    width = (x1 - x0 + 3 * pad) // step * step  # in steps, because a picture of each size is kept
    height = y1 - y0 + pad
    x, y = _beside(board, cell, width, height, clear=1)
    canvas.create_image(x, y, image=look.plate(width, height, look.palette.text), anchor="nw", tags="tip")
    canvas.coords(words, x + width // 2, y + height // 2)
    canvas.tag_raise(words)


class PickPopup:
    """The popup offers Mine and Not a mine. A call is final, so it takes a press and a release on one."""

    def __init__(self, board: TileCanvas) -> None:
        self.cell: Cell | None = None
        self.hovered: bool | None = None
        self.buttons: dict[bool, Box] = {}  # by whether it calls a mine
        self._board = board
        self._box: Box | None = None
        self._pressed: bool | None = None
        self._on_call: Callable[[Cell, bool], object] = lambda cell, mine: None

    def open(self, cell: Cell, on_call: Callable[[Cell, bool], object]) -> None:
        self.cell, self._on_call = cell, on_call
        self.hovered = self._pressed = None

    def close(self) -> None:
        self.cell = None

    def covers(self, x: int, y: int) -> bool:
        return self._box is not None and self._holds(self._box, x, y)

    def hover(self, x: int, y: int) -> None:
        self.hovered = self._call_at(x, y)

    def press(self, x: int, y: int) -> None:
        self._pressed = self._call_at(x, y)

    def release(self, x: int, y: int) -> bool:
        """Return whether the click was the popup's own, and so means nothing to the cell beneath."""
        pressed, self._pressed = self._pressed, None
        if self.cell and pressed is not None and pressed == self._call_at(x, y):
            cell, self.cell = self.cell, None
            self._on_call(cell, pressed)
        return pressed is not None or self.covers(x, y)

    def draw(self) -> None:
        canvas, look = self._board.canvas, self._board.look
        canvas.delete("popup")
        self.buttons, self._box = {}, None
        if self.cell is None:
            return
        captions = {False: _("Not a mine"), True: _("Mine")}
        widths = {mine: look.px(48) + look.strong.measure(text) for mine, text in captions.items()}
        gap, button_height = look.px(6), look.px(36)
        width, height = sum(widths.values()) + 3 * gap, button_height + 2 * gap
        x, y = _beside(self._board, self.cell, width, height, clear=1)
        self._box = (x, y, x + width, y + height)
        backing = look.plate(width, height, look.palette.surface, look.palette.line, radius=12)
        canvas.create_image(x, y, image=backing, anchor="nw", tags="popup")
        for mine, text in captions.items():
            self.buttons[mine] = (x + gap, y + gap, x + gap + widths[mine], y + gap + button_height)
            self._draw_button(mine, text)
            x += gap + widths[mine]

    def _call_at(self, x: int, y: int) -> bool | None:
        return next((mine for mine, box in self.buttons.items() if self._holds(box, x, y)), None)

    def _holds(self, box: Box, x: int, y: int) -> bool:
        left, top, *_rest = self._board.viewport
        return box[0] <= left + x < box[2] and box[1] <= top + y < box[3]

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


def _beside(board: TileCanvas, cell: Cell, width: int, height: int, *, clear: int) -> tuple[int, int]:
    """Return the corner for a box in sight, above a cell or else below it, with `clear` rows between."""
    (left, top, right, bottom), (x0, y0, x1, y1) = board.viewport, board.box_of(cell)
    gap = board.look.px(3) + clear * board.tile_size
    y = y0 - gap - height if y0 - gap - height >= top else y1 + gap
    return max(min((x0 + x1 - width) // 2, right - width), left), max(min(y, bottom - height), top)
