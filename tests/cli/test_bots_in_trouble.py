"""`minepot bots` with a strategy, a room or a server that does not behave."""

import json
import signal
import socket
import subprocess

import pytest

from minepot.harness.children import run_child, run_server
from tests.support.entries import write_program
from tests.support.mock_server import ANN, READY, WELCOME
from tests.support.sockets import minepot, posix_only, wait_until

QUICK = ("--rows", 5, "--cols", 5, "--hold", 0)


def test_a_lone_bot_knows_that_it_is_host(connect):
    with run_server() as (_, address), run_child("bots", address, "--start", stdout=subprocess.PIPE) as bot:
        bot.process.stdout.readline()
        assert bot.process.stdout.readline().strip() == b"waiting for a second player"
        with run_child("bots", address):
            connect(address).join(spectator=True).until("round")


def test_a_bot_that_becomes_host_of_a_running_match_starts_the_next(connect):
    with run_server(*QUICK) as (_, address):
        watcher, ann = connect(address).join(spectator=True), connect(address).join(name="Ann")
        ann.send("add_bot")
        ann.send("configure", match_ms=1_000)
        with run_child("bots", address, "--start", "--think", 0, stdout=subprocess.PIPE) as bot:
            bot.process.stdout.readline()
            ann.send("start")
            ann.send("leave")
            watcher.until("match", lambda match: match["match"] == 2)


def test_a_program_plays_on_a_live_server(tmp_path):
    entry = write_program(tmp_path / "entry")
    with run_server(*QUICK) as (_, address):
        options = ("--count", 2, "--start", "--matches", 1, "--think", 0, "--move-time", "1m")
        done = minepot("bots", address, "--strategy", entry, *options)
    assert (done.returncode, done.stderr) == (0, "")
    assert "match 1 ended (cleared)" in done.stdout


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_gets_out_of_a_strategy_that_never_returns(tmp_path, connect, number):
    file = tmp_path / "stuck.py"
    file.write_text("def play(view, rng):\n    open(__file__ + '.began', 'w')\n    while True: pass")
    with run_server() as (_, address):
        watcher = connect(address).join(spectator=True)
        with run_child("bots", address, "--strategy", file, "--count", 2, "--start", "--think", 0) as bots:
            wait_until((tmp_path / "stuck.py.began").exists)
            bots.process.send_signal(number)
            assert bots.process.wait() == 0
            assert "Traceback" not in bots.read_stderr()
        assert not any(player.connected for player in watcher.synced().listed if player.bot)


def test_a_servers_words_stay_text_and_an_impossible_event_gets_one_line():
    host = {**ANN, "id": 2, "name": "Eve\x1b[2J"}
    greeting = [WELCOME, {"type": "roster", "host": 2, "total": 2, "players": [host, ANN]}]
    standings = {"match": 1, "reason": "time", "board": ["1*", "11"], "total": 2, "you": ANN}
    news = [
        {"type": "notice", "text": "Back\x1b[31m\nsoon"},
        {"type": "standings", **standings, "players": [host, ANN]},
        {"type": "standings", **standings, "players": []},
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        with (
            run_child("bots", address, "--start", stdout=subprocess.PIPE) as bots,
            listener.accept()[0] as connection,
            connection.makefile("rw", buffering=1) as wire,
        ):
            wire.readline()
            print(*map(json.dumps, greeting), sep="\n", file=wire, flush=True)
            print(*map(json.dumps, [READY, *news]), sep="\n", file=wire, flush=True)
            assert bots.process.stdout.read().decode().splitlines()[1:] == [
                "not the host, so cannot start: waiting for Eve[2J to start the match",
                "notice: Back[31m soon",
                "match 1 ended (time): Eve[2J leads with 0",
            ]
            assert bots.process.wait() == 1
            (line,) = bots.read_stderr().splitlines()
    assert "breaks the protocol" in line
