"""Durations as people write them. The protocol counts whole milliseconds."""

import re
from decimal import Decimal

_UNIT_MS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1_000, "ms": 1}
_NUMBER = r"[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+"
_BARE_NUMBER = re.compile(_NUMBER)
_WITH_UNITS = re.compile("".join(rf"(?:(?P<{unit}>{_NUMBER})\s*{unit}\s*)?" for unit in _UNIT_MS))


def parse_duration_ms(text: str) -> int:
    """`500ms`, `20s`, `1m30s`, `1h` or `7d`, to the nearest millisecond; a bare number is seconds."""
    return round(parse_exact_duration_ms(text))


def parse_exact_duration_ms(text: str) -> Decimal:
    written = text.strip().lower()
    if _BARE_NUMBER.fullmatch(written):
        written += "s"
    found = _WITH_UNITS.fullmatch(written)
    if not written or not found:
        raise ValueError(f"{text!r} is not a duration: write it like 500ms, 20s, 1m30s or 7d")
    parts = [Decimal(number) * _UNIT_MS[unit] for unit, number in found.groupdict().items() if number]
    return sum(parts, Decimal(0))
