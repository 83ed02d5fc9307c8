"""People play on a board with the mouse or the keys."""

import tkinter as tk
from collections.abc import Callable, Mapping
from functools import partial

from attrs import Factory, frozen

from minepot.engine.board import HIDDEN
from minepot.engine.odds import Odds
from minepot.engine.review import whole_percent
from minepot.engine.solo import Cell

from ...room.story import Note
from ..look.tiles import Mark, Tile
from .keyboard import letter_of
from .pointer import Event, Gestures, has_left
from .popups import PickPopup, draw_odds_tip, draw_text_tip
from .tile_canvas import TileCanvas

_ARROWS = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}
_ZOOM_KEYS = {"plus": 1, "equal": 1, "KP_Add": 1, "minus": -1, "KP_Subtract": -1, "0": 0}


@frozen
class Scene:
    rows: tuple[str, ...] = ()
    live: bool = False  # whether cells answer the pointer
    marks: Mapping[Cell, Mark] = Factory(dict)
    tallies: Mapping[Cell, tuple[int, int]] = Factory(dict)
    odds: Odds | None = None  # shown for the cell under the pointer
    odds_everywhere: bool = False  # and on every hidden cell
    notes: Mapping[Cell, Note] = Factory(dict)


class Board(TileCanvas):
    """`actions` maps `click`, `right click` and `chord` to what they do. Space and Enter are a click.

    `describe` gives the tip for the cell that is pointed at, if it has one.
    """

    def __init__(
        self,
        parent: tk.Misc,
        actions: Mapping[str, Callable[[Cell], object]],
        describe: Callable[[Cell], str] = lambda cell: "",
    ) -> None:
        super().__init__(parent, on_moved=self._repaint)
        self.cursor: Cell | None = None  # under the pointer, or where the arrows have taken it
        self.popup = PickPopup(self)
        self._actions = actions
        self._describe = describe
        self._letters: dict[str, Callable[[], object]] = {}
        self._scene = Scene()
        self._painted: object = None
        self._using_keys = False
        self._gestures = Gestures(self.canvas, self._on_gesture)
        self.canvas.bind("<ButtonPress-1>", self._pressed, add=True)
        self.canvas.bind("<Motion>", self._follow_pointer)
        self.canvas.bind("<Leave>", self._follow_pointer)
        self.canvas.bind("<KeyPress>", self._typed)
        self.canvas.bind("<<TraverseIn>>", lambda event: self._step(0, 0))
        self.canvas.bind("<<TraverseOut>>", self._tabbed_away)
        for key, step in _ARROWS.items():
            self.bind_key(key, partial(self._step, *step))
        for key, steps in _ZOOM_KEYS.items():
            self.bind_key(key, partial(self.zoom, steps))
        for key in ("space", "Return", "KP_Enter"):
            self.bind_cell_key(key, actions.get("click", lambda cell: None))

    def bind_key(self, key: str, command: Callable[[], object]) -> None:
        if len(key) == 1 and key.isalpha():
            self._letters[key] = command
        else:
            self.canvas.bind(f"<KeyPress-{key}>", lambda event: command())

    def bind_cell_key(self, key: str, action: Callable[[Cell], object]) -> None:
        def act() -> None:
            if cell := self.popup.cell or self.cursor:
                action(cell)

        self.bind_key(key, act)

    def show(self, scene: Scene) -> None:
        if scene.rows:
            self._scene = scene
            self.set_shape(len(scene.rows), len(scene.rows[0]))
            if self.cursor and not (self.cursor[0] < len(scene.rows) and self.cursor[1] < len(scene.rows[0])):
                self.cursor = None
            self._repaint()

    def _repaint(self) -> None:
        scene, cursor, popup = self._scene, self.cursor, self.popup
        description = self._describe(cursor) if cursor and not popup.cell else ""
        pointing = (cursor, self._using_keys, self._gestures.pending, popup.cell, popup.hovered, description)
        picture = (scene, pointing, self.viewport, self.tile_size)
        if picture == self._painted and self.drawn and not self.unfinished:
            return
        self._painted = picture
        marks: dict[Cell, Mark] = {**self._pointer_marks(), **scene.marks}
        ringed = cursor if self._using_keys else None

        def tile_at(cell: Cell) -> Tile:
            chance = self._chance_at(cell) if scene.odds_everywhere else None
            percent = None if chance is None else whole_percent(chance)
            symbol, tally = scene.rows[cell[0]][cell[1]], scene.tallies.get(cell, (0, 0))
            return Tile(symbol, marks.get(cell), tally, cell == ringed, percent, scene.notes.get(cell))

        self.paint(tile_at, pointed=popup.cell or cursor)
        self.canvas.delete("tip")
        if cursor and description:
            draw_text_tip(self, cursor, description)
        elif cursor and not popup.cell and (chance := self._chance_at(cursor)) is not None:
            draw_odds_tip(self, cursor, chance)
        popup.draw()

    def _chance_at(self, cell: Cell) -> float | None:
        (row, col), scene = cell, self._scene
        return scene.odds[row][col] if scene.odds and scene.rows[row][col] == HIDDEN else None

    def _pointer_marks(self) -> dict[Cell, Mark]:
        chosen: dict[Cell, Mark] = {self.popup.cell: "chosen"} if self.popup.cell else {}
        if not (self.cursor and self._scene.live):
            return chosen
        if not self._gestures.pending:
            return {self.cursor: "hover", **chosen}
        row, col = self.cursor
        chording = "chord" in self._actions and self._scene.rows[row][col].isdigit()
        reach = (-1, 0, 1) if chording else (0,)
        pressed: dict[Cell, Mark] = {
            (row + down, col + across): "pressed" for down in reach for across in reach
        }
        return pressed | chosen

    def _point_at(self, event: Event) -> None:
        on_popup = self.popup.covers(event.x, event.y)
        self.cursor = None if on_popup or has_left(event) else self.cell_at(event.x, event.y)
        self._using_keys = False
        self.popup.hover(event.x, event.y)

    def _follow_pointer(self, event: Event) -> None:
        if not (event.type == tk.EventType.Leave and self._using_keys):
            self._point_at(event)
            self._repaint()

    def _wheel_turned(self, notches: int, event: Event) -> None:
        super()._wheel_turned(notches, event)
        self._follow_pointer(event)  # another cell is under it now

    def _pressed(self, event: Event) -> None:
        self.canvas.focus_set()
        self._point_at(event)
        self.popup.press(event.x, event.y)

    def _on_gesture(self, gesture: str, event: Event) -> None:
        self._point_at(event)
        if gesture == "click" and self.popup.release(event.x, event.y):
            return
        was_chosen = self.popup.cell
        self.popup.close()
        if self.cursor and gesture in self._actions and (gesture, self.cursor) != ("click", was_chosen):
            self._actions[gesture](self.cursor)

    def _typed(self, event: Event) -> None:
        if command := self._letters.get(letter_of(event) or ""):
            command()

    def _tabbed_away(self, event: Event) -> None:
        self._using_keys = False
        self.popup.close()

    def _step(self, down: int, across: int) -> None:
        if not (rows := self._scene.rows):
            return
        if start := self.popup.cell or self.cursor:
            row, col = start[0] + down, start[1] + across
        else:
            row, col = len(rows) // 2, len(rows[0]) // 2
        self.popup.close()
        self.cursor = min(max(row, 0), len(rows) - 1), min(max(col, 0), len(rows[0]) - 1)
        self._using_keys = True
        self.bring_into_sight(self.cursor)
