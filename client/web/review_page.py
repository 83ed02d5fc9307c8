"""A review as one file that fetches nothing: the web client's own modules and styles, and the match."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from minepot.protocol.codec import encode
from minepot.protocol.events import Review

from .site import translations

_ENTRY = "review-file.js"
_STYLESHEET = re.compile(r'href="assets/([^"]+\.css)"')
# Biome keeps the modules to these two forms.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:function|class|const) (\w+))", re.MULTILINE)

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>Minepot</title>
<style>{style}</style>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</head>
<body><p>This review of a Minepot match needs JavaScript. Open it in a browser from 2022 or later.</p></body>
</html>
"""


def review_page(review: Review, you: int | None = None, language: str | None = None) -> str:
    """It follows the player `you`, or else the winner. The language is by default the browser's."""
    script = _script()
    style = "".join(map(_source, _STYLESHEET.findall(_source("index.html"))))
    data = {
        "review": json.loads(encode(review)),
        "you": you,
        "language": language,
        "zh": json.loads(translations("zh", script)),
    }
    return _PAGE.format(
        policy=f"default-src 'none'; script-src {_fingerprint(script)}; style-src {_fingerprint(style)}",
        style=style,
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),  # no name can end it
        script=script,
    )


@cache
def _script() -> str:
    modules: dict[str, str] = {}
    _gather(_ENTRY, modules)
    return "const modules = {};\n" + "".join(modules.values())


def _gather(name: str, modules: dict[str, str]) -> None:
    """Adds a module after those that it imports, as a block that leaves its exports in `modules`."""
    if name in modules:
        return
    source = _source(name)
    for _, imported in _IMPORT.findall(source):
        _gather(imported, modules)
    body = _EXPORT.sub("", _IMPORT.sub(r'const \1 = modules["\2"];', source))
    modules[name] = f'{{\n{body}modules["{name}"] = {{ {", ".join(_EXPORT.findall(source))} }};\n}}\n'


def _source(name: str) -> str:
    return files("minepot.client").joinpath("web").joinpath(name).read_text("utf-8")


def _fingerprint(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
