"""The HTML report: one file, with its plots as inline SVG and no script."""

import math
from collections.abc import Callable, Sequence
from importlib.resources import files

from attrs import frozen
from jinja2 import Environment, StrictUndefined

from . import summary
from .meter import Timing
from .result import Interval, Result

PLOT_WIDTH, PLOT_HEIGHT = 440, 150
MOST_POINTS = 440  # a longer timeline is drawn by its peaks

Figure = Callable[[Interval], float | None]


@frozen
class Plot:
    """Positions are pixels from the top left of the plotting area."""

    title: str
    lines: dict[str, str]  # name: SVG path
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    ramp_width: float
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
    cpu: dict[str, Figure] = {
        "server": lambda interval: interval.server_cpu_percent,
        "busiest worker": lambda interval: interval.worker_cpu_percent,
    }
    plots = [
        _plot(result, "Picks a second", {"picks": lambda interval: interval.picks_per_s}),
        _plot(result, "Pick to picked, ms", _percentiles("pick"), result.plan.max_p99_ms),
        _plot(result, "Connections", {"connections": lambda interval: interval.connections}),
        _plot(result, "Reveal lateness, ms", _percentiles("reveal"), result.plan.max_reveal_p99_ms),
        _plot(result, "CPU, % of a core", cpu),
        _plot(result, "Join, ms", _percentiles("join"), result.plan.max_join_p99_ms),
        _plot(result, "Server memory, MB", {"memory": lambda interval: interval.server_memory_mb}),
        _plot(result, "Errors a second", {"errors": lambda interval: interval.errors / interval.length_s}),
    ]
    return [plot for plot in plots if plot.lines]


def _percentiles(timing: Timing) -> dict[str, Figure]:
    def figure(name: str) -> Figure:
        return lambda interval: getattr(interval.latency[timing], f"{name}_ms", None)

    return {name: figure(name) for name in ("p50", "p99", "max")}


def _plot(result: Result, title: str, figures: dict[str, Figure], limit: float | None = None) -> Plot:
    series = {name: _points(result.timeline, figure) for name, figure in figures.items()}
    highest = max((value or 0 for points in series.values() for _, value in points), default=0)
    step = _round_step(highest or 1)
    top = step * math.ceil((highest or 1) / step)
    end_s = result.elapsed_s or 1

    def x(seconds: float) -> float:
        return round(seconds / end_s * PLOT_WIDTH, 1)

    def y(value: float) -> float:
        return round((1 - value / top) * PLOT_HEIGHT, 1)

    def path(points: list[tuple[float, float | None]]) -> str:
        """A gap where nothing was measured; `h0` leaves a dot where a point stands alone."""
        drawn, pen_down = [], False
        for at_s, value in points:
            if value is not None:
                drawn.append(f"{'L' if pen_down else 'M'}{x(at_s)} {y(value)}h0")
            pen_down = value is not None
        return "".join(drawn)

    return Plot(
        title,
        {name: drawn for name, points in series.items() if (drawn := path(points))},
        [(x(tick), f"{tick:,g} s") for tick in _ticks(end_s, _round_step(end_s))],
        [(y(tick), f"{tick:,g}") for tick in _ticks(top, step)],
        x(min(result.plan.ramp_ms / 1000, end_s)),
        y(limit) if limit is not None and limit <= top else None,
    )


def _points(timeline: Sequence[Interval], figure: Figure) -> list[tuple[float, float | None]]:
    size = math.ceil(len(timeline) / MOST_POINTS) or 1
    groups = [timeline[start : start + size] for start in range(0, len(timeline), size)]
    return [
        (group[-1].at_s, max((value for value in map(figure, group) if value is not None), default=None))
        for group in groups
    ]


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, that divides `span` into at most five."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= span)


def _ticks(end: float, step: float) -> list[float]:
    return [number * step for number in range(int(end / step + 1e-9) + 1)]
