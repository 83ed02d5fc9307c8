"""The files that a server hands out. Each page becomes three: itself, a script and a style."""

import json
import posixpath
from base64 import b64encode
from functools import cache
from hashlib import sha256

from ..language import read_catalogue
from .bundle import joined_script, source

_SHARED_STYLES = ("shared/theme", "shared/controls", "shared/board", "shared/panels", "shared/people")
PLAY_STYLES = (*_SHARED_STYLES, "play/layout", "review/review")
_SCREEN_STYLES = (*_SHARED_STYLES, "screen/screen", "screen/round", "screen/ending")
_PLAY_NEEDS = (
    "If this stays, JavaScript is off or the browser is too old: "
    "it needs iOS 15.4, Chrome 92, Samsung Internet 16 or Firefox 90."
)
_SCREEN_NEEDS = "It needs JavaScript, in a browser from 2022 or later."


def site_files() -> dict[str, bytes]:
    """Returns each file by its name. A page asks for the others as `assets/NAME?v=HASH`."""
    play = _page_files("index", "play/app.js", PLAY_STYLES, _PLAY_NEEDS, viewport=", viewport-fit=cover")
    screen = _page_files("screen", "screen/screen.js", _SCREEN_STYLES, _SCREEN_NEEDS)
    return {name: text.encode() for name, text in (play | screen).items()}


@cache
def _page_files(
    name: str, entry: str, styles: tuple[str, ...], needs: str, viewport: str = ""
) -> dict[str, str]:
    script = joined_script(entry)
    assets = {posixpath.basename(entry): script, f"{name}.css": joined_styles(styles)}
    # A proxy may keep a script for hours, whatever it is told. A new page must not run the old one.
    script_link, style_link = (
        f"assets/{asset}?v={sha256(text.encode()).hexdigest()[:12]}" for asset, text in assets.items()
    )
    chinese = json.dumps(chinese_of(script), ensure_ascii=False, separators=(",", ":"))
    page = source("shared/page.html").format(
        viewport=viewport,
        logo=b64encode(source("shared/logo.svg").encode()).decode(),
        script=script_link,
        style=style_link,
        chinese=chinese.replace("<", r"\u003c"),
        needs=needs,
    )
    return {f"{name}.html": page, **assets}


def joined_styles(styles: tuple[str, ...]) -> str:
    return "".join(source(f"{name}.css") for name in styles)


def chinese_of(script: str) -> dict[str, str]:
    """Returns the part of the catalogue that a script quotes, as a phone needs none of the window's words."""
    catalogue = read_catalogue("zh")
    return {text: catalogue[text] for text in catalogue if json.dumps(text, ensure_ascii=False) in script}
