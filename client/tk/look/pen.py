"""A Tk canvas cannot draw smoothly, so a pen draws large with Pillow and then shrinks."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

GRID = 24  # icons and tiles are drawn on a square of this many units
_OVERSAMPLING = 3

Box = tuple[float, float, float, float]


class Pen:
    """A pen draws one picture of `width` by `height` pixels, in units of `unit` pixels."""

    def __init__(self, width: int, height: int, unit: float = 1, background: str | None = None) -> None:
        size = (width * _OVERSAMPLING, height * _OVERSAMPLING)
        self._image = Image.new("RGB", size, background) if background else Image.new("RGBA", size)
        self._draw = ImageDraw.Draw(self._image)
        self._unit = unit * _OVERSAMPLING
        self._origin = (0.0, 0.0)

    @contextmanager
    def inset(self, x: float, y: float, size: float) -> Iterator[None]:
        """For the block, the whole grid is the square of this size whose middle is at `x`, `y`."""
        outer = self._origin, self._unit
        left, top = self._at(x - size / 2, y - size / 2)
        self._origin, self._unit = (left, top), self._unit * size / GRID
        yield
        self._origin, self._unit = outer

    def line(self, colour: str, *points: float, width: float = 2) -> None:
        self._draw.line(self._at(*points), colour, round(width * self._unit))
        for x, y in zip(points[::2], points[1::2], strict=True):
            self.disc(colour, x, y, width / 2)

    def shape(self, colour: str, *points: float) -> None:
        self._draw.polygon(self._at(*points), colour)

    def disc(self, colour: str, x: float, y: float, radius: float) -> None:
        self._draw.ellipse(self._corners((x - radius, y - radius, x + radius, y + radius)), colour)

    def arc(self, colour: str, box: Box, start: float = 0, end: float = 360, width: float = 2) -> None:
        self._draw.arc(self._corners(box), start, end, colour, round(width * self._unit))

    def plate(
        self, fill: str | None, box: Box, radius: float, edge: str | None = None, width: float = 2
    ) -> None:
        line = max(round(width * self._unit), 1)
        self._draw.rounded_rectangle(self._corners(box), round(radius * self._unit), fill, edge, line)

    def digits(self, colour: str, x: float, y: float, text: str, size: float) -> None:
        """Write bold text, centred on `x`, `y`."""
        pixels = max(round(size * self._unit), 1)
        middle, baseline = self._at(x, y + size * 0.35)
        self._draw.text((middle, baseline), text, colour, _font(pixels), "ms", stroke_width=pixels / 26)

    def encoded(self) -> bytes:
        """Return the picture in a format that Tk reads."""
        file = io.BytesIO()
        kind = "PPM" if self._image.mode == "RGB" else "PNG"
        self._image.reduce(_OVERSAMPLING).save(file, kind, compress_level=0)
        return file.getvalue()

    def _at(self, *points: float) -> list[float]:
        return [self._origin[index % 2] + value * self._unit for index, value in enumerate(points)]

    def _corners(self, box: Box) -> Box:
        left, top, right, bottom = map(round, self._at(*box))
        return left, top, max(right - 1, left), max(bottom - 1, top)  # Pillow includes the far edges


@lru_cache(maxsize=32)
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
