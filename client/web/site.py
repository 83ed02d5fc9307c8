"""The files that a server hands out. Each page becomes three: itself, a script and a style."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256

from ..language import read_catalogue
from .bundle import STYLESHEET, joined_script, joined_styles, source

_MODULE = re.compile(r'<script type="module" src="assets/([^"]+)">')


def site_files() -> dict[str, bytes]:
    """Returns each file by its name. A page asks for the others as `assets/NAME?v=HASH`."""
    site = _page_files("play", "index.html") | _page_files("screen", "screen.html")
    return {name: text.encode() for name, text in site.items()}


@cache
def _page_files(folder: str, name: str) -> dict[str, str]:
    html, style = source(f"{folder}/{name}"), name.removesuffix(".html") + ".css"
    (entry,) = _MODULE.findall(html)
    script = joined_script(f"{folder}/{entry}")
    chinese = translations("zh", script).decode().replace("<", r"\u003c")
    head = f'<link rel="stylesheet" href="assets/{style}">\n'
    head += f'<script type="application/json" id="zh">{chinese}</script>\n</head>'
    logo = "data:image/svg+xml;base64," + b64encode(source("shared/logo.svg").encode()).decode()
    page = STYLESHEET.sub("", html).replace("</head>", head).replace("assets/logo.svg", logo)
    assets = {entry: script, style: joined_styles(html)}
    # A proxy may keep a script for hours, whatever it is told. A new page must not run the old one.
    for asset, text in assets.items():
        page = page.replace(
            f'"assets/{asset}"', f'"assets/{asset}?v={sha256(text.encode()).hexdigest()[:12]}"'
        )
    return {name: page, **assets}


def translations(language: str, script: str) -> bytes:
    """Returns the part of the catalogue that a script quotes, as a phone needs none of the window's words."""
    catalogue = read_catalogue(language)
    used = {text: catalogue[text] for text in catalogue if json.dumps(text, ensure_ascii=False) in script}
    return json.dumps(used, ensure_ascii=False, separators=(",", ":")).encode()
