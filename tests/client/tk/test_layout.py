"""Nothing is clipped at the smallest size, in either language, at 100% and at 200%."""

import io
import shutil
from tkinter import ttk

import pytest
from PIL import Image, ImageColor

from minepot.client.language import _
from minepot.client.tk.look.palette import GREEN, PALETTES, RED
from minepot.client.tk.look.tiles import Tile, draw_tile
from tests.support.programs import cannot_run
from tests.support.windows import start_xvfb


def clipped(window):
    window.settle()
    for widget in window.widgets((ttk.Label, ttk.Button, ttk.Entry)):
        squeezed = (
            widget.winfo_width() < widget.winfo_reqwidth() or widget.winfo_height() < widget.winfo_reqheight()
        )
        if squeezed or not all(_inside(widget, outer) for outer in _ancestors(widget)):
            yield f"{widget} {widget.cget('text')}"


def _ancestors(widget):
    while widget := widget.master:
        yield widget


def _inside(widget, outer):
    x, y = widget.winfo_rootx() - outer.winfo_rootx(), widget.winfo_rooty() - outer.winfo_rooty()
    spare = outer.winfo_width() - x - widget.winfo_width(), outer.winfo_height() - y - widget.winfo_height()
    return min(x, y, *spare) >= 0


@pytest.mark.parametrize(
    ("language", "scaling"),
    [("en", 1), ("zh", 1), *(pytest.param(each, 2, marks=pytest.mark.long) for each in ("en", "zh"))],
)
def test_every_screen_fits(desktop, language, scaling, monkeypatch):
    if scaling > 1:
        if not shutil.which("Xvfb"):
            cannot_run("a display at 200% needs Xvfb")
        monkeypatch.setenv("DISPLAY", start_xvfb(dpi=96 * scaling)[1])
    window = desktop.open(language)
    assert window.app.look.scale >= 0.9 * scaling
    window.shrink()
    tour = [
        *("How to play", "Close", "Best times", "Close", "Custom", "Cancel", "Join Room", "Back"),
        *("Hard", "No guessing needed", "Open Game", "Back", "Create Room", "Create Room"),
        *("Invite", "Close", "Room access", "Close", "Custom", "Cancel"),
        *("Totals", "Season", "Reset Totals", "Cancel"),
        *["Add Bot"] * 8,
        _("Use {cols} × {rows}").format(cols=16, rows=16),
        *("Allow odds", "Large", "Start Game"),
        "Odds",  # only a match has it, so this waits for the start, which closes any dialog
        *("How to play", "Close", "Invite", "Close", "Room access", "Close"),
        *("Pause", "Resume", "Last round", "Stop Game", "Stop Game"),
        *("Back to Lobby", "Last Results", "Back to Lobby"),
    ]
    for caption in tour:
        window.until(lambda caption=caption: window.button(_(caption)))
        assert list(clipped(window)) == [], f"before {caption}"
        window.press(_(caption))


def test_tallies_differ_in_place_as_well_as_colour():
    picture = Image.open(io.BytesIO(draw_tile(Tile(".", tally=(1, 1)), 96, PALETTES["dark"]).encoded()))
    assert picture.getpixel((8, 25)) == ImageColor.getrgb(GREEN)
    assert picture.getpixel((88, 71)) == ImageColor.getrgb(RED)


def test_a_tally_on_a_small_tile_is_as_tall_as_the_tile():
    picture = Image.open(io.BytesIO(draw_tile(Tile(".", tally=(1, 1)), 15, PALETTES["dark"]).encoded()))
    for y in (3, 11):
        assert picture.getpixel((1, y))[1] > picture.getpixel((1, y))[2]  # green, where the tile is blue
        assert picture.getpixel((13, y))[0] > picture.getpixel((13, y))[2]  # red


@pytest.mark.parametrize(("percent", "has_figure"), [(0, False), (35, True), (100, True)])
def test_odds_keep_out_of_the_place_of_a_clue_and_a_safe_cell_has_only_its_tint(percent, has_figure):
    picture = Image.open(io.BytesIO(draw_tile(Tile(".", percent=percent), 96, PALETTES["dark"]).encoded()))
    assert len(picture.crop((16, 16, 80, 50)).getcolors()) == 1
    assert (len(picture.crop((16, 50, 80, 80)).getcolors(4096)) > 1) == has_figure
