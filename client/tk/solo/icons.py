"""Only the solo game uses these icons."""

from ..look.pen import Pen


def drop_down(pen: Pen, colour: str) -> None:
    pen.line(colour, 6, 9, 12, 15, 18, 9)


def folder(pen: Pen, colour: str) -> None:
    pen.line(colour, 3, 19, 3, 5, 9.5, 5, 12, 8, 21, 8, 21, 19, 3, 19)


def save(pen: Pen, colour: str) -> None:
    pen.line(colour, 12, 3.5, 12, 15)
    pen.line(colour, 7, 10.5, 12, 15.5, 17, 10.5)
    pen.line(colour, 4, 16, 4, 20.5, 20, 20.5, 20, 16)
