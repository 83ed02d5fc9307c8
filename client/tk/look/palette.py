"""Each of the two themes has a palette of colours."""

from attrs import frozen
from PIL.ImageColor import getrgb

WHITE = "#ffffff"
INK = "#1b2033"
GOLD = "#f7b733"
GREEN = "#178049"  # this and the red are fills, dark enough to carry white
RED = "#d5303e"
MEDALS = {1: "#f7c23c", 2: "#c3cad8", 3: "#dd9355"}


@frozen
class Palette:
    backdrop: str  # behind boards and cards
    surface: str  # behind every control
    raised: str
    line: str
    text: str
    muted: str
    accent: str  # this and the next two are for text
    good: str
    bad: str
    hidden_tile: str
    open_tile: str
    flag: str
    numbers: tuple[str, ...]  # 1 to 8


PALETTES = {
    "dark": Palette(
        backdrop="#11141f",
        surface="#1b2030",
        raised="#2a3148",
        line="#39425e",
        text="#eef1f8",
        muted="#9ba5c0",
        accent=GOLD,
        good="#55d68f",
        bad="#ff8089",
        hidden_tile="#4a5ca8",
        open_tile="#20263a",
        flag=WHITE,
        numbers=("#74b3ff", "#62d896", "#ff8585", "#c59bff", "#ffb457", "#4fd8db", "#f598d2", "#c5ccdd"),
    ),
    "light": Palette(
        backdrop="#e7ebf4",
        surface=WHITE,
        raised="#edf0f7",
        line="#c9d0e0",
        text=INK,
        muted="#59637d",
        accent="#935c00",
        good="#12713f",
        bad="#c22433",
        hidden_tile="#8fa5ec",
        open_tile="#fcfdff",
        flag=INK,
        numbers=("#1d62d6", "#17803f", "#d02a38", "#6b35c4", "#a85400", "#067b86", "#b02a82", "#4a5266"),
    ),
}


def mix(base: str, other: str, share: float) -> str:
    """Return `base` with this share of `other` mixed in."""
    channels = (round(a + (b - a) * share) for a, b in zip(getrgb(base), getrgb(other), strict=True))
    return "#{:02x}{:02x}{:02x}".format(*channels)
