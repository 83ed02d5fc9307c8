"""A tile is the picture of one cell of a board."""

from typing import Literal, NamedTuple

from minepot.engine.board import HIDDEN, MINE
from minepot.engine.position import FLAG
from minepot.engine.solo import EXPLODED, WRONG_FLAG

from ...room.story import Note
from . import icons
from .palette import GOLD, GREEN, INK, RED, WHITE, Palette, mix
from .pen import GRID, Pen

Mark = Literal[
    "hover",
    "pressed",
    "fresh",
    "chosen",
    "proof",
    "suspect",
    "called mine",
    "called safe",
    "right",
    "wrong",
    None,
]

_COVERED = (HIDDEN, FLAG, WRONG_FLAG)
_DIGITS = "12345678"
_FACE = (0.7, 0.7, 23.3, 23.3)
_RADIUS = 3.6
_TALLY_HEIGHT = 12.5
_CROWDED = 17  # two tallies taller than this stand side by side
_LEAST_TALLY_PX = 15  # on a small tile, a tally takes as much of it as that needs
_CORNER = 8  # the side of a corner that a digit leaves free
_LEAST_CORNER_PX = 10  # a smaller one cannot hold a count


class Tile(NamedTuple):
    symbol: str
    mark: Mark = None
    tally: tuple[int, int] = (0, 0)  # not a mine, mine
    cursor: bool = False
    percent: int | None = None  # the chance of a mine
    note: Note | None = None


def draw_tile(tile: Tile, size: int, palette: Palette, scale: float = 1) -> Pen:
    pen = Pen(size, size, size / GRID, palette.backdrop)
    fill = _fill(tile, palette)
    if tile.symbol in _COVERED and tile.mark != "pressed":
        pen.plate(mix(fill, INK, 0.3), _FACE, _RADIUS)
        pen.plate(fill, (*_FACE[:3], 21.9), _RADIUS)
    else:
        pen.plate(fill, _FACE, _RADIUS)
    _draw_face(pen, tile, palette)
    tally_height = min(max(_TALLY_HEIGHT, _LEAST_TALLY_PX * scale * GRID / size), GRID)
    if tile.symbol in _DIGITS:
        _draw_ring(pen, tile, palette)
        _draw_corner_tally(pen, tile.tally, legible=size * _CORNER / GRID >= _LEAST_CORNER_PX * scale)
    elif any(tile.tally) and tally_height > _CROWDED:
        _draw_tally(pen, tile.tally, tally_height)
        _draw_ring(pen, tile, palette)  # on top, or nothing would be left of the mark
    else:
        _draw_ring(pen, tile, palette)
        _draw_tally(pen, tile.tally, tally_height)
    if tile.mark in ("right", "wrong"):
        _draw_verdict(pen, right=tile.mark == "right")
    return pen


def _draw_ring(pen: Pen, tile: Tile, palette: Palette) -> None:
    rings = {"right": palette.good, "wrong": palette.bad, "called mine": GOLD, "called safe": GOLD}
    rings["suspect"] = RED
    if tile.mark in rings:
        pen.plate(None, _FACE, _RADIUS, rings[tile.mark], 2.4)
    if tile.cursor:
        pen.plate(None, _FACE, _RADIUS, palette.text, 1.6)
    elif tile.mark in ("fresh", "chosen", "proof"):
        pen.plate(None, _FACE, _RADIUS, GOLD, 1.4)


def _draw_verdict(pen: Pen, *, right: bool) -> None:
    """Draw a tick or a cross in a corner that tallies leave free, so that colour is not the only sign."""
    pen.disc(GREEN if right else RED, 19.6, 4.4, 4.4)
    icon = icons.tick if right else icons.cross
    with pen.inset(19.6, 4.4, 7.5):
        icon(pen, WHITE)


def _draw_tally(pen: Pen, tally: tuple[int, int], height: float) -> None:
    safe_calls, mine_calls = tally
    widest = GRID / 2 if safe_calls and mine_calls and height > _CROWDED else GRID
    if safe_calls:
        _draw_count(pen, safe_calls, GREEN, height, widest, top_left=True)
    if mine_calls:
        _draw_count(pen, mine_calls, RED, height, widest, top_left=False)


