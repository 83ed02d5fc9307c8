"""What rooms and players may be called."""

import unicodedata

import regex

from .codes import Refusal

MAIN_ROOM = "main"
MAX_NICKNAME = 16  # code points

_ROOM_NAME = regex.compile(r"[A-Za-z0-9_-]{1,32}")

_CONTROL = r"[\p{Control}\p{Format}\p{Surrogate}]"
_INVISIBLE = rf"[{_CONTROL}\p{{Default_Ignorable_Code_Point}}]"
# Unicode gives these two no property that says so, but they are drawn as a space.
_BLANK_SYMBOL = regex.compile(r"[\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]")

# The invisible code points that change how a visible character is drawn.
_SPELLING = r"""
    (?<=[\p{Joining_Type=D}\p{Joining_Type=R}] \p{Mn}{0,4})       # Persian and other cursive scripts
        (?: \u200d | \u200c (?=\p{Letter}) )
  | (?<=\p{Letter} \p{Mark}{0,4} \p{ccc=Virama}) \p{Join_Control}  # Sinhala and other Indic scripts
  | (?<=\p{Other_Letter}) \p{Join_Control} (?=\p{ccc=Virama})
  | (?<=\p{Extended_Pictographic} [\p{Emoji_Modifier}\ufe0f]?)     # joined emoji
        \u200d (?=\p{Extended_Pictographic})
  | (?<=\N{WAVING BLACK FLAG}) [\p{Block=Tags}--\N{CANCEL TAG}]{1,8} \N{CANCEL TAG}  # a region's flag
  | (?<=[[\p{Emoji}\p{Symbol}\p{Other_Letter}]--\p{Default_Ignorable_Code_Point}])
        [\p{Variation_Selector}\N{MONGOLIAN VOWEL SEPARATOR}]
"""
_FLAGS = regex.VERBOSE | regex.VERSION1
_STRAY_CONTROL = regex.compile(rf"(?={_CONTROL}) (?: (?P<kept>{_SPELLING}) | {_CONTROL} )", _FLAGS)
_STRAY_INVISIBLE = regex.compile(rf"(?={_INVISIBLE}) (?: (?P<kept>{_SPELLING}) | {_INVISIBLE} )", _FLAGS)
_ANY_INVISIBLE = regex.compile(_INVISIBLE, _FLAGS)

# A grapheme cluster. Unicode's own rule joins consonants across a virama in only some scripts.
_CHARACTER = regex.compile(r"\X(?:(?<=\p{ccc=Virama}\u200d?)(?=\p{Letter})\X)*")


def clean_room_name(name: str) -> str:
    if not _ROOM_NAME.fullmatch(name):
        raise Refusal("bad_room", "A room name is 1 to 32 of a-z, 0-9, _ and -.")
    return name.lower()


def clean_nickname(name: str) -> str:
    # Composing or cutting can take away the character that a joiner belonged to.
    while (tidier := _tidy(name)) != name:
        name = tidier
    if not name_key(name):
        raise Refusal("bad_name", "A nickname needs at least one visible character.")
    return name


def name_key(name: str) -> str:
    """Return what names are compared by. Letter case and what cannot be seen make no difference."""
    visible = _in_plain_words(name, _ANY_INVISIBLE, "")
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", visible).casefold())


def cut_name(name: str, limit: int) -> str:
    """Return as many whole characters as fit in `limit` code points, without a space at the end."""
    if len(name) <= limit:
        return name.rstrip()
    ends = [character.end() for character in _CHARACTER.finditer(name)]
    # Only a first character that is too long by itself is cut through.
    cut = max((end for end in ends if end <= limit), default=limit)
    return _STRAY_INVISIBLE.sub(r"\g<kept>", name[:cut]).rstrip()


def printable(text: str) -> str:
    """`text` without the control and format characters that could steer a terminal or a log."""
    if text.isprintable():
        return text
    return _STRAY_CONTROL.sub(r"\g<kept>", text)


def _tidy(name: str) -> str:
    words = _in_plain_words(name, _STRAY_INVISIBLE, r"\g<kept>")
    # Normalising is quadratic in a run of accents, and no character composes from more than four.
    composed = unicodedata.normalize("NFC", words[: MAX_NICKNAME * 8])
    return cut_name(composed, MAX_NICKNAME)


def _in_plain_words(text: str, unwanted: regex.Pattern[str], replacement: str) -> str:
    spaced = _BLANK_SYMBOL.sub(" ", text)
    return " ".join(unwanted.sub(replacement, spaced).split())
