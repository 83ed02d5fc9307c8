"""A meter holds what bots count and time, in a form that crosses processes and adds up without loss."""

import math
from collections import Counter
from copy import copy
from typing import Literal, NamedTuple, get_args

from attrs import frozen
from ddsketch import DDSketch

# `lag` is how late the bots themselves send a pick. It is part of `pick`, and no fault of the server's.
Timing = Literal["join", "pick", "reveal", "lag"]
Count = Literal["picks", "rounds", "matches", "drops", "resumes", "late_joins", "lost"]
Check = Literal[
    "every bot joins",
    "no connection is lost",
    "every request is answered",
    "no request is refused",
    "picks stay secret",
    "picks are scored correctly",
    "no bot or process fails",
]

STALL_S = 1  # an answer that takes this long is part of a stall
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


class Stall(NamedTuple):
    """A stall is a run of overlapping waits, each of which is long. Its times count from the test's start."""

    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def __str__(self) -> str:
        return f"{self.length_s:,.1f} s, starting at {self.start_s:,.1f} s"


@frozen
class Reading:
    """A reading is what one worker has measured since its last reading."""

    meter: "Meter"
    connections: int
    cpu_s: float


class Meter:
    def __init__(self, stall_s: float = STALL_S) -> None:
        self._stall_s = stall_s
        self.began = 0.0  # the start of the test, on the bots' clock
        self._start_from_nothing()

    def _start_from_nothing(self) -> None:
        self.counts: Counter[Count] = Counter()
        self.errors: Counter[str] = Counter()  # by code
        self.failed_checks: dict[Check, Counter[str]] = {}  # by message; any of them fails the test
        self.stalls: list[Stall] = []  # in order
        self._histograms = {timing: DDSketch(_RELATIVE_ERROR) for timing in get_args(Timing)}  # of µs

    @property
    def failures(self) -> Counter[str]:
        return sum(self.failed_checks.values(), Counter())

    def time(self, timing: Timing, seconds: float) -> None:
        self._histograms[timing].add(min(max(round(seconds * 1e6), 0), _LONGEST_US))

    def answered(self, timing: Timing, due: float, now: float) -> None:
        self.time(timing, now - due)
        self.waited(due, now)

    def waited(self, since: float, now: float) -> None:
        if now - since >= self._stall_s:
            self.stalls = _merged([*self.stalls, Stall(since - self.began, now - self.began)])

    def error(self, code: str, times: int = 1) -> None:
        _count_bounded(self.errors, code, times)

    def fail(self, check: Check, message: str, times: int = 1) -> None:
        _count_bounded(self.failed_checks.setdefault(check, Counter()), message, times)

    def take(self, connections: int = 0, cpu_s: float = 0) -> Reading:
        reading = Reading(copy(self), connections, cpu_s)
        self._start_from_nothing()
        return reading

    def add(self, other: "Meter") -> None:
        for timing, histogram in other._histograms.items():
            self._histograms[timing].merge(histogram)
        self.counts += other.counts
        self.stalls = _merged(self.stalls + other.stalls)
        for code, times in other.errors.items():
            self.error(code, times)
        for check, messages in other.failed_checks.items():
            for message, times in messages.items():
                self.fail(check, message, times)

    def latency(self, timing: Timing) -> Latency | None:
        if not (count := round(self._histograms[timing].count)):
            return None
        return Latency(count, *(self.percentile_ms(timing, percent) for percent in (50, 95, 99, 100)))

    def percentile_ms(self, timing: Timing, percent: int) -> float:
        """Use the nearest rank. The library rounds down, which would leave the slowest of few out of p99."""
        histogram = self._histograms[timing]
        rank = math.ceil(histogram.count * percent / 100)
        quantile = min((rank - 0.5) / max(histogram.count - 1, 1), 1)
        return round(histogram.get_quantile_value(quantile) or 0) / 1000


def _merged(stalls: list[Stall]) -> list[Stall]:
    merged: list[Stall] = []
    for stall in sorted(stalls):
        if merged and stall.start_s <= merged[-1].end_s:
            merged[-1] = Stall(merged[-1].start_s, max(merged[-1].end_s, stall.end_s))
        else:
            merged.append(stall)
    return merged


def _count_bounded(counter: Counter[str], key: str, times: int) -> None:
    counter[key if key in counter or len(counter) < DISTINCT_MESSAGES else "others"] += times
