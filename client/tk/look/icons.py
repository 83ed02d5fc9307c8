"""An icon is a function that draws on the grid in one colour. Emoji would be boxes, or a crash, on Linux."""

from collections.abc import Callable
from functools import cache
from math import cos, pi, sin

from .palette import GOLD, INK, MEDALS, RED, WHITE, mix
from .pen import Pen

Icon = Callable[[Pen, str], None]

_CLEAR = "#00000000"


def mine(pen: Pen, colour: str) -> None:
    _rays(pen, colour, 5, 10.4, width=2)
    pen.disc(colour, 12, 12, 7.8)
    pen.disc(mix(colour, WHITE if colour == INK else INK, 0.7), 9.4, 9.4, 2)


def flag(pen: Pen, colour: str) -> None:
    pen.shape(GOLD if colour == WHITE else RED, 8, 2.5, 21, 8, 8, 13.5)
    pen.line(colour, 8, 3, 8, 20.5)
    pen.line(colour, 4.5, 20.5, 13, 20.5, width=2.4)


def tick(pen: Pen, colour: str) -> None:
    pen.line(colour, 4.5, 13, 9.5, 18, 19.5, 6.5, width=3.2)


def cross(pen: Pen, colour: str) -> None:
    pen.line(colour, 6, 6, 18, 18, width=2.4)
    pen.line(colour, 18, 6, 6, 18, width=2.4)


def back(pen: Pen, colour: str) -> None:
    pen.line(colour, 11, 5, 4, 12, 11, 19)
    pen.line(colour, 4, 12, 20, 12)


def minus(pen: Pen, colour: str) -> None:
    pen.line(colour, 5, 12, 19, 12)


def plus(pen: Pen, colour: str) -> None:
    minus(pen, colour)
    pen.line(colour, 12, 5, 12, 19)


def play(pen: Pen, colour: str) -> None:
    pen.shape(colour, 7, 5, 19, 12, 7, 19)
    pen.line(colour, 7, 5, 19, 12, 7, 19, 7, 5)


def pause(pen: Pen, colour: str) -> None:
    pen.plate(colour, (5.5, 4.5, 10, 19.5), 1.5)
    pen.plate(colour, (14, 4.5, 18.5, 19.5), 1.5)


def stop(pen: Pen, colour: str) -> None:
    pen.plate(colour, (5, 5, 19, 19), 3)


def restart(pen: Pen, colour: str) -> None:
    pen.arc(colour, (3, 3, 21, 21), 20, 325)
    pen.line(colour, 20, 3.5, 20, 9, 14.5, 9)


def copy(pen: Pen, colour: str) -> None:
    pen.plate(None, (8, 8, 22, 22), 3, colour)
    pen.line(colour, 3.5, 15, 3.5, 5, 5, 3.5, 15, 3.5)


def drop_down(pen: Pen, colour: str) -> None:
    pen.line(colour, 6, 9, 12, 15, 18, 9)


def folder(pen: Pen, colour: str) -> None:
    pen.line(colour, 3, 19, 3, 5, 9.5, 5, 12, 8, 21, 8, 21, 19, 3, 19)


def save(pen: Pen, colour: str) -> None:
    pen.line(colour, 12, 3.5, 12, 15)
    pen.line(colour, 7, 10.5, 12, 15.5, 17, 10.5)
    pen.line(colour, 4, 16, 4, 20.5, 20, 20.5, 20, 16)


def pencil(pen: Pen, colour: str) -> None:
    pen.line(colour, 4, 20, 5, 15, 16.5, 3.5, 20.5, 7.5, 9, 19, 4, 20)
    pen.line(colour, 14, 6.5, 17.5, 10)


def globe(pen: Pen, colour: str) -> None:
    pen.arc(colour, (2, 2, 22, 22), width=1.8)
    pen.arc(colour, (7, 2, 17, 22), width=1.8)
    pen.line(colour, 3, 12, 21, 12, width=1.8)


def sun(pen: Pen, colour: str) -> None:
    _rays(pen, colour, 8, 10, width=2)
    pen.disc(colour, 12, 12, 4.6)


