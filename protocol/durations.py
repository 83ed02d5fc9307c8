"""Durations as people write them. The protocol counts whole milliseconds."""

import re
from decimal import Decimal

_UNIT_MS = {"ms": 1, "s": 1_000, "m": 60_000, "h": 3_600_000}
_DURATION = re.compile(r"([0-9]{1,12}\.?[0-9]*|\.[0-9]+)\s*(ms|s|m|h)?", re.IGNORECASE)


def parse_duration_ms(text: str) -> int:
    """`500ms`, `20s`, `3m` or `1h`, to the nearest millisecond; a bare number is seconds."""
    return round(parse_exact_duration_ms(text))


def parse_exact_duration_ms(text: str) -> Decimal:
    found = _DURATION.fullmatch(text.strip())
    if not found:
        raise ValueError(f"{text!r} is not a duration: write it like 500ms, 20s or 3m")
    return Decimal(found[1]) * _UNIT_MS[(found[2] or "s").lower()]
