"""What players at one address notice while another address keeps the server as busy as it can."""

import multiprocessing
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from benchmarks.server import burdens, probes, servers
from benchmarks.server.busy import Busy, join, request
from benchmarks.server.driver import Driver, Game
from benchmarks.server.line_seats import MinepotSeat
from benchmarks.server.loop import BenchmarkFailed
from benchmarks.server.measure import Options, Usage, driving, percentile_ms, say
from benchmarks.server.probes import QUIET_ADDRESS
from benchmarks.server.results import Figure, Finding, Line
from minepot.server.storage.history import iter_matches

PAIR = Game(rooms=1, players=2, side=20, pick_within_s=0.5, round_ms=1_000, address=QUIET_ADDRESS)
SCHOOL = evolve(PAIR, rooms=25, players=10, pick_within_s=2, round_ms=5_000)
PINGS_PER_SECOND = 20
KEPT_MATCHES = 100  # few, so that a short run overflows the history many times
_COMMON_FIGURES = 4  # the docs state their targets once, for all scenes


@frozen
class Scene:
    name: str
    burden: Callable[[Busy], None]
    game: Game = PAIR
    idle_rooms: int = 0  # that other addresses have left open
    addresses: int = 1  # that each bring the burden
    limits: str = ""  # as in the configuration file
    probe: Callable[[int, float], Figure] | None = None


SCENES = {
    "starts": Scene("starts and stops 100x100 matches", burdens.huge_matches),
    "rooms": Scene("lists 9,900 rooms", burdens.room_lists, idle_rooms=9_900),
    "locked": Scene("joins a locked room without a password", burdens.locked_door),
    "pages": Scene("asks for pages of 500", burdens.pages),
    "bots": Scene("leaves ten 100x100 rooms of bots playing", burdens.bots_left_playing),
    "drops": Scene("joins and drops", burdens.joins_and_drops),
    "unread": Scene("leaves pages unread", burdens.unread_pages),
    "history": Scene("floods the history", burdens.tiny_matches),
    "web": Scene("fetches the page and QR codes", burdens.page_fetches),
    "odds": Scene("asks for 100x100 odds, and sets passwords", burdens.odds_and_passwords),
    "mix": Scene("does seven of these at once", burdens.a_bit_of_everything),
    "school": Scene("starts and stops, beside a school of 250", burdens.huge_matches, SCHOOL),
    "hellos": Scene("sends TLS ClientHellos, 250 at a time", burdens.hellos, evolve(PAIR, tls=True)),
    "reviews": Scene(
        "with one more, asks for 100x100 reviews",
        burdens.huge_reviews,
        addresses=2,
        probe=probes.slowest_odds,
    ),
    "more-reviews": Scene(
        "with five more, asks for 100x100 reviews",
        burdens.huge_reviews,
        addresses=6,
        probe=probes.slowest_odds,
    ),
    "unfinished": Scene(
        "with one more, holds unfinished `GET`s",
        burdens.unfinished_requests,
        addresses=2,
        limits="connections = 1000",
        probe=probes.turned_away,
    ),
    "buffers": Scene(
        "leaves 60 connections unread",
        partial(burdens.unread_pages, connections=60),
        probe=probes.kernel_buffers,
    ),
}


def fairness(options: Options) -> list[Finding]:
    return [_play(SCENES[name], options.seconds) for name in options.scenes or SCENES]


def _play(scene: Scene, seconds: float) -> Line:
    say(f"  it {scene.name}")
    with tempfile.TemporaryDirectory() as folder:
        contender = servers.public_minepot(
            Path(folder), "--keep-matches", KEPT_MATCHES, limits=scene.limits, tls=scene.game.tls
        )
        with driving(contender, scene.game) as (server, driver):
            _prepare(server.port, scene)
            driver.join()
            driver.start()
            idle_bytes, before = server.memory_bytes(), Usage.so_far(server, driver)
            with ExitStack() as stack:
                for number in range(1, scene.addresses + 1):
                    stack.enter_context(_kept_busy(server.port, f"127.0.2.{number}", scene.burden, seconds))
                thread = stack.enter_context(ThreadPoolExecutor())
                probing = [thread.submit(scene.probe, server.port, seconds)] if scene.probe else []
                pongs_s = _time_pongs(driver, seconds)
            used = Usage.so_far(server, driver) - before
            lost = _missed_picks(driver) + driver.losses.total()
            if not (scene.game.tls or any(iter_matches(server.data, room="keepsake"))):
                lost += 1
            say(f"    {used.describe()}")
            figures = [
                Figure("median", "ms", percentile_ms(pongs_s, 50), limit=25),
                Figure("worst", "ms", percentile_ms(pongs_s, 100), limit=500),
                Figure("lost", "", lost, limit=0),
                Figure("growth", "MB", (server.peak_memory_bytes() - idle_bytes) / 1e6, limit=100),
                *[probe.result() for probe in probing],
            ]
    line = Line(
        scene.name,
        "; ".join(f"{figure.name} {figure.amount(figure.value)}" for figure in figures),
        target="; ".join(figure.target for figure in figures[_COMMON_FIGURES:]),
        missed=any(figure.missed for figure in figures),
    )
    say(f"    {line.ours}")
    return line


def _prepare(port: int, scene: Scene) -> None:
    if not scene.game.tls:
        match = join("keepsake") + request("add_bot") + request("start") + request("stop")
        Busy(port, QUIET_ADDRESS).ask(match, stay=False)
    for first in range(0, scene.idle_rooms, burdens.CONNECTIONS):
        others = Busy(port, f"127.0.1.{1 + first // burdens.CONNECTIONS}")
        numbers = range(first, min(first + burdens.CONNECTIONS, scene.idle_rooms))
        others.ask(*[join(f"idle{number}") for number in numbers], stay=False)


@contextmanager
def _kept_busy(port: int, address: str, burden: Callable[[Busy], None], seconds: float) -> Iterator[None]:
    """The address works in a process of its own, which cannot delay the players' stopwatch."""

    def work() -> None:
        ends_at, busy = time.monotonic() + seconds, Busy(port, address)
        burden(busy)
        busy.loop.run_for(ends_at - time.monotonic())
        say(f"    {address}: {', '.join(f'{count:,} {what}' for what, count in busy.counts.items())}")

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    try:
        yield
        if process.is_alive():
            say("    THE BUSY CLIENT WAS STILL SETTING UP: give a longer --duration")
        if process.exitcode:
            raise BenchmarkFailed("the busy client failed")
    finally:
        process.kill()
        process.join()


def _time_pongs(driver: Driver, seconds: float) -> list[float]:
    """The pings go on for a second longer than the busy client, whose sockets then all close at once."""
    seat, pongs_s, sent = driver.tables[0].seats[1], [], deque[float]()
    assert isinstance(seat, MinepotSeat)
    seat.on_timed_pong = lambda: pongs_s.append(time.monotonic() - sent.popleft())
    for _ in range(round((seconds + 1) * PINGS_PER_SECOND)):
        sent.append(time.monotonic())
        seat.send(request("ping", id=1))
        driver.loop.run_for(1 / PINGS_PER_SECOND)
    driver.loop.run_until(lambda: not sent, "the last pongs")
    return pongs_s


def _missed_picks(driver: Driver) -> int:
    """Count those that were refused, and those never sent because their round was already over."""
    if not driver.pick_latencies_s:
        raise BenchmarkFailed("the players made no pick")
    return driver.refusals.total() + driver.picks_overtaken
