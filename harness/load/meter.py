"""What bots count and time, in a form that crosses processes and adds up without loss."""

from collections import Counter
from typing import Any, Literal, get_args

from attrs import frozen
from hdrh.histogram import HdrHistogram

# `lag` is how late the bots themselves send a pick. It is part of `pick`, and no fault of the server's.
Timing = Literal["join", "pick", "reveal", "lag"]
Count = Literal["picks", "rounds", "matches", "drops", "resumes", "late_joins", "lost"]

DISTINCT_MESSAGES = 50  # a server that says something new each time must not fill our memory

_LONGEST_US = 3_600_000_000
_SIGNIFICANT_DIGITS = 3


@frozen
class Latency:
    count: int
    p50_ms: float
    p95_ms: float
    p99_ms: float
    max_ms: float


@frozen
class Reading:
    """What one worker has measured since its last reading."""

    histograms: dict[Timing, bytes]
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
        self._histograms: dict[Timing, Any] = {
            timing: HdrHistogram(1, _LONGEST_US, _SIGNIFICANT_DIGITS) for timing in get_args(Timing)
        }

    def time(self, timing: Timing, seconds: float) -> None:
        self._histograms[timing].record_value(min(max(round(seconds * 1e6), 0), _LONGEST_US))

    def error(self, code: str, times: int = 1) -> None:
        _count_bounded(self.errors, code, times)

    def fail(self, message: str, times: int = 1) -> None:
        _count_bounded(self.failures, message, times)

    def take(self, connections: int = 0, cpu_s: float = 0) -> Reading:
        """Everything so far. The meter starts again from nothing."""
        histograms = {timing: histogram.encode() for timing, histogram in self._histograms.items()}
        reading = Reading(histograms, self.counts, self.errors, self.failures, connections, cpu_s)
        self.counts, self.errors, self.failures = Counter(), Counter(), Counter()
        for histogram in self._histograms.values():
            histogram.reset()
        return reading

    def add(self, reading: Reading) -> None:
        for timing, encoded in reading.histograms.items():
            self._histograms[timing].decode_and_add(encoded)
        self.counts += reading.counts
        for code, times in reading.errors.items():
            self.error(code, times)
        for message, times in reading.failures.items():
            self.fail(message, times)

    def latency(self, timing: Timing) -> Latency | None:
        histogram = self._histograms[timing]
        if not histogram.get_total_count():
            return None
        at_us = histogram.get_percentile_to_value_dict([50, 95, 99, 100])
        return Latency(histogram.get_total_count(), *(at_us[percent] / 1000 for percent in (50, 95, 99, 100)))


def _count_bounded(counter: Counter[str], key: str, times: int) -> None:
    counter[key if key in counter or len(counter) < DISTINCT_MESSAGES else "others"] += times
