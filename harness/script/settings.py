"""A room's settings as scripts spell them, for `set` and `expect setting`."""

from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.settings import SIZES

from .words import Words

_CLOCKS = ("match", "round", "hold", "gather")
_SWITCH = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}

SETTINGS = ("rows", "cols", "mines", *_CLOCKS, "odds", "auto_start", "drop_in", "idle_rounds", "tiebreak")
_OTHER_SPELLINGS = ("auto-start", "drop-in", "idle-rounds", *(f"{clock}_ms" for clock in _CLOCKS))


def read_setting(words: Words, names: tuple[str, ...] = SETTINGS) -> tuple[str, str | int]:
    """Read the field of `Configure`, and its value."""
    name = words.keyword(_OTHER_SPELLINGS if words.peek() in _OTHER_SPELLINGS else names).replace("-", "_")
    if name in _CLOCKS:
        return f"{name}_ms", _sendable(parse_duration_ms(words.rest_as_duration()))
    if name == "size":
        return name, words.keyword(SIZES)
    if name in ("odds", "drop_in", "tiebreak"):
        return name, _SWITCH[words.keyword(_SWITCH)]
    if name in ("auto_start", "idle_rounds") and words.skip("off"):
        return name, 0
    return name, _sendable(words.integer())


def _sendable(number: int) -> int:
    """Ranges are the server's to judge, but JSON must be able to carry the number there."""
    if abs(number) >= 2**63:
        raise ValueError("this value is far too large for a setting; write a smaller one")
    return number


def spell_setting(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
