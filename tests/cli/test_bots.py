"""Whole matches between real processes over TCP."""

import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from minepot.harness.children import run_child, run_server
from tests.support.sockets import free_port, minepot, one_line_failure, posix_only

EXAMPLE = Path(__file__).parents[2] / "examples" / "corner_bot.py"
QUICK = ("--rows", 5, "--cols", 5, "--hold", 0)


def test_a_match_goes_on_when_a_bot_process_is_killed_mid_round(connect):
    with run_server(*QUICK, "--round", "10m", "--match", "1h") as (server, address):
        ann = connect(address).join(name="Ann")
        with (
            run_child("bots", address, "--name", "Doomed", "--think", 0) as doomed,
            run_child(
                "bots", address, "--strategy", f"{EXAMPLE}:near_the_corner", "--think", 0, "--matches", 1
            ) as other,
        ):
            ann.until("roster", lambda roster: roster["total"] == 3)
            ann.send("configure", hold_ms=60_000)
            ann.send("start")
            ann.until("round")
            ann.pick(*ann.view.hidden_cells[0])
            ann.until("hold")
            assert len(ann.view.calls) == 3
            doomed.process.kill()
            ann.until("picks", lambda picks: len(picks["calls"]) == 2)
            ann.send("stop")
            ann.until("standings")
            assert other.process.wait() == 0
        assert "Traceback" not in server.read_stderr()
    assert {p.name: p.connected for p in ann.view.standings.players} == {
        "Ann": True,
        "Doomed": False,
        "Bot": True,
    }


def test_the_others_clear_the_board_after_a_process_that_had_not_picked_is_killed(connect):
    with run_server(*QUICK, "--round", "10m", "--match", "1h", "--auto-start", 3) as (_, address):
        watcher = connect(address).join(spectator=True)
        with (
            run_child("bots", address, "--name", "Doomed", "--think", "5m", "--seed", 1) as doomed,
            run_child("bots", address, "--count", 2, "--think", 0, "--matches", 1) as others,
        ):
            watcher.until("round")
            doomed.process.kill()
            standings = watcher.until("standings")
            assert others.process.wait() == 0
    assert standings["reason"] == "cleared"
    assert [(p["connected"], p["score"]) for p in standings["players"] if p["name"] == "Doomed"] == [
        (False, 0)
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="select() cannot hold 1,000 sockets")
@pytest.mark.long
def test_1000_bots_all_pick_in_every_round_and_the_server_stays_under_100_mb(connect):
    with run_server("--rows", 30, "--cols", 30, "--hold", "100ms", "--round", "2m") as (server, address):
        watcher, callers, peak = connect(address).join(spectator=True), [], 0
        with run_child(
            "bots", address, "--count", 1000, "--start", "--matches", 1, "--think", "300ms"
        ) as bots:
            while (message := watcher.read())["type"] != "standings":
                if message["type"] != "pong":
                    watcher.send("ping")
                if message["type"] == "reveal":
                    callers.append(sum(safe + mine for _, _, safe, mine in message["tallies"]))
                    peak = max(peak, psutil.Process(server.process.pid).memory_info().rss)
            assert bots.process.wait() == 0
    assert (message["reason"], message["total"], set(callers)) == ("cleared", 1000, {1000})
    assert peak < 100_000_000


def test_a_failing_strategy_is_reported_once_while_the_others_play_and_the_exit_is_1(tmp_path):
    (tmp_path / "odd.py").write_text(
        "def play(view, rng):\n    assert view.you.id > 1, 'first'\n    return *view.hidden_cells[0], True\n"
    )
    with run_server("--round", "200ms", "--match", "1s") as (_, address):
        result = minepot(
            "bots", address, "--count", 2, "--strategy", f"{tmp_path}/odd.py:play", "--start", "--matches", 1
        )
    assert (result.returncode, result.stderr) == (
        1,
        "minepot: the strategy failed: AssertionError: first (at odd.py:2)\n",
    )
    assert "match 1 ended" in result.stdout


def test_the_same_seeds_play_the_same_match():
    def play():
        with run_server(*QUICK, "--seed", 5) as (_, address):
            return minepot(
                "bots", address, "--count", 3, "--think", 0, "--start", "--matches", 2, "--seed", 5
            ).stdout.splitlines()[1:]

    first = play()
    assert len(first) == 2
    assert first == play()


@posix_only
def test_start_waits_for_the_host_and_ctrl_c_frees_the_seats(connect):
    with run_server() as (_, address):
        ann = connect(address).join(name="Ann")
        with run_child("bots", address, "--count", 2, "--start", stdout=subprocess.PIPE) as bots:
            assert b"2 bots joined" in bots.process.stdout.readline()
            assert b"waiting for Ann" in bots.process.stdout.readline()
            bots.process.send_signal(signal.SIGINT)
            assert (bots.process.wait(), bots.read_stderr()) == (0, "")
        assert ann.synced().total == 1


def test_bots_start_again_after_their_match_is_lost_and_outlive_their_reader(connect):
    port = free_port()
    with run_server("--hold", "1m", port=port) as (first, address):
        watcher = connect(address).join(spectator=True)
        options = ("--count", 2, "--start", "--matches", 2, "--think", 0)
        with run_child("bots", address, *options, stdout=subprocess.PIPE) as bots:
            watcher.until("round")
            bots.process.stdout.close()
            first.process.kill()
            first.process.wait()
            with run_server(*QUICK, port=port):
                assert bots.process.wait() == 0
            assert "joined afresh" in bots.read_stderr()
            assert "Traceback" not in bots.read_stderr()


def test_mistakes_get_one_line():
    with run_server("--password", "right", "--max-connections", 2) as (_, address):
        for arguments, status, message in [
            ((f"127.0.0.1:{free_port()}", "--count", 99), 1, "No server answers"),
            ((address, "--password", "wrong", "--count", 99), 1, "Wrong password"),
            ((address, "--password", "right", "--count", 9), 1, "limit of 2 connections"),
            ((address, "--count", 10**9), 1, "open-file limit"),
            (("a b",), 2, "is not an address"),
            (("--strategy", "clever"), 2, "no strategy 'clever'"),
        ]:
            assert message in one_line_failure(minepot("bots", *arguments), status)


@pytest.mark.long
def test_a_finalist_that_dies_does_not_stop_its_rival(tmp_path):
    (tmp_path / "ann.py").write_text("import os\ndef play(view, rng): os._exit(7)")
    finalists = (
        "--strategy",
        tmp_path / "ann.py",
        "--strategy",
        "casual",
        "--start-time",
        "1m",
        "--move-time",
        "1m",
    )
    with run_server(*QUICK, "--round", "1s", "--match", "10s") as (_, address):
        done = minepot("bots", address, *finalists, "--start", "--matches", 1, "--think", 0)
    assert "ann.py failed: it ended with status 7" in done.stderr
    assert (done.returncode, "match 1 ended" in done.stdout) == (1, True)
