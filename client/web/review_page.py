"""A saved review is one file that fetches nothing. It holds the match, and the page's script and styles."""

import json
from base64 import b64encode
from datetime import date
from functools import cache
from hashlib import sha256
from html import escape

from minepot.protocol.codec import encode
from minepot.protocol.events import Review

from .bundle import joined_script
from .site import PLAY_STYLES, chinese_of, joined_styles

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>{title}</title>
<style>{style}</style>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</head>
<body><p>This review of a Minepot match needs JavaScript. Open it in a browser from 2022 or later.</p></body>
</html>
"""


def review_page(
    review: Review,
    you: int | None = None,
    language: str | None = None,
    *,
    room: str = "",
    day: date | None = None,
) -> str:
    """The page follows the player `you`, or else the winner.

    The language is by default the browser's, and the day of the match is by default today.
    """
    played = (day or date.today()).isoformat()
    script = _script()
    style = joined_styles(PLAY_STYLES)
    data = {
        "review": json.loads(encode(review)),
        "you": you,
        "language": language,
        "room": room,
        "day": played,
        "zh": chinese_of(script),
    }
    return _PAGE.format(
        policy=f"default-src 'none'; script-src {_fingerprint(script)}; style-src {_fingerprint(style)}",
        title=escape(" · ".join(filter(None, [room, played, f"Match {review.match}"]))),
        style=style,
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),  # no name can end it
        script=script,
    )


@cache
def _script() -> str:
    return joined_script("review/file.js")


def _fingerprint(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
