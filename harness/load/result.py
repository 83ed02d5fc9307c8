"""A result adds the workers' readings up into a timeline, totals and a verdict."""

from datetime import UTC, datetime
from typing import Any, get_args

from attrs import asdict, frozen

from .meter import Check, Count, Latency, Meter, Reading, Timing
from .plan import Plan

FORMAT_VERSION = 1

BUSY_WORKER_PERCENT = 85
NOTICEABLE_LAG_MS = 20
LAG_FRACTION = 0.25  # of the pick latency


@frozen
class ServerUse:
    cpu_s: float  # since the last reading
    memory_mb: float


@frozen
class Interval:
    """An interval ends at `at_s`. It lasts about a second, or in `overtime` until the last answer."""

    at_s: float
    length_s: float
    ramping: bool
    overtime: bool  # the bots ask for nothing more, so it is left out of every mean
    connections: int
    picks_per_s: float
    errors: int
    latency: dict[Timing, Latency | None]
    worker_cpu_percent: float  # the busiest
    server_cpu_percent: float | None
    server_memory_mb: float | None


class Result:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.began = datetime.now(UTC)
        self.totals = Meter()
        self.timeline: list[Interval] = []
        self.interrupted = False

    def add_interval(
        self,
        at_s: float,
        ramping: bool,
        readings: list[Reading],
        server: ServerUse | None,
        *,
        overtime: bool = False,
    ) -> None:
        """Every reading comes through here, so that the timeline holds all that the totals do."""
        meter = Meter()
        for reading in readings:
            meter.add(reading.meter)
            self.totals.add(reading.meter)
        length_s = max(at_s - self.elapsed_s, 1e-3)
        divisor_s = max(length_s, 1) if overtime else length_s  # one answer in a millisecond is no rate
        self.timeline.append(
            Interval(
                at_s=at_s,
                length_s=length_s,
                ramping=ramping,
                overtime=overtime,
                connections=sum(reading.connections for reading in readings),
                picks_per_s=meter.counts["picks"] / divisor_s,
                errors=meter.errors.total(),
                latency={timing: meter.latency(timing) for timing in get_args(Timing)},
                worker_cpu_percent=max(reading.cpu_s for reading in readings) / divisor_s * 100,
                server_cpu_percent=server.cpu_s / divisor_s * 100 if server else None,
                server_memory_mb=server.memory_mb if server else None,
            )
        )

    @property
    def elapsed_s(self) -> float:
        return self.timeline[-1].at_s if self.timeline else 0

    @property
    def peak_connections(self) -> int:
        return max((interval.connections for interval in self.timeline), default=0)

    @property
    def server(self) -> dict[str, float] | None:
        """These are known only where the test started the server."""
        peak_mb = max((interval.server_memory_mb or 0 for interval in self.timeline), default=0)
        if not peak_mb:
            return None
        return {"cpu_percent": self.mean("server_cpu_percent"), "peak_memory_mb": peak_mb}

    def mean(self, figure: str) -> float:
        """Average a field over the time after the ramp, or over the ramp if the test got no further."""
        planned = [interval for interval in self.timeline if not interval.overtime]
        intervals = [interval for interval in planned if not interval.ramping] or planned
        weighted = sum((getattr(interval, figure) or 0) * interval.length_s for interval in intervals)
        return weighted / sum(interval.length_s for interval in intervals) if intervals else 0

    @property
    def failures(self) -> list[str]:
        return [failure for found in self.failures_by_check.values() for failure in found]

    @property
    def failures_by_check(self) -> dict[str, list[str]]:
        """Return each check and limit, with how it failed. CI tracks them by name, so none has a figure."""
        found: dict[str, list[str]] = {name: [] for name in get_args(Check)}
        for name, messages in self.totals.failed_checks.items():
            found[name] = [
                message if times == 1 else f"{message} ({times:,} times)"
                for message, times in messages.most_common()
            ]
        found["no stall is too long"] = self._too_long_a_stall()
        for timing, limit in self._limits_ms.items():
            found[f"{timing} p99 is within its limit"] = self._missed_p99(timing, limit)
        if (least := self.plan.min_picks_per_s) is not None:
            rate = self.mean("picks_per_s")
            missed = f"There were {rate:,.2f} picks a second, under the limit of {least:g}."
            found["picks a second reach their limit"] = [missed] if rate < least else []
        no_pick = "No pick was confirmed."
        if not any(found.values()):
            no_pick += " Give a longer --duration, and rooms in which a bot is the host."
        found["picks are confirmed"] = [] if self.totals.counts["picks"] or self.interrupted else [no_pick]
        return found

    @property
    def _limits_ms(self) -> dict[Timing, float]:
        plan = self.plan
        limits: dict[Timing, float | None] = {
            "pick": plan.max_p99_ms,
            "join": plan.max_join_p99_ms,
            "reveal": plan.max_reveal_p99_ms,
        }
        return {timing: limit for timing, limit in limits.items() if limit is not None}

    @property
    def judged_by(self) -> str:
        limits = [f"{timing} p99 at most {limit:g} ms" for timing, limit in self._limits_ms.items()]
        if self.plan.min_picks_per_s is not None:
            limits.append(f"at least {self.plan.min_picks_per_s:g} picks a second")
        allowed_s = self.plan.max_stall_ms / 1000
        stalls = (
            f"no stall over {allowed_s:g} s" if allowed_s else f"no stall of {self.plan.stall_s:g} s or more"
        )
        if limits:
            return f"The limits were: {'; '.join([stalls, *limits])}."
        return f"The only limit on speed was: {stalls}. Set another with --max-p99."

    def _missed_p99(self, timing: Timing, limit: float) -> list[str]:
        latency = self.totals.latency(timing)
        if latency and latency.p99_ms > limit:
            return [f"{timing.title()} p99 was {latency.p99_ms:,.2f} ms, over the limit of {limit:g} ms."]
        if not latency and not self.interrupted:
            return [f"No {timing} was timed, so its limit could not be checked. Give a longer --duration."]
        return []

    def _too_long_a_stall(self) -> list[str]:
        allowed_s = self.plan.max_stall_ms / 1000
        if all(stall.length_s <= allowed_s for stall in self.totals.stalls):
            return []
        remedy = f"The limit is {allowed_s:g} s." if allowed_s else "To allow a stall, give --max-stall."
        return [f"{self._describe_stalls()} {remedy}"]

    @property
    def warnings(self) -> list[str]:
        allowed_stalls = None if self._too_long_a_stall() else self._describe_stalls()
        return [warning for warning in (allowed_stalls, self._generator_warning()) if warning]

    def _describe_stalls(self) -> str | None:
        if not (stalls := self.totals.stalls):
            return None
        longest = max(stalls, key=lambda stall: stall.length_s)
        times = f" {len(stalls):,} times, the longest" if len(stalls) > 1 else ""
        return f"Answers stalled{times} for {longest}."

    def _generator_warning(self) -> str | None:
        busy = self.mean("worker_cpu_percent")
        lag, pick = self.totals.latency("lag"), self.totals.latency("pick")
        if busy > BUSY_WORKER_PERCENT:
            sign = f"a worker used {busy:.0f}% of a core"
        elif lag and pick and lag.p99_ms > max(NOTICEABLE_LAG_MS, pick.p99_ms * LAG_FRACTION):
            sign = f"bots sent their picks {lag.p99_ms:,.0f} ms late (p99)"
        else:
            return None
        remedy = "Give it more --processes and free cores, or another machine."
        return f"The load generator is a bottleneck: {sign}, so the server may be faster than shown. {remedy}"

    @property
    def verdict(self) -> str:
        if self.interrupted:
            return "interrupted"
        return "failed" if self.failures else "passed"

    def to_json(self) -> dict[str, Any]:
        plan = self.plan
        pacing = ("rooms", "players", "think_ms", "ramp_ms", "duration_ms", "churn_per_s")
        limits = ("max_p99_ms", "max_join_p99_ms", "max_reveal_p99_ms", "min_picks_per_s", "max_stall_ms")
        return {
            "version": FORMAT_VERSION,
            "passed": self.verdict == "passed",
            "interrupted": self.interrupted,
            "failures": self.failures,
            "warnings": self.warnings,
            "judged_by": self.judged_by,
            "stalls": [
                {"start_s": stall.start_s, "length_s": stall.length_s} for stall in self.totals.stalls
            ],
            "began": self.began.isoformat(timespec="seconds"),
            "elapsed_s": self.elapsed_s,
            "plan": {
                "address": str(plan.address) if plan.address else None,
                **{name: getattr(plan, name) for name in (*pacing, *limits)},
                "processes": len(plan.seats_by_worker()),
                "settings": asdict(plan.settings),
            },
            "connections": self.peak_connections,
            **{count: self.totals.counts[count] for count in get_args(Count)},
            "picks_per_s": self.mean("picks_per_s"),
            "latency": {timing: _as_dict(self.totals.latency(timing)) for timing in get_args(Timing)},
            "errors": dict(self.totals.errors.most_common()),
            "server": self.server,
            "worker_cpu_percent": self.mean("worker_cpu_percent"),
            "timeline": [asdict(interval) for interval in self.timeline],
        }


def _as_dict(latency: Latency | None) -> dict[str, float] | None:
    return asdict(latency) if latency else None
