"""The HTML report is one file, with its plots as inline SVG and no script."""

import math
from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import groupby

from attrs import frozen
from jinja2 import Environment, StrictUndefined

from . import summary
from .meter import Timing
from .result import Interval, Result

PLOT_WIDTH, PLOT_HEIGHT = 440, 150
MOST_POINTS = 440

_FEWEST_POINTS = 5
_RING = "m-2,0a2,2,0,0,0,4,0a2,2,0,0,0,-4,0"

Figure = Callable[[Interval], float | None]
Points = list[tuple[float, float | None]]
Band = tuple[str, float, float]  # a CSS class, and where the shading starts and ends


@frozen
class Plot:
    """Positions are pixels from the top left of the plotting area."""

    title: str
    lines: dict[str, str]  # name: SVG path
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    bands: list[Band]
    limit_y: float | None


def render_report(result: Result) -> str:
    source = (files("minepot.harness.load") / "report.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source).render(
        result=result, summary=summary, plots=_plots(result), width=PLOT_WIDTH, height=PLOT_HEIGHT
    )


def _plots(result: Result) -> list[Plot]:
    cpu = {"server": _rate("server_cpu_percent"), "busiest worker": _rate("worker_cpu_percent")}
    plots = [
        _over_time(result, "Picks a second", {"picks": _rate("picks_per_s")}),
        _over_time(result, "Pick to picked, ms", _percentiles("pick"), result.plan.max_p99_ms),
        _over_time(result, "Connections", {"connections": lambda interval: interval.connections}),
        _over_time(result, "Reveal lateness, ms", _percentiles("reveal"), result.plan.max_reveal_p99_ms),
        _over_time(result, "CPU, % of a core", cpu),
        _joins(result),
        _over_time(result, "Server memory, MB", {"memory": lambda interval: interval.server_memory_mb}),
        _over_time(result, "Errors", {"errors": lambda interval: interval.errors}),
    ]
    return [plot for plot in plots if plot.lines]


def _rate(name: str) -> Figure:
    """A short overtime would look like a collapse at the end of a healthy test."""
    return lambda interval: None if interval.overtime and interval.length_s < 1 else getattr(interval, name)


def _percentiles(timing: Timing) -> dict[str, Figure]:
    def figure(name: str) -> Figure:
        return lambda interval: getattr(interval.latency[timing], f"{name}_ms", None)

    return {name: figure(name) for name in ("p50", "p99", "max")}


def _over_time(result: Result, title: str, figures: dict[str, Figure], limit: float | None = None) -> Plot:
    series = {name: _points(result.timeline, figure) for name, figure in figures.items()}
    end_s = result.elapsed_s or 1
    bands = [("ramp", 0.0, min(result.plan.ramp_ms / 1000, end_s))]
    bands += [("stall", stall.start_s, min(stall.end_s, end_s)) for stall in result.totals.stalls]
    return _plot(title, series, limit, end_s, " s", bands)


def _joins(result: Result) -> Plot:
    """A short ramp would be a dot or two over time, so its joins are drawn from quickest to slowest."""
    limit = result.plan.max_join_p99_ms
    intervals = sum(1 for interval in result.timeline if interval.latency["join"])
    if not 0 < intervals < _FEWEST_POINTS:
        return _over_time(result, "Join, ms", _percentiles("join"), limit)
    points: Points = [(percent, result.totals.percentile_ms("join", percent)) for percent in range(1, 101)]
    return _plot("Joins from quickest to slowest, ms", {"joins": points}, limit, 100, "%", [])


def _plot(
    title: str, series: dict[str, Points], limit: float | None, end: float, unit: str, bands: list[Band]
) -> Plot:
    highest = max((value or 0 for points in series.values() for _, value in points), default=0)
    step = _round_step(highest or 1)
    top = step * math.ceil((highest or 1) / step)

    def x(place: float) -> float:
        return round(place / end * PLOT_WIDTH, 1)

    def y(value: float) -> float:
        return round((1 - value / top) * PLOT_HEIGHT, 1)

    def path(points: Points) -> str:
        """The line has a gap where nothing was measured, and a ring where a point stands alone."""
        drawn = []
        for measured, run in groupby(points, key=lambda point: point[1] is not None):
            if measured:
                places = [f"{x(place)} {y(value or 0)}h0" for place, value in run]
                drawn.append("M" + "L".join(places) + (_RING if len(places) == 1 else ""))
        return "".join(drawn)

    return Plot(
        title,
        {name: drawn for name, points in series.items() if (drawn := path(points))},
        [(x(tick), f"{tick:,g}{unit}") for tick in _ticks(end, _round_step(end))],
        [(y(tick), f"{tick:,g}") for tick in _ticks(top, step)],
        [(kind, x(start), x(stop)) for kind, start, stop in bands],
        y(limit) if limit is not None and limit <= top else None,
    )


def _points(timeline: Sequence[Interval], figure: Figure) -> Points:
    """A long timeline keeps the lowest and highest of each stretch, so that no dip or peak is lost."""
    points = [(interval.at_s, figure(interval)) for interval in timeline]
    if len(points) <= MOST_POINTS:
        return points
    size = math.ceil(2 * len(points) / MOST_POINTS)
    kept: Points = []
    for start in range(0, len(points), size):
        measured = [point for point in points[start : start + size] if point[1] is not None]
        measured.sort(key=lambda point: point[1] or 0)
        kept += sorted({measured[0], measured[-1]}) if measured else [points[start]]
    return kept


def _round_step(span: float) -> float:
    """Return 1, 2 or 5 times a power of ten, that divides `span` into at most five."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= span)


def _ticks(end: float, step: float) -> list[float]:
    return [number * step for number in range(int(end / step + 1e-9) + 1)]
