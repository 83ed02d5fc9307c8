"""`minepot serve` as a real process."""

import json
import os
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from minepot.harness.children import minepot_command, run_server
from tests.support.operating import SERVE, after_shell, get, metrics_url, operated, samples, started
from tests.support.programs import cannot_run
from tests.support.sockets import is_alive, listening_at, minepot, one_line_failure, posix_only, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_says_bye_exits_0_and_ends_the_odds_worker(connect, number):
    with run_server("--round", "2s") as (server, address):
        ann = connect(address).join(name="Ann")
        ann.send("add_bot", strategy="expert")
        ann.send("start")
        ann.until("reveal", lambda reveal: reveal["calls"])
        workers = psutil.Process(server.process.pid).children()
        server.process.send_signal(number)
        assert ann.until("bye")["code"] == "shutdown"
        assert server.process.wait() == 0
        assert workers
        assert wait_until(lambda: not any(map(is_alive, workers)))
        log = server.read_stderr()
    assert "Ann (#1) joined" in log
    assert "match 1 started" in log
    assert "Traceback" not in log


@posix_only
def test_sigint_stops_a_server_that_a_script_put_in_the_background():
    with subprocess.Popen(after_shell('trap "" INT', *SERVE), stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()


def test_mistakes_get_one_line(tmp_path):
    (tmp_path / "m.toml").write_text("prot = 1")
    with run_server("--data", tmp_path / "data") as (_, address):
        for options, status, message in [
            (("--port", address.port), 1, f"Port {address.port} is in use"),
            (("--metrics-port", address.port), 1, f"Port {address.port} is in use"),
            (("--data", tmp_path / "data"), 1, "Another server is using"),
            (("--data", tmp_path / "m.toml"), 2, "Cannot use"),
            (("--host", "a..b"), 1, "is not an address of this machine"),
            (("--auto-start", 1), 2, "auto_start must be"),
            (("--auto-start", 10**20), 2, "auto_start must be"),
            (("--config", tmp_path / "m.toml"), 2, "m.toml: unknown key 'prot'"),
            (("--tls-cert", "cert.pem"), 2, "--tls-key"),
        ]:
            assert message in one_line_failure(minepot(*SERVE, *options), status)


def test_rude_clients_leave_no_traceback_and_others_play_on(connect):
    with run_server() as (server, address):
        ann, bob = connect(address).join(), connect(address).join()
        ann.send("start")
        bob.until("round")
        for rudeness, code in [(b"x" * 20_000, "too_long"), (b"\xff{[\n" * 3000, "too_fast")]:
            rude = connect(address)
            rude.socket.sendall(rudeness)
            assert [message["code"] for message in iter(rude.read, None)][-1] == code
        half_closed = connect(address)
        half_closed.send("ping", id=1)
        half_closed.socket.shutdown(socket.SHUT_WR)
        assert list(iter(half_closed.read, None)) == [{"type": "pong", "id": 1}]
        bob.pick(*bob.view.hidden_cells[0])
        assert bob.until("picked")["round"] == 1
        assert "Traceback" not in server.read_stderr()


def test_behind_a_proxy_a_bad_header_is_one_log_line(connect):
    with run_server("--proxy-protocol") as (server, address):
        for header in (
            b'{"type":"ping"}\n',
            b"PROXY TCP4 10.0.0.1 10.0.0.2 x y\r\n",
            b"PROXY TCP4 \xff b 1 2\r\n",
        ):
            wire = connect(address)
            wire.socket.sendall(header)
            assert wire.read() is None
        wire = connect(address)
        wire.socket.sendall(b"PROXY TCP4 10.0.0.1 10.0.0.2 1 2\r\n")
        assert wire.join().view.you.address == "10.0.0.1"
        log = server.read_stderr()
    assert log.count("--proxy-protocol") == 1
    assert "Traceback" not in log


@pytest.mark.parametrize("header", [b"", b"PROXY TCP4 10.0.0.1 10.0.0.2 1 2\r\n"])
def test_requests_sent_just_before_a_close_are_finished(connect, header):
    with run_server(*["--proxy-protocol"] * bool(header)) as (server, address):
        wire = connect(address)
        wire.socket.sendall(header)
        wire.join(name="Ann").socket.sendall(b'{"type":"ping"}\n' * 50 + b'{"type":"leave"}\n')
        wire.close()
        ending = wait_until(lambda: re.search(r"Ann \(#1\) (left|disconnected)", server.read_stderr()))
    assert ending[1] == "left"


def test_a_client_that_never_reads_is_dropped(connect):
    with run_server() as (server, address):
        ann, deaf = connect(address).join(), connect(address).join()
        for _ in range(300):
            ann.send("add_bot")
        ann.synced()
        deaf.socket.sendall(b'{"type":"list_players","offset":0,"limit":500}\n' * 900)
        ann.until("roster", lambda roster: not roster["players"][1]["connected"])
        assert "too_slow" in server.read_stderr()


@posix_only
def test_past_the_open_file_limit_clients_are_told_server_full(connect):
    with started(after_shell("ulimit -n 70", *SERVE), stderr=subprocess.DEVNULL) as server:
        address = listening_at(server)
        assert [connect(address).join().view.total for _ in range(6)] == [1, 2, 3, 4, 5, 6]
        assert connect(address).read()["code"] == "server_full"


def test_ipv6_and_a_password_from_the_environment_that_is_never_logged(connect):
    if not socket.has_dualstack_ipv6():
        cannot_run("this machine has no IPv6")
    command = minepot_command("serve", "--host", "::1", "--port", 0, "--log-format", "json")
    environment = {**os.environ, "MINEPOT_PASSWORD": "sesame"}
    with started(command, stderr=subprocess.PIPE, env=environment) as server:
        address = listening_at(server)
        assert "needs a password" in one_line_failure(minepot("bots", address), 1)
        assert connect(address).join(name="安", password="sesame").view.you.address == "::1"
        server.terminate()
        log = server.stderr.read()
    entry = json.loads(log.splitlines()[0])
    assert (entry["room"], entry["message"]) == (
        "main",
        "main: 安 (#1) joined from ::1",
    )
    assert "sesame" not in log


def test_metrics_and_health(connect):
    with run_server("--metrics-port", 0) as (server, address):
        url = metrics_url(server.process)
        ann, bob = connect(address).join(room="den"), connect(address).join(room="den")
        ann.send("start")
        ann.until("round")
        ann.pick(*ann.view.hidden_cells[0])
        ann.synced()
        bob.send("stop")
        bob.send("leave")
        list(iter(bob.read, None))
        found = wait_until(lambda: (now := samples(url))["minepot_reactor_lag_seconds_count",] and now)
        assert json.loads(get(f"{url}/health")) == {"status": "ok", "storage": "off"}
    expected = {
        ("minepot_connections",): 1,
        ("minepot_rooms",): 2,
        ("minepot_picks_total",): 1,
        ("minepot_refusals_total", "not_host"): 1,
        ("minepot_drops_total", "left"): 1,
        ("minepot_storage_failures_total",): 0,
        ("minepot_log_lines_dropped_total",): 0,
        ("minepot_addresses_waiting",): 0,
        ("minepot_matches_total", "cleared"): 0,
        ("minepot_matches_total", "time"): 0,
        ("minepot_matches_total", "stopped"): 0,
    }
    assert url.startswith("http://127.0.0.1:")
    assert {key: found[key] for key in expected} == expected


@linux_only
def test_with_a_full_disk_matches_go_on_and_the_failure_is_logged_and_counted(connect, tmp_path):
    with operated(tmp_path, "--round", "100ms", "--match", "500ms") as server:
        process = psutil.Process(server.process.pid)
        ann, _ = connect(server.address).join(), connect(server.address).join()
        process.rlimit(psutil.RLIMIT_FSIZE, (4096, psutil.RLIM_INFINITY))
        ann.send("start")
        assert ann.until("standings")["reason"] == "time"
        assert samples(server.url)["minepot_storage_failures_total",] > 0
        assert "storage failed" in server.read_log()
        assert server.health()["storage"] == "failing"
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        wait_until(lambda: server.health()["storage"] == "ok")
        assert len(json.loads(minepot("history", "--data", tmp_path, "--json").stdout)) == 1


@linux_only
def test_stopping_on_a_full_disk_says_what_was_not_saved_and_exits_1(connect, tmp_path):
    with operated(tmp_path) as server:
        ann, _ = connect(server.address).join(room="den"), connect(server.address).join(room="den")
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (8192, psutil.RLIM_INFINITY))
        ann.send("start")
        ann.send("stop")
        ann.until("standings")
        server.admin("ban", "192.0.2.7")
        server.process.terminate()
        assert server.process.wait() == 1
        (entry,) = server.logged("not_saved")
    for loss in ("changes in den", "finished matches (1)", "the bans"):
        assert loss in entry["message"]


