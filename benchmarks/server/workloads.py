"""The workloads, each with its targets."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import fmean

from attrs import evolve, frozen

from benchmarks.server import servers
from benchmarks.server.arrival import arrival
from benchmarks.server.capacity import capacity, capacity_over_tcp
from benchmarks.server.driver import Driver, Game
from benchmarks.server.fairness import fairness
from benchmarks.server.line_seats import MinepotSeat
from benchmarks.server.measure import (
    Cost,
    Options,
    Usage,
    driving,
    measure_cost,
    percentile_ms,
    play_rounds,
    say,
)
from benchmarks.server.results import Figure, Finding

SMALL_ROOMS = Game(rooms=250, players=8, side=20, pick_within_s=2)
BIG_ROOM = Game(rooms=1, players=1_000, side=100, cells=400, pick_within_s=2)
HUGE_ROOM = Game(rooms=1, players=10_000, side=100, cells=400, pick_within_s=5)
FULL_HOUSE = Game(rooms=1_875, players=8, side=9, pick_within_s=10, round_ms=20_000, hold_ms=3_000)
NEIGHBOURS = evolve(SMALL_ROOMS, rooms=10, room_prefix="neighbour")

CHURN_PER_MINUTE = 0.1  # of the players
BIG_ROOM_BATCH_MS = 850  # what Minepot waits between tallies in a room of 1,000

_COST_FIGURES = {
    "cpu_us_per_pick": ("CPU per pick", "µs"),
    "bytes_per_pick": ("sent per pick", "B"),
    "kb_per_player": ("memory per player", "KB"),
    "cpu_us_per_join": ("CPU per join", "µs"),
    "bytes_per_join": ("sent per join", "B"),
}


def _compare(ours: Cost, others: dict[str, Cost], **limits: float | None) -> list[Finding]:
    return [
        Figure(
            *_COST_FIGURES[field],
            getattr(ours, field),
            tuple((name, getattr(cost, field)) for name, cost in others.items()),
            limit if others else None,
        )
        for field, limit in limits.items()
    ]


def _costs(contenders: list[servers.Contender], game: Game, options: Options) -> dict[str, Cost]:
    return {contender.name: measure_cost(contender, game, options.seconds) for contender in contenders}


def small_rooms(options: Options) -> list[Finding]:
    rivals = [] if options.minepot_only else [servers.colyseus(SMALL_ROOMS.players), servers.floor()]
    ours = measure_cost(servers.minepot(), SMALL_ROOMS, options.seconds)
    others = _costs(rivals, SMALL_ROOMS, options)
    return _compare(ours, others, kb_per_player=0.15, cpu_us_per_pick=None, bytes_per_pick=None)


def big_room(options: Options) -> list[Finding]:
    rivals = []
    if not options.minepot_only:
        slowed = f"Colyseus, {BIG_ROOM_BATCH_MS} ms patches"
        rivals = [
            servers.colyseus(BIG_ROOM.players),
            servers.colyseus(BIG_ROOM.players, BIG_ROOM_BATCH_MS, slowed),
            servers.floor(),
        ]
    ours = measure_cost(servers.minepot(), BIG_ROOM, options.seconds)
    return _compare(ours, _costs(rivals, BIG_ROOM, options), cpu_us_per_pick=0.25, bytes_per_pick=None)


def scaling(options: Options) -> list[Finding]:
    smaller = measure_cost(servers.minepot(), evolve(HUGE_ROOM, players=1_000), options.seconds)
    larger = measure_cost(servers.minepot(), HUGE_ROOM, options.seconds)
    limits = dict.fromkeys(("cpu_us_per_pick", "bytes_per_pick", "cpu_us_per_join", "bytes_per_join"), 1.5)
    return _compare(larger, {"room of 1,000": smaller}, **limits)


def storage(options: Options) -> list[Finding]:
    stored = measure_cost(servers.minepot(), SMALL_ROOMS, options.seconds)
    unstored = measure_cost(servers.minepot(stores=False), SMALL_ROOMS, options.seconds)
    return _compare(stored, {"without storage": unstored}, cpu_us_per_pick=1.25)


def soak(options: Options) -> list[Finding]:
    with driving(servers.minepot(), FULL_HOUSE) as (server, driver):
        driver.join()
        driver.start()
        _churn(driver)
        before, memory = Usage.so_far(server, driver), []
        for _ in range(50):
            driver.loop.run_for(options.seconds / 50)
            memory.append(server.memory_bytes() / 1e6)
        used = Usage.so_far(server, driver) - before
        matches = fmean(table.turn[0] for table in driver.tables)
        say(f"    {used.describe()}; {matches:.1f} matches a room; refused {dict(driver.refusals)}")
        say(f"    memory in MB: {' '.join(f'{mb:.0f}' for mb in memory[4::5])}; lost {dict(driver.losses)}")
        say(f"    the driver sent picks {percentile_ms(driver.pick_lags_s, 99):.0f} ms late (p99)")
        growth = fmean(memory[40:]) / fmean(memory[20:30]) - 1
        return [
            Figure("connections lost", "", driver.losses.total(), limit=0),
            Figure("pick p99", "ms", percentile_ms(driver.pick_latencies_s, 99), limit=50),
            Figure("peak memory", "MB", server.peak_memory_bytes() / 1e6, limit=250),
            Figure("memory growth, middle to last fifth", "%", growth * 100, limit=5),
            Figure("CPU, of one core", "%", used.server_cpu_s / used.wall_s * 100),
        ]


def _churn(driver: Driver) -> None:
    """Half are drops that resume, half are leavers whose place a newcomer takes. Hosts stay."""
    seat = driver.rng.choice(driver.rng.choice(driver.tables).seats[1:])
    assert isinstance(seat, MinepotSeat)
    if seat.connection and seat.may_pick:
        driver.rng.choice([seat.drop_and_resume, seat.leave_and_be_replaced])()
    driver.loop.later(60 / (CHURN_PER_MINUTE * driver.game.seats), lambda: _churn(driver))


def fan_out(options: Options) -> list[Finding]:
    over = threading.Event()
    with (
        driving(servers.minepot(), evolve(HUGE_ROOM, cells=None)) as (server, driver),
        closing(Driver(NEIGHBOURS, MinepotSeat, server.port)) as neighbours,
        ThreadPoolExecutor() as threads,
    ):
        driver.join()
        neighbours.join()
        neighbours.start()
        # On their own thread, or their answers would queue in the driver behind the big room's gigabytes.
        playing = threads.submit(
            neighbours.loop.run_until, over.is_set, "the big room", options.seconds + 300
        )
        try:
            before, rounds = Usage.so_far(server, driver), 0
            driver.start()
            play_rounds(driver, 1)
            while rounds < 1 or (Usage.so_far(server, driver) - before).wall_s < options.seconds:
                play_rounds(driver, 1)
                rounds += 1
            confirmed = len(driver.pick_latencies_s)
            driver.loop.run_for(HUGE_ROOM.pick_within_s)  # for the last reveal to reach everyone
        finally:
            over.set()
        playing.result()
        losses = driver.losses + neighbours.losses
        say(f"    {(Usage.so_far(server, driver) - before).describe()}; {rounds} rounds; lost {dict(losses)}")
        return [
            Figure("peak memory", "MB", server.peak_memory_bytes() / 1e6, limit=500),
            Figure("connections lost", "", losses.total(), limit=0),
            Figure(
                "picks that missed their round", "", max(rounds * HUGE_ROOM.players - confirmed, 0), limit=0
            ),
            Figure(
                "other rooms' slowest pick",
                "ms",
                percentile_ms(neighbours.pick_latencies_s, 100),
                limit=1_000,
            ),
            Figure("other rooms' pick p99", "ms", percentile_ms(neighbours.pick_latencies_s, 99)),
        ]


@frozen
class Workload:
    title: str
    run: Callable[[Options], list[Finding]]
    seconds: float


WORKLOADS = {
    "capacity": Workload("capacity over WebSocket", capacity, 4),
    "capacity-tcp": Workload("capacity over TCP", capacity_over_tcp, 4),
    "fairness": Workload("pongs, while another address", fairness, 10),
    "arrival": Workload("250 browsers at once, over TLS", arrival, 0),
    "small-rooms": Workload("250 rooms of 8", small_rooms, 20),
    "big-room": Workload("one room of 1,000", big_room, 16),
    "scaling": Workload("one room of 10,000", scaling, 15),
    "soak": Workload("15,000 in rooms of 8", soak, 300),
    "fan-out": Workload("10,000 all over 100x100", fan_out, 25),
    "storage": Workload("what storage costs", storage, 20),
}
