"""A board that people play on, with the mouse or the keys."""

import tkinter as tk
from collections.abc import Callable, Mapping
from functools import partial

from attrs import Factory, frozen

from minepot.engine.board import HIDDEN
from minepot.engine.odds import Odds
from minepot.engine.solo import Cell

from ..look.tiles import Mark, Tile, whole_percent
from .floaters import OddsTip, PickPopup
from .pointer import Event, Gestures
from .tile_canvas import TileCanvas

_ARROWS = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}
_ZOOM_KEYS = {"plus": 1, "equal": 1, "KP_Add": 1, "minus": -1, "KP_Subtract": -1, "0": 0}


@frozen
class Scene:
    """All that a board shows."""

    rows: tuple[str, ...] = ()
    live: bool = False  # whether cells answer the pointer
    marks: Mapping[Cell, Mark] = Factory(dict)
    tallies: Mapping[Cell, tuple[int, int]] = Factory(dict)
    odds: Odds | None = None  # shown for the cell under the pointer
    odds_everywhere: bool = False  # and on every hidden cell


class Board(TileCanvas):
    """`actions` maps `click`, `right click` and `chord` to what they do. Space and Enter are a click."""

    def __init__(self, parent: tk.Misc, actions: Mapping[str, Callable[[Cell], object]]) -> None:
        super().__init__(parent, on_moved=self._repaint)
        self.cursor: Cell | None = None  # under the pointer, or where the arrows have taken it
        self.tip = OddsTip(self)
        self.popup = PickPopup(self)
        self._actions = actions
        self._scene = Scene()
        self._painted: object = None
        self._using_keys = False
        self._gestures = Gestures(self.canvas, self._on_gesture)
        self.canvas.bind("<ButtonPress-1>", lambda event: self.canvas.focus_set(), add=True)
        self.canvas.bind("<Motion>", self._follow_pointer)
        self.canvas.bind("<Leave>", self._follow_pointer)
        for key, step in _ARROWS.items():
            self.bind_key(key, partial(self._step, *step))
        for key, steps in _ZOOM_KEYS.items():
            self.bind_key(key, partial(self.zoom, steps))
        for key in ("space", "Return", "KP_Enter"):
            self.bind_cell_key(key, actions.get("click", lambda cell: None))

    def bind_key(self, key: str, command: Callable[[], object]) -> None:
        def pressed(event: Event) -> None:
            command()

        for keysym in {key, key.upper()} if len(key) == 1 else {key}:
            self.canvas.bind(f"<KeyPress-{keysym}>", pressed)

    def bind_cell_key(self, key: str, action: Callable[[Cell], object]) -> None:
        self.bind_key(key, lambda: (cell := self.popup.cell or self.cursor) and action(cell))

    def show(self, scene: Scene) -> None:
        if scene.rows:
            self._scene = scene
            self.set_shape(len(scene.rows), len(scene.rows[0]))
            if self.cursor and not (self.cursor[0] < len(scene.rows) and self.cursor[1] < len(scene.rows[0])):
                self.cursor = None
            self._repaint()

    def _repaint(self) -> None:
        scene, cursor, popup = self._scene, self.cursor, self.popup
        pointing = (cursor, self._using_keys, self._gestures.pending, popup.cell, popup.hovered)
        picture = (scene, pointing, self.viewport, self.tile_size)
        if picture == self._painted and self.drawn:
            return
        self._painted = picture
        marks = {**self._pointer_marks(), **scene.marks}
        ringed = cursor if self._using_keys else None

        def tile_at(cell: Cell) -> Tile:
            row, col = cell
            symbol = scene.rows[row][col]
            chance = scene.odds[row][col] if scene.odds and scene.odds_everywhere else None
            percent = whole_percent(chance) if chance is not None and symbol == HIDDEN else None
            return Tile(symbol, marks.get(cell), scene.tallies.get(cell, (0, 0)), cell == ringed, percent)

        self.paint(tile_at)
        self.tip.draw(cursor, self._odds_at_cursor())
        popup.draw()

    def _odds_at_cursor(self) -> float | None:
        if not (self._scene.odds and self.cursor) or self.popup.cell:
            return None
        row, col = self.cursor
        return self._scene.odds[row][col] if self._scene.rows[row][col] == HIDDEN else None

    def _pointer_marks(self) -> dict[Cell, Mark]:
        if self.popup.cell:
            return {self.popup.cell: "chosen"}
        if not (self.cursor and self._scene.live):
            return {}
        if not self._gestures.pending:
            return {self.cursor: "hover"}
        row, col = self.cursor
        chording = "chord" in self._actions and self._scene.rows[row][col].isdigit()
        reach = (-1, 0, 1) if chording else (0,)
        return {(row + down, col + across): "pressed" for down in reach for across in reach}

    def _follow_pointer(self, event: Event) -> None:
        left = event.type == tk.EventType.Leave
        if not (left and self._using_keys):
            self.cursor, self._using_keys = None if left else self.cell_at(event.x, event.y), False
            self.popup.hovered = self.popup.call_at(event.x, event.y)
            self._repaint()

    def _wheel_turned(self, notches: int, event: Event) -> None:
        super()._wheel_turned(notches, event)
        self._follow_pointer(event)  # another cell is under it now

    def _on_gesture(self, gesture: str, event: Event) -> None:
        self.cursor, self._using_keys = self.cell_at(event.x, event.y), False
        if self.popup.cell:
            self.popup.click(event.x, event.y)
        elif self.cursor and gesture in self._actions:
            self._actions[gesture](self.cursor)

    def _step(self, down: int, across: int) -> None:
        if not (rows := self._scene.rows):
            return
        if self.cursor:
            row, col = self.cursor[0] + down, self.cursor[1] + across
        else:
            row, col = len(rows) // 2, len(rows[0]) // 2
        self.popup.close()
        self.cursor = min(max(row, 0), len(rows) - 1), min(max(col, 0), len(rows[0]) - 1)
        self._using_keys = True
        self.bring_into_sight(self.cursor)