@pytest.mark.parametrize("hosted", [True, False])
def test_the_big_screens_links_come_after_the_others(tmp_path, hosted):
    (tmp_path / "m.toml").write_text(f"[rooms.main]\nhosted = {json.dumps(hosted)}")
    with run_server("--config", tmp_path / "m.toml") as (server, address):
        lines = [server.process.stdout.readline().decode().strip() for _ in range(3)]
        link = f"http://{address.host_and_port}/"
        assert lines[1:] == [f"in a browser: {link}", f"on a big screen: {link}main?screen"]
        assert get(f"{link}main?screen") != get(link)
        server.process.terminate()
        rest = server.process.stdout.read().decode().splitlines()
    host_line = f"on a big screen, as the host: {link}main?screen=host"
    assert [line.partition("#key=")[0] for line in rest] == [host_line] * hosted


def test_the_public_link_is_the_one_that_is_printed():
    with run_server("--public-url", "https://example.org/mines") as (server, _):
        lines = [server.process.stdout.readline().decode().strip() for _ in range(3)]
    link = "https://example.org/mines/"
    assert lines[1:] == [f"in a browser: {link}", f"on a big screen: {link}main?screen"]


def test_history_lists_and_replays_a_real_match_while_the_server_runs(tmp_path):
    def history(*options):
        return minepot("history", "--data", tmp_path, *options)

    with run_server("--data", tmp_path, "--rows", 4, "--cols", 4, "--hold", 0) as (_, address):
        assert history().stdout == "No finished matches.\n"
        play = ("--count", 3, "--name", "小明 #", "--think", 0, "--start", "--matches", 2)
        assert minepot("bots", f"{address}/den", *play).returncode == 0
        listed = json.loads(history("--json").stdout)
        assert [(entry["id"], entry["room"], len(entry["players"])) for entry in listed] == [
            (1, "den", 3),
            (2, "den", 3),
        ]
        best = listed[1]["players"][0]
        assert f"{best['score']:+}  {best['name']}" in history("--last", 1).stdout
        (tmp_path / "real.match").write_text(history("--script", 2).stdout, "utf-8")
    assert minepot("script", tmp_path / "real.match").returncode == 0
    assert "No stored match" in one_line_failure(history("--script", 3), 2)
    assert "No readable" in one_line_failure(minepot("history", "--data", tmp_path / "elsewhere"), 2)
