"""Draws latency against load as an SVG."""

from html import escape
from math import ceil, log10

Curve = list[tuple[float, float]]  # picks a second, and milliseconds

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 730, 60, 350
_MS_TICKS = (1, 3, 10, 30, 100, 300, 1_000)
_COLOURS = ("#1668c7", "#1f9d6b", "#d9730d")


def draw(curves: dict[str, list[Curve]], limit_ms: float) -> str:
    """Each server gets a colour, and each of its runs a line."""
    thousands = ceil(max(load for runs in curves.values() for run in runs for load, _ in run) / 1000)

    def x(load: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * load / (thousands * 1000))

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 400" width="760" '
        'font-family="sans-serif" font-size="12" fill="#1c2330">',
        "<title>Latency against load. Lower and further to the right is better.</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        '<text x="20" y="24" font-size="14" font-weight="bold">99% of picks are confirmed within</text>',
        _label((_LEFT + _RIGHT) // 2, _BOTTOM + 38, "picks a second, in rooms of 8", "middle"),
    ]
    for ms in _MS_TICKS:
        parts += [_rule(ms, 'stroke="#e1e5ec"'), _label(_LEFT - 8, _y(ms) + 4, f"{ms:,} ms", "end")]
    for load in range(0, thousands * 1000 + 1, 1000):
        parts.append(_label(x(load), _BOTTOM + 18, f"{load:,}", "middle"))
    parts.append(_rule(limit_ms, 'stroke="#1c2330" stroke-dasharray="5 4"'))
    parts.append(_label(_LEFT + 4, _y(limit_ms) - 5, f"{limit_ms:g} ms", "start"))
    for place, (name, runs) in enumerate(curves.items()):
        colour, left = _COLOURS[place], _LEFT + place * 190
        parts.append(f'<circle cx="{left}" cy="42" r="5" fill="{colour}"/>')
        parts.append(_label(left + 10, 46, name, "start"))
        for run in runs:
            points = " ".join(f"{x(load)},{_y(ms)}" for load, ms in run)
            parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
            parts += [f'<circle cx="{x(load)}" cy="{_y(ms)}" r="2.5" fill="{colour}"/>' for load, ms in run]
    return "\n".join([*parts, "</svg>\n"])


def _y(ms: float) -> int:
    """What is off the scale is drawn on its edge."""
    height = log10(min(max(ms, 1), _MS_TICKS[-1])) / log10(_MS_TICKS[-1])
    return round(_BOTTOM - (_BOTTOM - _TOP) * height)


def _rule(ms: float, style: str) -> str:
    return f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{_y(ms)}" y2="{_y(ms)}" {style}/>'


def _label(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
