"""What players are shown is on the disk first, and only their own room waits for it."""

import socket
import threading
import time

import pytest

from minepot.runtime.reactors import get_reactor
from minepot.server import sleep_watch
from minepot.server.config import ServerConfig
from minepot.server.net.listener import ListenError
from minepot.server.running import RunningServer
from minepot.server.storage.history import iter_matches, read_match
from minepot.server.storage.records import Ban
from minepot.server.storage.store import PATIENCE_S, RETRY_S, Store
from minepot.server.storage.thread import DiskThread
from minepot.server.storage.writer import Writer
from tests.support.memory import MINE, OTHER_MINE, OTHER_SAFE, SAFE
from tests.support.storage import SlowThread, StoredWorld


@pytest.fixture
def world(tmp_path):
    return StoredWorld(tmp_path / "data", thread=SlowThread())


def test_a_reveal_waits_for_the_disk_while_another_room_confirms_picks_at_once(world):
    (ann, bob), (cy, _) = world.match(hold_ms=0), world.match(room="den")
    ann.pick(MINE)
    world.thread.stalled = True
    assert [answer["type"] for answer in bob.pick(SAFE)] == ["picked", "picks"]
    assert bob.pick(OTHER_SAFE) == []  # its error would give away that the round is over
    assert bob.send("ping") == []
    assert cy.pick(MINE)[0]["type"] == "picked"
    assert world.after_a_crash().resume(ann).view.round == ann.view.round == 1

    world.thread.go_on()
    world.wait(0)
    order = ["picked", "reveal", "round", "error", "pong"]
    assert [kind for kind in bob.take() if kind in order] == order


def test_rooms_share_a_commit_and_one_that_keeps_changing_is_not_starved(world):
    world.thread.stalled = True
    first = world.join(room="den")
    later = [world.join(room=name) for name in ("den", "hall", "attic")]
    world.thread.finish_one()
    world.wait(0)
    assert [bool(peer.token) for peer in (first, *later)] == [True, False, False, False]
    world.thread.finish_one()
    world.wait(0)
    assert (all(peer.token for peer in later), world.thread.waiting) == (True, [])


def test_a_connection_whose_bye_is_waiting_has_no_say_over_its_seat(world):
    ann, _ = world.match()
    world.thread.stalled = True
    again = world.resume(ann)
    ann.pick(MINE)
    ann.drop()
    world.thread.go_on()
    world.wait(0)
    assert (again.synced().you.connected, again.view.pick) == (True, None)


def test_what_a_held_close_sets_off_comes_after_all_that_was_held(world):
    ann, _ = world.match()
    world.thread.stalled = True
    world.join()
    list(world.server.connections)[1].readConnectionLost()
    ann.pick(MINE)
    world.thread.go_on()
    world.wait(0)
    assert [kind for kind in ann.take() if kind in ("picked", "hold")] == ["picked", "hold"]


def test_a_server_that_stops_first_sends_what_was_waiting(world):
    ann, _ = world.match()
    world.thread.stalled = True
    ann.do("stop")
    world.after_a_stop()
    assert ann.take()[-2:] == ["standings", "bye"]


def test_a_disk_that_hangs_holds_a_room_only_so_long_and_loses_nothing(world, caplog):
    ann, _ = world.match()
    world.thread.stalled = True
    ann.do("stop")
    world.wait(PATIENCE_S)
    assert (ann.view.phase, world.store.failing) == ("lobby", True)
    caplog.clear()
    ann.do("start")
    world.thread.go_on()
    world.wait(0)
    assert (world.store.failing, len(list(iter_matches(world.folder)))) == (False, 1)
    assert world.after_a_crash().resume(ann).view.phase == "picking"


def test_a_server_killed_while_its_disk_hangs_does_not_reopen_a_round_that_was_revealed(world, caplog):
    ann, bob = world.match(hold_ms=0)
    world.thread.stalled = True
    ann.pick(MINE)
    bob.pick(SAFE)
    world.wait(PATIENCE_S)
    assert ann.view.round == 2
    caplog.clear()
    assert world.after_a_crash().resume(ann).view.phase == "lobby"


@pytest.mark.parametrize(("mended", "phase"), [(False, "lobby"), (True, "picking")])
def test_a_match_whose_reveal_was_not_stored_does_not_go_on(world, caplog, mended, phase):
    ann, _ = world.match()
    world.break_disk()
    ann.pick(MINE)
    world.wait(20)
    assert ann.view.round == 2
    caplog.clear()
    if mended:
        world.break_disk(False)
        world.wait(RETRY_S)
    assert world.after_a_crash().resume(ann).view.phase == phase


def test_only_the_stores_own_thread_commits_and_closes(tmp_path, world, monkeypatch):
    class Reactor:
        def callFromThread(self, action):
            pass

    threads = []
    for name in ("commit", "close"):
        method = getattr(Writer, name)

        def watched(*arguments, method=method, **named):
            threads.append(threading.current_thread())
            method(*arguments, **named)

        monkeypatch.setattr(Writer, name, watched)
    thread = DiskThread(Reactor())
    store = Store(tmp_path / "other", world.clock, thread=thread)
    assert store._writer._db.execute("PRAGMA synchronous").fetchone() == (2,)
    store.keep_bans([Ban("192.0.2.7/32", 0, None, None)])
    store.close()
    thread.close()
    assert len(threads) == 2
    assert threading.current_thread() not in threads


# Interruptions


