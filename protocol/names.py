"""What rooms and players may be called."""

import re
import unicodedata

from .codes import Refusal

MAIN_ROOM = "main"
MAX_NICKNAME = 16

_ROOM_NAME = re.compile(r"[A-Za-z0-9_-]{1,32}")
_UNPRINTABLE = ("Cc", "Cf", "Cs")


def clean_room_name(name: str) -> str:
    if not _ROOM_NAME.fullmatch(name):
        raise Refusal("bad_room", "A room name is 1 to 32 of a-z, 0-9, _ and -.")
    return name.lower()


def clean_nickname(name: str) -> str:
    words = " ".join(printable(name).split())
    # Normalising is quadratic in a run of accents, and no character composes from more than four.
    composed = unicodedata.normalize("NFC", words[: MAX_NICKNAME * 8])
    if not composed:
        raise Refusal("bad_name", "A nickname needs at least one visible character.")
    return composed[:MAX_NICKNAME].rstrip()


def printable(text: str) -> str:
    """`text` without the control and format characters that could steer a terminal or a log."""
    if text.isprintable():
        return text
    return "".join([char for char in text if unicodedata.category(char) not in _UNPRINTABLE])
