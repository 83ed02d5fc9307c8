"""The page's files, for a server to hand out."""

import json
from importlib.resources import files

from ..catalogue import read_catalogue

SUFFIXES = (".html", ".js", ".css", ".svg")


def site_files() -> dict[str, bytes]:
    """Each file by its name. `index.html` is the page, which asks for the others as `assets/NAME`."""
    folder = files("minepot.client.web")
    site = {file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(SUFFIXES)}
    site["zh.json"] = translations("zh", b"".join(site.values()).decode())
    return site


def translations(language: str, source: str) -> bytes:
    """The part of the catalogue that the source quotes: a phone need not fetch the window's words."""
    catalogue = read_catalogue(language)
    used = {text: catalogue[text] for text in catalogue if json.dumps(text, ensure_ascii=False) in source}
    return json.dumps(used, ensure_ascii=False, separators=(",", ":")).encode()
