"""One server under one game, from its start to its figures."""

import gc
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from attrs import frozen

from benchmarks.server.driver import Driver, Game
from benchmarks.server.loop import BenchmarkFailed
from benchmarks.server.servers import Contender, RunningServer, running
from minepot.runtime.reactors import raise_open_file_limit

WARM_UP_ROUNDS = 2  # for JavaScript's compiler, and for every room to be under way
LONGEST_BATCH_S = 2  # the last joiners are announced within this, and that is part of their cost
SPARE_FILES = 200
MOST_SEATS = 25_000  # each takes one of the system's ephemeral ports
BUSY_DRIVER = 0.9  # of a core


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@frozen
class Options:
    seconds: float
    minepot_only: bool
    runs: int  # of `capacity`
    scenes: tuple[str, ...]  # of `fairness`; none means all


@frozen
class Usage:
    """These are running totals. Subtract two for what was used in between."""

    wall_s: float
    server_cpu_s: float
    driver_cpu_s: float
    sent_bytes: int
    picks: int

    @classmethod
    def so_far(cls, server: RunningServer, driver: Driver) -> "Usage":
        picks = len(driver.pick_latencies_s)
        return cls(time.monotonic(), server.cpu_s(), time.process_time(), driver.received_bytes, picks)

    def __sub__(self, earlier: "Usage") -> "Usage":
        return Usage(
            self.wall_s - earlier.wall_s,
            self.server_cpu_s - earlier.server_cpu_s,
            self.driver_cpu_s - earlier.driver_cpu_s,
            self.sent_bytes - earlier.sent_bytes,
            self.picks - earlier.picks,
        )

    def describe(self) -> str:
        played = f"{self.picks:,} picks and {self.sent_bytes / 1e6:,.0f} MB in {self.wall_s:.1f} s"
        return f"{played}; {self.describe_cores()}"

    def describe_cores(self) -> str:
        server, driver = self.server_cpu_s / self.wall_s, self.driver_cpu_s / self.wall_s
        warning = "  THE DRIVER WAS THE BOTTLENECK" if driver > BUSY_DRIVER else ""
        return f"server {server:.0%} of a core, driver {driver:.0%}{warning}"


@frozen
class Cost:
    cpu_us_per_pick: float
    bytes_per_pick: float
    kb_per_player: float
    cpu_us_per_join: float
    bytes_per_join: float


def percentile_ms(latencies_s: Sequence[float], percent: float) -> float:
    if not latencies_s:
        raise BenchmarkFailed("no pick was confirmed")
    return sorted(latencies_s)[round((len(latencies_s) - 1) * percent / 100)] * 1000


def most_seats() -> int:
    return min(raise_open_file_limit() - SPARE_FILES, MOST_SEATS)


@contextmanager
def driving(contender: Contender, game: Game) -> Iterator[tuple[RunningServer, Driver]]:
    """Yield a fresh server, and a driver whose players have yet to join."""
    if game.seats > (most := most_seats()):
        raise BenchmarkFailed(f"the open-file limit (ulimit -n) allows {most:,} players, not {game.seats:,}")
    gc.collect()
    with running(contender) as server, closing(Driver(game, contender.seat_kind, server.port)) as driver:
        say(f"  {contender.name}, in rooms of {game.players:,}: pid {server.process.pid}")
        gc.disable()  # the driver's pauses would pass for the server's
        try:
            yield server, driver
        finally:
            gc.enable()


def play_rounds(driver: Driver, rounds: int) -> None:
    """Play until the first room has opened this many more rounds."""
    table = driver.tables[0]
    wanted = table.rounds_opened + rounds
    driver.loop.run_until(lambda: table.rounds_opened >= wanted, "a round to end", patience_s=70 * rounds)


def measure_cost(contender: Contender, game: Game, seconds: float) -> Cost:
    with driving(contender, game) as (server, driver):
        driver.loop.run_for(0.5)
        idle_bytes, idle = server.memory_bytes(), Usage.so_far(server, driver)
        driver.join()
        driver.loop.run_for(LONGEST_BATCH_S)
        joining = Usage.so_far(server, driver) - idle

        driver.start()
        play_rounds(driver, 1 + WARM_UP_ROUNDS)
        say("    measuring")
        warm = Usage.so_far(server, driver)
        while time.monotonic() - warm.wall_s < seconds:
            play_rounds(driver, 1)  # whole rounds, as a reveal is much of a round's cost
        playing = Usage.so_far(server, driver) - warm
        if driver.losses or driver.refusals:
            raise BenchmarkFailed(f"connections lost {dict(driver.losses)}, refused {dict(driver.refusals)}")
        p99_ms = percentile_ms(driver.pick_latencies_s[warm.picks :], 99)
        say(f"    {playing.describe()}; pick p99 {p99_ms:.0f} ms")
        return Cost(
            cpu_us_per_pick=playing.server_cpu_s / playing.picks * 1e6,
            bytes_per_pick=playing.sent_bytes / playing.picks,
            kb_per_player=(server.memory_bytes() - idle_bytes) / game.seats / 1000,
            cpu_us_per_join=joining.server_cpu_s / game.seats * 1e6,
            bytes_per_join=joining.sent_bytes / game.seats,
        )
