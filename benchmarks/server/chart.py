"""Draws the comparisons with Colyseus as one SVG."""

from html import escape

from benchmarks.server.results import Figure, Results

_PANEL_WIDTH, _PANEL_HEIGHT, _BAR_WIDTH, _ROW_HEIGHT = 440, 150, 190, 25
_LABEL_WIDTH = 165
_COLOURS = {"Minepot": "#1668c7", "Colyseus": "#d9730d", "Twisted": "#8d97a8"}  # by a name's first word


def draw(results: Results) -> str | None:
    """A column for each workload that ran against Colyseus, or None if none did."""
    columns = {
        title: compared
        for title, figures in results.items()
        if (compared := [figure for figure in figures if "Colyseus" in dict(figure.others)])
    }
    if not columns:
        return None
    panels = [
        f'<g transform="translate({20 + x * _PANEL_WIDTH} {30 + y * _PANEL_HEIGHT})">'
        f"{_panel(title, figure)}</g>"
        for x, (title, figures) in enumerate(columns.items())
        for y, figure in enumerate(figures)
    ]
    width, height = 20 + len(columns) * _PANEL_WIDTH, 10 + max(map(len, columns.values())) * _PANEL_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            'font-family="sans-serif" font-size="12" fill="#1c2330">',
            "<title>What Minepot, Colyseus and a bare Twisted loop cost. Shorter bars are better.</title>",
            '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
            *panels,
            "</svg>\n",
        ]
    )


def _panel(title: str, figure: Figure) -> str:
    bars = [("Minepot", figure.value), *figure.others]
    longest = max(value for _, value in bars)
    parts = [f'<text font-size="14" font-weight="bold">{escape(f"{title}: {figure.name}")}</text>']
    for row, (name, value) in enumerate(bars):
        top, length = 12 + row * _ROW_HEIGHT, max(round(value / longest * _BAR_WIDTH), 1)
        colour = _COLOURS[name.split()[0].rstrip(",")]
        parts += [
            f'<text x="{_LABEL_WIDTH - 8}" y="{top + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LABEL_WIDTH}" y="{top}" width="{length}" height="19" fill="{colour}"/>',
            f'<text x="{_LABEL_WIDTH + length + 6}" y="{top + 14}">{figure.amount(value)}</text>',
        ]
    return "".join(parts)
