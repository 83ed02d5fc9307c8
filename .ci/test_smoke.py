"""The main jobs, each once, through the `minepot` that is installed beside this Python.

Between them they use every dependency. They need only pytest, and a copy of `examples` in the working folder.
"""

import json
import shutil
import subprocess
import sysconfig
from urllib.request import ProxyHandler, build_opener

import landlockpy
import pytest

MINEPOT = shutil.which("minepot", path=sysconfig.get_path("scripts"))
PATIENCE_S = 240
NAME = "扫雷"
# Only a Linux with Landlock can confine a contest's entries.
TRUST = () if landlockpy.supported() else ("--trust-entries",)


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("MINEPOT_HOME", str(tmp_path / "home"))


def minepot(*arguments, typed=""):
    command = [MINEPOT, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=PATIENCE_S)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


def get(url):
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE_S) as response:
        return response.headers.get_content_type(), response.read().decode()


def test_demo():
    assert "Leaderboard" in minepot("demo")


def test_script():
    assert " passed, 0 failed in " in minepot("script", "examples")


def test_solo(tmp_path):
    board = tmp_path / "board.mbf"
    board.write_bytes(bytes([3, 2, 0, 1, 2, 0]))
    assert "You win" in minepot("solo", "--board", board, typed="a1 c2\n")


def test_odds():
    assert json.loads(minepot("odds", "-", "--mines", 1, "--json", typed="1.\n11\n"))["odds"][0] == [None, 1]


def test_solve():
    solvers = json.loads(minepot("solve", "--level", "easy", "--games", 4, "--processes", 2, "--json"))
    assert {solver["games"] for solver in solvers} == {4}


def test_arena():
    seats = json.loads(minepot("arena", "--matches", 4, "--processes", 2, "--json"))
    assert [seat["matches"] for seat in seats] == [4, 4, 4]


def test_contest(tmp_path):
    entries = tmp_path / "entries"
    entries.mkdir()
    shutil.copy("examples/contest/python_starter.py", entries / f"{NAME}.py")
    patient = ("--start-time", "2m", "--move-time", "1m", *TRUST)
    printed = minepot("contest", entries, "--yardstick", "random", "--matches", 2, *patient, "--json")
    assert {entry["name"] for entry in json.loads(printed)} == {NAME, "random"}


@pytest.mark.skipif(not TRUST, reason="this system can confine entries")
def test_a_contest_that_cannot_confine_says_why():
    done = subprocess.run([MINEPOT, "contest", "examples/contest"], capture_output=True, encoding="utf-8")
    assert done.returncode == 2
    assert "cannot be confined, as" in done.stderr


def test_load(tmp_path):
    report = tmp_path / "report.html"
    plan = ("--rooms", 2, "--players", 2, "--duration", "3s", "--think", "100ms")
    minepot("load", *plan, "--max-stall", "1m", "--report", report)
    assert "<svg" in report.read_text("utf-8")


class Server:
    PASSWORD = "pa$$word%PATH%"

    def __init__(self, process, data):
        self.process = process
        self.data = data
        self.address = process.stdout.readline().split()[-1]
        self.metrics = next(line for line in process.stdout if line.startswith("metrics at")).split()[-1]

    def admin(self, *order):
        return minepot("admin", "--data", self.data, *order)


@pytest.fixture
def server(tmp_path):
    """With a password that must reach it whole: it comes by file here, and by flag to the bots."""
    config = tmp_path / "minepot.toml"
    config.write_text(f"password = '{Server.PASSWORD}'\n")
    data = tmp_path / NAME
    options = "--host 127.0.0.1 --port 0 --metrics-port 0 --rows 5 --cols 5 --hold 0"
    command = [MINEPOT, "serve", "--config", str(config), "--data", str(data), *options.split()]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield Server(process, data)
        finally:
            process.kill()


def test_the_page_is_served(server):
    assert get(f"http://{server.address}/den")[0] == "text/html"
    assert get(f"http://{server.address}/assets/app.js")[0] == "text/javascript"
    assert "雷" in get(f"http://{server.address}/den")[1]
    assert "<svg" in get(f"http://{server.address}/assets/qr.svg?link=http://{server.address}/")[1]


def test_a_match_is_played_by_link_then_kept_replayed_and_reviewed(server, tmp_path):
    bots = ("--count", 2, "--name", NAME, "--think", 0, "--start", "--matches", 1)
    played = minepot("bots", f"http://{server.address}/den", "--password", Server.PASSWORD, *bots)
    assert "match 1 ended (cleared)" in played
    assert NAME in played
    assert "minepot_" in get(server.metrics)[1]

    server.admin("backup", tmp_path / "copy.db")
    assert NAME.encode() in (tmp_path / "copy.db").read_bytes()
    server.admin("drain")
    assert server.process.wait(PATIENCE_S) == 0

    assert NAME in minepot("history", "--data", server.data)
    script = tmp_path / "played.match"
    minepot("history", "--data", server.data, "--script", 1, "--out", script)
    assert "1 passed" in minepot("script", script)
    page = tmp_path / "review.html"
    minepot("review", script, "--out", page)
    assert page.read_text("utf-8").lower().startswith("<!doctype html>")
    assert NAME in minepot("review", 1, "--data", server.data)