def _draw_corner_tally(pen: Pen, tally: tuple[int, int], *, legible: bool) -> None:
    """The next call depends on the digit, so a count that would cover it is left to the cell's tip."""
    for count, colour, middle in zip(tally, (GREEN, RED), (_CORNER / 2, GRID - _CORNER / 2), strict=True):
        if count:
            pen.disc(colour, middle, middle, _CORNER / 2)
        if legible and 0 < count < 10:
            pen.digits(WHITE, middle, middle, str(count), _CORNER * 0.85)


def _fill(tile: Tile, palette: Palette) -> str:
    if tile.symbol == EXPLODED:
        return RED
    if tile.symbol == WRONG_FLAG:
        return mix(WHITE, RED, 0.2)
    plain = palette.hidden_tile if tile.symbol in _COVERED else palette.open_tile
    if tile.percent is not None:
        plain = _odds_colour(tile.percent, plain)
    match tile.mark:
        case "called mine" | "called safe":
            return GOLD
        case "fresh" | "proof":
            return mix(plain, GOLD, 0.3)
        case "right":
            return mix(plain, GREEN, 0.25)
        case "wrong":
            return mix(plain, RED, 0.25)
        case "suspect":
            return mix(plain, RED, 0.35)
        case "pressed" if tile.symbol == HIDDEN:
            return mix(plain, palette.open_tile, 0.6)
        case "chosen":
            return mix(GOLD, WHITE, 0.35)
        case "hover" if tile.symbol in _COVERED:
            return mix(plain, WHITE, 0.22)
    return mix(plain, RED, 0.16) if tile.symbol == MINE else plain


def _odds_colour(percent: int, plain: str) -> str:
    if percent == 0:
        return mix(plain, GREEN, 0.7)
    if percent == 100:
        return RED
    return mix(mix(plain, INK, 0.3), RED, percent / 160)


def _draw_face(pen: Pen, tile: Tile, palette: Palette) -> None:
    symbol = tile.symbol
    if symbol in _DIGITS:
        pen.digits(palette.numbers[int(symbol) - 1], 12, 12, symbol, 14)
    elif tile.percent is not None:
        if tile.percent:  # green alone says safe, and a figure must not look like a clue
            ink = INK if tile.mark == "chosen" else mix(_fill(tile, palette), WHITE, 0.7)
            pen.digits(ink, 12, 17, f"{tile.percent}%", 6.5)
    elif tile.mark in ("called mine", "called safe") and not any(tile.tally):
        icon = icons.mine if tile.mark == "called mine" else icons.tick
        with pen.inset(12, 11.5, 13):
            icon(pen, INK)
    elif tile.note and symbol == HIDDEN and not any(tile.tally):
        icon = icons.flag if tile.note == "mine" else icons.tick
        with pen.inset(12, 11.4, 15):
            icon(pen, INK if tile.mark == "chosen" else palette.flag)
    with pen.inset(12, 11.4 if symbol in _COVERED else 12, 16):
        if symbol in (MINE, EXPLODED):
            icons.mine(pen, palette.text if symbol == MINE else WHITE)
        elif symbol in (FLAG, WRONG_FLAG):
            icons.flag(pen, INK if symbol == WRONG_FLAG else palette.flag)
    if symbol == WRONG_FLAG:
        with pen.inset(12, 11.4, 28):
            icons.cross(pen, RED)


def _draw_count(pen: Pen, count: int, colour: str, height: float, widest: float, *, top_left: bool) -> None:
    text = str(count) if count < 1000 else f"{count // 1000}k"
    size = min(height * 0.76, widest / (0.62 * len(text)))
    width = min(max(size * 0.6 * len(text) + 6.5, _TALLY_HEIGHT), widest)
    left, top = (0, 0) if top_left else (GRID - width, GRID - height)
    pen.plate(colour, (left, top, left + width, top + height), _TALLY_HEIGHT / 2 - 0.5, WHITE, 0.5)
    pen.digits(WHITE, left + width / 2, top + height / 2, text, size)
