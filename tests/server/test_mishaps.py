"""What the machine, or a fault beside the rules, must not do to a game."""

import logging
import sqlite3
from contextlib import closing

from minepot.runtime.jobs import InlineJobs
from minepot.server.config import ServerConfig
from minepot.server.room.match import Match
from minepot.server.service import assemble
from minepot.server.steady_clock import SteadyClock
from minepot.server.storage.database import DATABASE_NAME
from minepot.server.storage.store import RETRY_S
from tests.support.memory import MINE, World
from tests.support.storage import StoredWorld


def broken(*arguments):
    raise ZeroDivisionError


def test_a_fault_in_an_observer_closes_no_room_and_spares_the_other_observers(caplog):
    heard = []
    world = World(observers=[broken, lambda state, facts: heard.extend(facts)])
    ann, _ = world.match()
    ann.pick(MINE)
    world.wait(20)
    assert (ann.view.you.score, world.server.counts.faults, len(heard)) == (5, 0, 5)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_fault_in_logging_or_storage_cannot_escape_the_fault_handler(tmp_path, monkeypatch):
    world = StoredWorld(tmp_path, observers=[broken])
    monkeypatch.setattr(logging.Logger, "handle", broken)
    ann, _ = world.match()
    monkeypatch.setattr(Match, "score_round", broken)
    monkeypatch.setattr(world.store, "keep", broken)
    world.wait(20)
    assert ann.last("bye")["code"] == "shutdown"
    assert (list(world.server.rooms), world.server.counts.faults) == (["main"], 1)


def test_the_games_clocks_skip_a_stall(world):
    world.server = assemble(SteadyClock(world.clock), ServerConfig(allow_fixed_boards=True), InlineJobs())
    ann, bob = world.match(match_ms=30_000)
    world.wait(5)
    world.clock.stall(60)
    world.wait(14.4)
    ann.pick(MINE)
    assert not bob.closed
    world.wait(1.2)
    assert (ann.view.you.score, ann.view.round) == (5, 2)


def test_a_held_write_lock_holds_up_no_match(tmp_path, caplog):
    world = StoredWorld(tmp_path / "data")
    hosts = [world.match(room=f"room{number}")[0] for number in range(5)]
    with closing(sqlite3.connect(world.folder / DATABASE_NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        for host in hosts:
            host.pick(MINE)
        world.wait(20)
        assert [host.view.round for host in hosts] == [2] * 5
    caplog.clear()
    world.wait(RETRY_S)
    restarted = world.after_a_crash()
    assert [restarted.resume(host).view.you.score for host in hosts] == [5] * 5


def test_the_write_ahead_log_shrinks_after_a_long_reader(tmp_path):
    world = StoredWorld(tmp_path)
    ann, _ = world.join(), world.join()
    log = tmp_path / f"{DATABASE_NAME}-wal"
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM rooms").fetchall()
        for _ in range(300):
            ann.do("start")
            ann.do("stop")
        assert log.stat().st_size > 9 * 2**20
    ann.do("start")
    ann.do("stop")
    assert log.stat().st_size <= 8 * 2**20


def test_a_match_whose_mines_were_shown_on_a_full_disk_does_not_reopen_after_a_crash(tmp_path, caplog):
    world = StoredWorld(tmp_path / "data")
    ann, _ = world.match()
    world.break_disk()
    ann.do("stop")
    caplog.clear()
    restarted = world.after_a_crash()
    back = restarted.resume(ann)
    assert (back.view.phase, back.view.standings.reason) == ("lobby", "stopped")
    restarted.join()
    back.do("start")
    assert restarted.after_a_crash().resume(ann).view.phase == "picking"


def test_a_fault_in_a_join_leaves_no_ghost_on_a_seat(tmp_path, monkeypatch, caplog):
    world = StoredWorld(tmp_path)
    keep, faults = world.store.keep, [broken]
    monkeypatch.setattr(world.store, "keep", lambda *arguments: (faults or [keep]).pop()(*arguments))
    assert world.connect().send("join", version=1)[-1]["code"] == "shutdown"
    assert world.join().view.total == 1
    caplog.clear()


def test_the_games_clock_fires_in_order_survives_a_fault_and_forgets_cancelled_calls(world, caplog):
    clock, fired = SteadyClock(world.clock), []
    for delay_s in (3, 0.1, 1, 0):
        clock.callLater(delay_s, lambda: fired.append(round(clock.seconds(), 3)))
    clock.callLater(0.2, broken)
    for _ in range(5_000):
        clock.callLater(86_400, broken).cancel()
    world.wait(4)
    assert fired == [0, 0.1, 1, 3]
    assert clock._calls == []
    caplog.clear()
    clock.stop()
    assert not world.clock.pending()
