import json
import signal
import subprocess
from contextlib import contextmanager, suppress
from xml.etree import ElementTree

import psutil
import pytest
from click import UsageError

from minepot.cli.load import command
from minepot.harness.children import minepot_command, run_server
from tests.deploy.support import write_certificates
from tests.support.operating import after_shell, started
from tests.support.sockets import PATIENCE_S, free_port, minepot, one_line_failure, posix_only, wait_until

PLAN = ("--rooms", 2, "--players", 3, "--ramp", "200ms", "--think", "100ms", "--hold", "50ms")
QUICK = (*PLAN, "--max-stall", "1m")  # a busy machine is no fault of the server


@contextmanager
def load_under_way(duration="2m", max_stall="1m"):
    """Yields a long test whose bots are all connected, with its server and its worker."""
    arguments = minepot_command("load", *PLAN, "--duration", duration, "--max-stall", max_stall, "--json")
    with started(arguments, stderr=subprocess.PIPE) as load:
        children = psutil.Process(load.pid).children
        wait_until(lambda: len(children()) == 2)
        server, worker = sorted(children(), key=lambda p: "serve" not in p.cmdline())
        wait_until(lambda: len(worker.net_connections("tcp")) == 6)
        yield load, server, worker


def ending_of(load, *children):
    output, errors = load.communicate(timeout=PATIENCE_S)
    assert not [child for child in children if child.is_running()]
    assert "Traceback" not in errors
    return load.returncode, json.loads(output)


@pytest.mark.long
def test_a_short_run_with_churn_passes_and_reports(tmp_path):
    report = tmp_path / "report.html"
    run = minepot(
        "load", *QUICK, "--duration", 4, "--processes", 2, "--churn", 4, "--json", "--report", report
    )
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    assert (result["passed"], result["lost"], result["plan"]["processes"]) == (True, 0, 2)
    assert result["rounds"] > 0
    assert result["drops"] == result["resumes"] > 0
    assert result["latency"]["join"]["count"] == 6 + result["late_joins"]
    assert result["server"]["peak_memory_mb"] > 10
    assert report.read_text(encoding="utf-8").count("<figure") == 8


@posix_only
@pytest.mark.long
def test_a_server_that_is_frozen_past_the_end_is_a_stall_in_the_timeline():
    with load_under_way("4s", max_stall="3s") as processes:
        load, server, _worker = processes
        server.suspend()
        with suppress(subprocess.TimeoutExpired):
            load.wait(5)  # this is the length of the freeze, and no wait for a condition
        server.resume()
        status, result = ending_of(*processes)
    assert (status, result["passed"]) == (1, False)
    assert max(stall["length_s"] for stall in result["stalls"]) > 3
    for timing, total in result["latency"].items():
        found = [latency for interval in result["timeline"] if (latency := interval["latency"][timing])]
        assert sum(latency["count"] for latency in found) == (total["count"] if total else 0)


@pytest.mark.long
def test_over_tls_with_a_password_a_missed_threshold_exits_1(tmp_path):
    write_certificates(tmp_path)
    ca, pem = tmp_path / "ca.pem", tmp_path / "minepot.pem"
    with run_server("--tls-cert", pem, "--tls-key", pem, "--password", "sesame") as (_, address):
        target = ("load", f"tls://{address.host_and_port}", "--tls-ca", ca, *QUICK, "--duration", 4)
        assert "--password" in one_line_failure(minepot(*target), 1)
        run = minepot(*target, "--password", "sesame", "--max-p99", "0.001ms")
    assert run.returncode == 1
    assert "over the limit of 0.001 ms" in run.stderr
    assert "6 of 6; 0 lost" in run.stdout
    assert "Server" not in run.stdout


def test_it_fails_at_once_where_no_server_answers():
    run = minepot("load", f"127.0.0.1:{free_port()}", "--duration", "1h", "--json")
    assert "No server answers" in one_line_failure(run, 1)


@pytest.mark.long
@pytest.mark.parametrize(("victim", "failure"), [(1, "The server ended"), (2, "A worker died")])
def test_a_dead_child_fails_the_test_and_the_other_is_ended(victim, failure):
    with load_under_way() as processes:
        processes[victim].kill()
        status, result = ending_of(*processes)
    assert status == 1
    assert failure in "".join(result["failures"])


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.long)])
def test_an_interrupted_test_reports_and_leaves_no_process(number):
    with load_under_way() as processes:
        processes[0].send_signal(number)
        status, result = ending_of(*processes)
    assert (status, result["interrupted"], result["failures"]) == (130, True, [])


@posix_only
@pytest.mark.long
def test_a_low_open_file_limit_is_raised_or_named():
    def under(limit):
        shell = after_shell(f"ulimit {limit}", "load", "--rooms", 15, "--duration", 3, "--think", "300ms")
        return subprocess.run(shell, capture_output=True, text=True, timeout=PATIENCE_S)

    assert "120 of 120" in under("-Sn 100").stdout
    assert "open-file limit of 100" in one_line_failure(under("-n 100"), 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--players 1", "range"),
        ("--duration 0", "--duration of"),
        ("--think 30s", "--think"),
        ("--churn 200%", "at most 100%"),
        ("--min-picks-per-s nan", "not a rate"),
        ("--rows 500", "rows must be 2 to 100"),
        ("--rooms 1000000", "at most 1,000,000"),
        ("--report no/such/folder.html", "Cannot write"),
    ],
)
def test_wrong_usage_is_refused_before_anything_starts(arguments, message):
    with pytest.raises(UsageError, match=message):
        command.main(arguments.split(), standalone_mode=False)


@pytest.mark.parametrize("flag", ["--max-p99", "--max-join-p99", "--max-reveal-p99"])
def test_a_threshold_without_a_unit_is_seconds_and_gets_a_warning(flag, capsys):
    assert 50 in command.make_context("load", [flag, "50ms"]).params.values()
    assert capsys.readouterr().err == ""
    assert 50_000 in command.make_context("load", [flag, "50"]).params.values()
    assert f"{flag} 50 means 50 seconds; for milliseconds, write 50ms" in capsys.readouterr().err


def test_a_test_that_cannot_begin_replaces_the_last_junit_file(tmp_path):
    junit = tmp_path / "load.xml"
    junit.write_text("<testsuites/>")
    one_line_failure(minepot("load", f"127.0.0.1:{free_port()}", "--junit", junit), 1)
    assert ElementTree.parse(junit).getroot().get("errors") == "1"