@pytest.mark.parametrize("restart", [StoredWorld.after_a_crash, StoredWorld.after_a_stop])
@pytest.mark.parametrize(("down_s", "phase"), [(580, "picking"), (601, "lobby")])
def test_a_match_interrupted_for_over_ten_minutes_is_stopped_with_its_scores(world, restart, down_s, phase):
    ann, _ = world.match()
    ann.pick(MINE)
    world.wait(20)
    ann.do("pause", paused=True)
    world.wait(1_500)  # with no fact
    restarted = restart(world, down_s)
    view = restarted.resume(ann).view
    assert (view.phase, view.you.score) == (phase, 5)
    if phase == "lobby":
        assert (view.standings.reason, view.standings.cause) == ("stopped", "interrupted")
        assert [entry.match.cause for entry in iter_matches(restarted.folder)] == ["interrupted"]
        assert restarted.after_a_crash().resume(ann).view.standings == view.standings


def test_a_start_that_fails_does_not_shorten_the_interruption(tmp_path):
    world = StoredWorld(tmp_path, began_at=time.time() - 400)
    ann, _ = world.match()
    world.store.close()
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ListenError):
        RunningServer(
            get_reactor(), ServerConfig(), "127.0.0.1", taken.getsockname()[1], web_files=None, data=tmp_path
        )
    assert StoredWorld(tmp_path, began_at=time.time() + 400).resume(ann).view.phase == "lobby"


def test_only_one_long_sleep_of_the_computer_counts_as_an_interruption(world, monkeypatch):
    slept_s, wakings = 0, []
    monkeypatch.setattr(sleep_watch, "seconds_with_sleep", lambda: world.clock.seconds() + slept_s)
    sleep_watch.SleepWatch(world.clock, 600, lambda: wakings.append(slept_s))
    for nap_s in (590, 590, 601, 0):
        slept_s += nap_s
        world.wait(700)
    assert wakings == [590 + 590 + 601]


def test_a_server_that_nobody_is_in_sets_no_timer(world):
    world.join().do("leave")
    world.wait(61)
    assert world.clock.pending() == []


def test_a_clean_stop_keeps_the_rounds_clock_and_picks_even_of_those_who_were_away(world):
    ann, bob, cy = world.match(3)
    ann.pick(MINE)
    bob.pick(SAFE)
    bob.drop()
    world.wait(4)
    deserted = world.after_a_stop(30)
    deserted.wait(40)
    restarted = deserted.after_a_stop().after_a_crash()
    ann, bob, cy = (restarted.resume(peer) for peer in (ann, bob, cy))
    assert (cy.last("round")["round_ms"], cy.last("round")["match_ms"]) == (16_000, 176_000)
    assert (cy.view.pick, cy.all("picks")) == (None, [])
    assert bob.refusal("pick", **bob.pick_fields(OTHER_MINE)) == "already_picked"
    cy.pick(MINE)
    restarted.wait(3)
    assert [peer.view.you.score for peer in (ann, bob, cy)] == [3, -2, 3]
    assert restarted.after_a_crash().resume(ann).view.pick is None


@pytest.mark.parametrize("restart", [StoredWorld.after_a_crash, StoredWorld.after_a_stop])
def test_a_pause_outlives_the_server_and_still_ends_after_its_thirty_minutes(world, restart):
    ann, bob = world.match()
    world.wait(7)
    ann.do("pause", paused=True)
    world.wait(1_000)
    restarted = restart(world, 300)
    ann, bob = restarted.resume(ann), restarted.resume(bob)
    restarted.wait(499)
    assert (bob.last("paused")["paused"], bob.last("round")["round_ms"], bob.view.round) == (True, 13_000, 1)
    restarted.wait(1)
    assert bob.last("paused")["paused"] is False
    assert restarted.after_a_crash().resume(bob).all("paused") == []


def test_a_tiebreak_comes_out_the_same_through_crashes_and_stops(tmp_path):
    def play(name, restart):
        world = StoredWorld(tmp_path / name)
        peers = world.match(tiebreak=True, drop_in=True, hold_ms=0)
        peers.append(world.join("Late"))
        for cell, mine in [(MINE, True), (None, None), (OTHER_MINE, True), (SAFE, False)]:
            number = peers[0].view.round
            for peer in reversed(peers):
                world.wait(2)
                if cell and peer.view.you.role == "player":
                    peer.pick(cell, mine)
            while peers[0].view.round == number:
                world.wait(2)
            if restart:
                world = restart(world)
                peers = [world.resume(peer) for peer in peers]
        peers[0].do("stop")
        entry, rounds = read_match(world.folder, 1)
        shown = [(player.name, player.rank, player.time_ms) for player in peers[0].view.standings.players]
        assert shown == [(player.name, player.rank, player.time_ms) for player in entry.match.players]
        restored = world.after_a_crash().resume(peers[0]).view.standings
        assert shown == [(player.name, player.rank, player.time_ms) for player in restored.players]
        return shown, [(each.length_ms, each.took_ms) for each in rounds]

    shown, rounds = undisturbed = play("undisturbed", None)
    assert shown == [("p2", 1, 32_000), ("p1", 2, 38_000), ("Late", 3, 44_000)]
    assert rounds[0] == (20_000, (4_000, 6_000))
    assert play("crashes", StoredWorld.after_a_crash) == undisturbed
    assert play("stops", StoredWorld.after_a_stop) == undisturbed
