"""The line at the bottom of a page."""

from math import inf
from typing import Literal

from attrs import frozen

Tone = Literal["quiet", "plain", "gold", "good", "bad"]


@frozen
class Toast:
    text: str
    tone: Tone = "quiet"
    until_s: float = inf