def moon(pen: Pen, colour: str) -> None:
    pen.disc(colour, 12, 12, 9)
    pen.disc(_CLEAR, 17, 8, 7.5)


def question(pen: Pen, colour: str) -> None:
    pen.arc(colour, (2, 2, 22, 22), width=1.8)
    pen.digits(colour, 12, 12, "?", 14)


def bulb(pen: Pen, colour: str) -> None:
    pen.arc(colour, (4.5, 2, 19.5, 17), 125, 55)
    pen.line(colour, 8.5, 15, 9, 17.5, 15, 17.5, 15.5, 15)
    pen.line(colour, 10, 21.5, 14, 21.5)


def trophy(pen: Pen, colour: str) -> None:
    pen.arc(colour, (2, 4, 22, 14), width=1.8)
    pen.plate(colour, (6.5, 3, 17.5, 15), 5.5)
    pen.shape(colour, 6.5, 2.5, 17.3, 2.5, 17.3, 9, 6.5, 9)
    pen.line(colour, 12, 14, 12, 20)
    pen.line(colour, 8, 20.5, 16, 20.5, width=2.4)


def crown(pen: Pen, colour: str) -> None:
    pen.shape(colour, 1.5, 6, 7.5, 12, 12, 3, 16.5, 12, 22.5, 6, 20, 20, 4, 20)


def lock(pen: Pen, colour: str) -> None:
    pen.plate(None, (7, 2.5, 17, 17), 5, colour)
    pen.plate(colour, (4.5, 10, 19.5, 21.5), 2.5)


def open_lock(pen: Pen, colour: str) -> None:
    pen.arc(colour, (12, 2, 22, 12), 180, 360)
    pen.line(colour, 13, 7, 13, 11)
    pen.plate(colour, (2, 10, 17, 21.5), 2.5)


def person(pen: Pen, colour: str) -> None:
    pen.disc(colour, 12, 7.5, 4.5)
    pen.plate(colour, (4, 14, 20, 21.5), 3.7)


def robot(pen: Pen, colour: str) -> None:
    pen.line(colour, 12, 3, 12, 8)
    pen.plate(None, (3, 7, 21, 21), 4, colour)
    pen.disc(colour, 8.8, 14, 1.8)
    pen.disc(colour, 15.2, 14, 1.8)


def dot(pen: Pen, colour: str) -> None:
    pen.disc(colour, 12, 12, 11)


def ring(pen: Pen, colour: str) -> None:
    pen.arc(colour, (1, 1, 23, 23), width=4.5)


def switch_on(pen: Pen, colour: str) -> None:
    pen.plate(GOLD, (0, 5, 24, 19), 7)
    pen.disc(INK, 17, 12, 4.4)


def switch_off(pen: Pen, colour: str) -> None:
    pen.plate(None, (0, 5, 24, 19), 7, colour, 1.1)
    pen.disc(colour, 7, 12, 3.8)


def logo(pen: Pen, colour: str) -> None:
    """Draw a mine in a pot of gold."""
    pen.plate("#4a5ca8", (0, 0, 24, 24), 5.5)
    with pen.inset(12, 10, 16):
        mine(pen, INK)
    pen.plate(GOLD, (5, 11.5, 19, 21), 4.5)
    pen.line(mix(GOLD, WHITE, 0.35), 4.8, 12.6, 19.2, 12.6, width=2.6)


@cache
def medal(rank: int) -> Icon:
    def draw(pen: Pen, colour: str) -> None:
        pen.shape("#4f6fe0", 4.5, 0, 10, 0, 14.5, 9, 9, 9)
        pen.shape(RED, 19.5, 0, 14, 0, 9.5, 9, 15, 9)
        pen.disc(mix(MEDALS[rank], INK, 0.2), 12, 15, 8.8)
        pen.disc(MEDALS[rank], 12, 15, 7.2)
        pen.digits(INK, 12, 15, str(rank), 10)

    return draw


def _rays(pen: Pen, colour: str, inner: float, outer: float, width: float) -> None:
    for step in range(8):
        x, y = cos(step * pi / 4), sin(step * pi / 4)
        pen.line(colour, 12 + x * inner, 12 + y * inner, 12 + x * outer, 12 + y * outer, width=width)
