"""The server benchmark's driver and table, at a size that measures nothing."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark needs Linux", allow_module_level=True)

from benchmarks.server import publish, servers
from benchmarks.server.driver import Driver, Game
from benchmarks.server.line_seats import MinepotSeat
from benchmarks.server.measure import driving, play_rounds
from benchmarks.server.results import Figure, markdown_table

GAME = Game(rooms=1, players=4, side=4, pick_within_s=0.02)


def test_the_driver_plays_through_matches_and_churn():
    with driving(servers.minepot(), GAME) as (_, driver):
        driver.join()
        driver.start()
        play_rounds(driver, 20)
        (table,) = driver.tables
        # The host may read of round 20 before another seat has read that its last pick was confirmed.
        driver.loop.run_until(lambda: len(driver.pick_latencies_s) >= 19 * 4, "every pick to be confirmed")
        assert (driver.picks_overtaken, driver.refusals) == (0, {})
        assert table.turn[0] > 1
        table.seats[1].drop_and_resume()
        table.seats[2].leave_and_be_replaced()
        driver.loop.run_until(lambda: driver.joined == 6 and table.seats[2].may_pick, "both to play again")
        assert driver.losses == {}


@pytest.mark.parametrize("size", [1, 7, 14, 1_000])
def test_the_driver_finds_its_lines_however_they_are_split(size):
    skipped = b'{"type":"picks","tallies":[' + b"[1,2,3,4]," * 20 + b"[]]}\n"
    stream = (skipped + b'{"type":"error","code":"bad_cell"}\n') * 3
    driver = Driver(GAME, MinepotSeat, port=0)
    for start in range(0, len(stream), size):
        driver.tables[0].seats[1].receive(stream[start : start + size])
    assert driver.refusals == {"bad_cell": 3}


def test_publishing_replaces_only_the_workloads_that_ran(tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "DOCS", tmp_path)
    page = tmp_path / "performance.md"
    page.write_text(f"before\n\n{markdown_table([])}\n\nafter\n", encoding="utf-8")
    publish.publish({"15,000 in rooms of 8": [Figure("p99", "ms", 60, limit=50), Figure("CPU", "%", 40)]})
    for value in (400, 100):
        publish.publish({"one room of 10,000": [Figure("CPU", "µs", value, (("small", 200),), limit=1.5)]})
    lines = [" ".join(line.split()) for line in page.read_text(encoding="utf-8").splitlines()]
    assert lines[0] == "before"
    assert lines[4:] == [
        "| one room of 10,000 | CPU | 100 µs | small: 200 µs | ≤ 1.5× | 0.50×, met |",
        "| 15,000 in rooms of 8 | p99 | 60 ms | | ≤ 50 ms | **missed** |",
        "| | CPU | 40 % | | | |",
        "",
        "after",
    ]
