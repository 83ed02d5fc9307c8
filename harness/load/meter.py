"""A meter holds what bots count and time, in a form that crosses processes and adds up without loss."""

import math
from collections import Counter
from typing import Literal, get_args

from attrs import frozen
from ddsketch import DDSketch

# `lag` is how late the bots themselves send a pick. It is part of `pick`, and no fault of the server's.
Timing = Literal["join", "pick", "reveal", "lag"]
Count = Literal["picks", "rounds", "matches", "drops", "resumes", "late_joins", "lost"]

DISTINCT_MESSAGES = 50  # a server that says something new each time must not fill our memory

_LONGEST_US = 3_600_000_000
_RELATIVE_ERROR = 0.0005


@frozen
class Latency:
    count: int
    p50_ms: float
    p95_ms: float
    p99_ms: float
    max_ms: float


@frozen
class Reading:
    """A reading is what one worker has measured since its last reading."""

    histograms: dict[Timing, DDSketch]  # of microseconds
    counts: Counter[Count]
    errors: Counter[str]
    failures: Counter[str]
    connections: int = 0
    cpu_s: float = 0


class Meter:
    def __init__(self) -> None:
        self.counts: Counter[Count] = Counter()
        self.errors: Counter[str] = Counter()  # by code
        self.failures: Counter[str] = Counter()  # by message; any of them fails the test
        self._histograms = _empty_histograms()

    def time(self, timing: Timing, seconds: float) -> None:
        self._histograms[timing].add(min(max(round(seconds * 1e6), 0), _LONGEST_US))

    def error(self, code: str, times: int = 1) -> None:
        _count_bounded(self.errors, code, times)

    def fail(self, message: str, times: int = 1) -> None:
        _count_bounded(self.failures, message, times)

    def take(self, connections: int = 0, cpu_s: float = 0) -> Reading:
        """Return everything so far, and start again from nothing."""
        reading = Reading(self._histograms, self.counts, self.errors, self.failures, connections, cpu_s)
        self.counts, self.errors, self.failures = Counter(), Counter(), Counter()
        self._histograms = _empty_histograms()
        return reading

    def add(self, reading: Reading) -> None:
        for timing, histogram in reading.histograms.items():
            self._histograms[timing].merge(histogram)
        self.counts += reading.counts
        for code, times in reading.errors.items():
            self.error(code, times)
        for message, times in reading.failures.items():
            self.fail(message, times)

    def latency(self, timing: Timing) -> Latency | None:
        histogram = self._histograms[timing]
        if not histogram.count:
            return None
        percentiles = (_percentile_ms(histogram, percent) for percent in (50, 95, 99, 100))
        return Latency(round(histogram.count), *percentiles)


def _empty_histograms() -> dict[Timing, DDSketch]:
    return {timing: DDSketch(_RELATIVE_ERROR) for timing in get_args(Timing)}


def _percentile_ms(histogram: DDSketch, percent: int) -> float:
    """Use the nearest rank. The library rounds it down, which would leave the slowest of few out of p99."""
    rank = math.ceil(histogram.count * percent / 100)
    quantile = min((rank - 0.5) / max(histogram.count - 1, 1), 1)
    return round(histogram.get_quantile_value(quantile) or 0) / 1000


def _count_bounded(counter: Counter[str], key: str, times: int) -> None:
    counter[key if key in counter or len(counter) < DISTINCT_MESSAGES else "others"] += times
