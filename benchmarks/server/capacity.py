"""The most picks a second at which 99% are confirmed in time. Load rises by adding rooms at one pace."""

from math import log10
from statistics import median

from attrs import evolve, frozen

from benchmarks.server import chart, servers
from benchmarks.server.driver import Driver, Game
from benchmarks.server.loop import BenchmarkFailed
from benchmarks.server.measure import BUSY_DRIVER, Options, Usage, driving, most_seats, percentile_ms, say
from benchmarks.server.results import Finding, Line

GAME = Game(rooms=0, players=8, side=20, pick_within_s=2)
LIMIT_MS = 50
TIMES_COLYSEUS = 1
MEDIAN_MARGIN_MS = 1

_WARM_UP_ROOMS, _USUAL_ROOMS = 125, 250
_FINE_GROWTH, _COARSE_GROWTH = 1.08, 1.5
_HEAD_START = 0.85  # of the rooms that the last run bore


@frozen
class Load:
    rooms: int
    picks_per_s: float
    median_ms: float
    p99_ms: float
    troubled: bool  # a connection has been lost, or a request refused
    driver_was_late: bool

    @property
    def borne(self) -> bool:
        return self.p99_ms <= LIMIT_MS and not self.troubled


@frozen
class Climb:
    """A climb is one run against one server."""

    loads: list[Load]

    @property
    def best(self) -> Load:
        borne = [load for load in self.loads if load.borne]
        if not borne:
            raise BenchmarkFailed(f"even {_WARM_UP_ROOMS} rooms were too many. Is the machine busy?")
        return max(borne, key=lambda load: load.picks_per_s)

    @property
    def usual(self) -> Load:
        return next(load for load in self.loads if load.rooms == _USUAL_ROOMS)

    @property
    def cut_short(self) -> bool:
        """The driver or the open-file limit ended the climb, so the server might bear more."""
        return self.loads[-1].borne or self.loads[-1].driver_was_late


def capacity(options: Options) -> list[Finding]:
    """Measure what phones meet: WebSocket, with storage."""
    rivals = [] if options.minepot_only else [servers.colyseus(GAME.players)]
    climbs = _take_turns([servers.minepot_over_websocket(), *rivals], options)
    ours, rival = climbs["Minepot"], climbs.get("Colyseus")
    curves = {
        name: [[(load.picks_per_s, load.p99_ms) for load in run.loads] for run in runs]
        for name, runs in climbs.items()
    }
    return [
        evolve(_capacity_line(ours, rival), chart=chart.draw(curves, LIMIT_MS)),
        _median_line(ours, rival),
    ]


def capacity_over_tcp(options: Options) -> list[Finding]:
    return [_capacity_line(_take_turns([servers.minepot()], options)["Minepot"], None)]


def _take_turns(contenders: list[servers.Contender], options: Options) -> dict[str, list[Climb]]:
    climbs: dict[str, list[Climb]] = {contender.name: [] for contender in contenders}
    for _ in range(options.runs):
        for contender in contenders:
            earlier = climbs[contender.name]
            head_start = round(earlier[-1].best.rooms * _HEAD_START) if earlier else 0
            climb = _climb(contender, head_start, options.seconds)
            if climb.best.rooms <= _USUAL_ROOMS < head_start:  # it began too high to find anything
                climb = _climb(contender, 0, options.seconds)
            earlier.append(climb)
    return climbs


def _climb(contender: servers.Contender, head_start: int, seconds: float) -> Climb:
    most_rooms = most_seats() // GAME.players
    with driving(contender, GAME) as (server, driver):
        loads = [_try(server, driver, rooms, seconds) for rooms in (_WARM_UP_ROOMS, _USUAL_ROOMS)]
        while (last := loads[-1]).borne and last.rooms < most_rooms:
            growth = _FINE_GROWTH if head_start else 1 + log10(LIMIT_MS / last.p99_ms) / 2
            rooms = round(last.rooms * min(max(growth, _FINE_GROWTH), _COARSE_GROWTH))
            loads.append(_try(server, driver, min(max(rooms, head_start), most_rooms), seconds))
    return Climb(loads)


def _try(server: servers.RunningServer, driver: Driver, rooms: int, seconds: float) -> Load:
    """A load that fails has a second try, since one pause of a shared machine is enough to fail it."""
    driver.add_rooms(rooms - len(driver.tables))
    driver.loop.run_for(GAME.pick_within_s)
    load = _measure(server, driver, seconds)
    return load if load.borne else _measure(server, driver, seconds)


def _measure(server: servers.RunningServer, driver: Driver, seconds: float) -> Load:
    before, lags_before = Usage.so_far(server, driver), len(driver.pick_lags_s)
    driver.loop.run_for(seconds)
    used = Usage.so_far(server, driver) - before
    if troubles := driver.losses + driver.refusals:
        say(f"    lost or refused: {dict(troubles)}")
    latencies_s, lag_ms = (
        driver.pick_latencies_s[before.picks :],
        percentile_ms(driver.pick_lags_s[lags_before:], 99),
    )
    load = Load(
        rooms=len(driver.tables),
        picks_per_s=used.picks / used.wall_s,
        median_ms=percentile_ms(latencies_s, 50),
        p99_ms=percentile_ms(latencies_s, 99),
        troubled=bool(troubles),
        driver_was_late=used.driver_cpu_s / used.wall_s > BUSY_DRIVER or lag_ms > LIMIT_MS / 2,
    )
    say(
        f"    {load.rooms:,} rooms: {load.picks_per_s:,.0f} picks/s, median {load.median_ms:.1f} ms, "
        f"p99 {load.p99_ms:.0f} ms (sent {lag_ms:.0f} ms late); {used.describe_cores()}"
    )
    return load


def _capacity_line(runs: list[Climb], rival: list[Climb] | None) -> Line:
    line = Line("picks a second", _capacities(runs))
    if not rival:
        return line
    ratios = [
        ours.best.picks_per_s / theirs.best.picks_per_s for ours, theirs in zip(runs, rival, strict=True)
    ]
    line = evolve(line, others=f"Colyseus: {_capacities(rival)}", result=_spread(ratios, ".2f", "×"))
    return evolve(line, target=f"≥ {TIMES_COLYSEUS}×", missed=median(ratios) < TIMES_COLYSEUS)


def _median_line(runs: list[Climb], rival: list[Climb] | None) -> Line:
    ours = [run.usual.median_ms for run in runs]
    line = Line(f"median pick at {_USUAL_ROOMS} rooms", _spread(ours, ".1f", " ms"))
    if not rival:
        return line
    theirs = [run.usual.median_ms for run in rival]
    behind_ms = median(ours) - median(theirs)
    line = evolve(line, others=f"Colyseus: {_spread(theirs, '.1f', ' ms')}", result=f"{behind_ms:+.1f} ms")
    return evolve(line, target=f"≤ +{MEDIAN_MARGIN_MS} ms", missed=behind_ms > MEDIAN_MARGIN_MS)


def _capacities(runs: list[Climb]) -> str:
    text = _spread([round(run.best.picks_per_s, -1) for run in runs], ",.0f", "")
    if cut_short := [run for run in runs if run.cut_short]:
        return f"{text}; the driver was the limit in {len(cut_short)} of {len(runs)} runs"
    return text


def _spread(values: list[float], form: str, unit: str) -> str:
    return f"{median(values):{form}}{unit} ({min(values):{form}} to {max(values):{form}})"
