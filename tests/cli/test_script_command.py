import json
import signal
import socket
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from minepot.harness.children import minepot_command, run_server
from minepot.harness.script.live import LiveServer, why_not_live
from minepot.harness.script.parser import read_script
from minepot.harness.script.steps import Wait, WaitUntil
from tests.support.sockets import minepot, posix_only

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.match"))


@pytest.fixture
def script(tmp_path):
    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.match").write_text(text, encoding="utf-8")
        return minepot("script", *arguments, cwd=tmp_path)

    return run


@pytest.fixture(scope="module")
def server():
    with run_server("--allow-fixed-boards") as (_, address):
        yield address


def verdicts(done):
    return [tuple(line.split()[:2]) for line in done.stdout.splitlines() if line.endswith(" s)")]


def test_a_folder_gets_a_line_for_each_script_a_summary_and_junit_xml(script, tmp_path):
    done = script(
        ".", "--junit", "out/report.xml", a="小明 joins", b='"<&\ufffe" joins\nexpect round 9', c="x jions"
    )
    assert verdicts(done) == [("PASS", "a.match"), ("FAIL", "b.match"), ("ERROR", "c.match")]
    assert done.stdout.splitlines()[-1].startswith("1 passed, 1 failed, 1 not run in ")
    assert (done.returncode, done.stderr) == (
        2,
        "minepot: c.match:1: unknown word 'jions'; did you mean 'joins'?\n",
    )
    suite = ElementTree.parse(tmp_path / "out" / "report.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["error"]]
    assert "found:    round 0" in suite.find("testcase/failure").text


def test_the_status_is_0_for_a_pass_and_1_for_a_failure(script):
    passed = script("a.match", "--verbose", a="ann joins")
    assert passed.returncode == 0
    assert "to ann: welcome" in passed.stdout
    assert script("a.match", a="ann joins\nann starts").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "has no .match files"),
        (["missing.match"], "missing.match: cannot be read"),
        (["--junit", "a.match", "b.match"], "would overwrite the script"),
    ],
)
def test_wrong_usage_is_one_line(script, arguments, message):
    done = script(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def suits_real_time(path):
    steps = read_script(path)
    waits = any(isinstance(step.action, Wait | WaitUntil) for step in steps)
    return not (why_not_live(steps, LiveServer.parse("localhost")) or waits)


def test_the_examples_that_need_no_clock_pass_over_tcp(script, server):
    suited = list(filter(suits_real_time, EXAMPLES))
    done = script("--server", server, *suited)
    assert done.stdout.splitlines()[-1].startswith(f"{len(suited)} passed, 0 failed"), done.stdout
    assert len(suited) >= 25


@pytest.mark.long
def test_over_tcp_waits_are_real_expectations_are_retried_and_a_seed_is_an_error(script, server):
    match = "set match 1s\nann joins\nbob joins\nann starts\n"
    files = {"a": match + "expect ended time", "b": match + "wait 1s\nann starts", "c": "seed 1\nann joins"}
    done = script("--server", server, ".", **files, d="ann joins\nexpect ann score 1")
    assert [verdict for verdict, _ in verdicts(done)] == ["PASS", "PASS", "ERROR", "FAIL"]
    assert "c.match:1: a live server cannot be seeded" in done.stderr


def test_a_named_room_is_shared_and_is_left_without_seats(script, server):
    first = "set round 7s\nann joins\nbob joins\nbob disconnects"
    second = "bob joins\nexpect seats 1\nexpect setting round 7s"
    assert script("--server", f"{server}/main", ".", a=first, b=second).returncode == 0


def test_a_scripts_own_room_starts_from_the_default_settings_and_a_named_one_does_not(script):
    text = (
        "set hold 1s\nann joins\nbob joins\nexpect setting auto_start off\nexpect setting rows 9\nann starts"
    )
    with run_server("--auto-start", 2, "--size", "large", "--odds") as (_, address):
        own = script(
            "--server", address, "a.match", a=f"{text}\nexpect setting hold 1s\nexpect setting odds off"
        )
        named = script("--server", f"{address}/club", "b.match", b="ann joins\nexpect setting auto_start 2")
    assert own.returncode == 0, own.stdout
    assert named.returncode == 0, named.stdout


def test_a_server_may_want_a_password_and_refuse_fixed_boards(script):
    with run_server("--password", "sesame") as (_, address):
        refused = script("--server", address, "a.match", a="ann joins")
        done = script("--server", address, "--password", "sesame", ".", b="board\n  o*\n  ..\nann joins")
    assert refused.returncode == 1
    assert "needs a password" in refused.stdout
    assert verdicts(done) == [("PASS", "a.match"), ("FAIL", "b.match")]
    assert "--allow-fixed-boards" in done.stdout


def test_with_no_server_it_stops_at_the_first_script(script, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        done = script("--server", address, "--junit", "r.xml", ".", a="ann joins", b="ann joins")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert ElementTree.parse(tmp_path / "r.xml").getroot().get("errors") == "2"


@posix_only
def test_ctrl_c_over_tcp_is_not_a_pass_and_stops_the_match(script, server, tmp_path):
    match, room = "ann joins\nbob joins\nann starts\n", f"{server}/cut-short"
    (path := tmp_path / "a.match").write_text(match + "wait 1h")
    command = minepot_command("script", "--server", room, "--verbose", "--junit", tmp_path / "r.xml", path)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "wait 1h" in line)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert ("PASS" in output, errors, process.returncode) == (False, "", 130)
    assert "before this script had finished" in ElementTree.parse(tmp_path / "r.xml").find(".//error").text
    assert verdicts(script("--server", room, "b.match", b=match)) == [("PASS", "b.match")]


def test_a_failed_order_can_be_run_alone(script):
    done = script("a.match", a="together\n  ann joins\n  bob joins\nexpect ann host")
    assert "2 of 2; to run only this one: minepot script a.match --order 2" in done.stdout
    assert [script("a.match", "--order", order).returncode for order in (1, 2, 3)] == [0, 1, 2]


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_races_freezes_and_lags_work_on_a_live_server(script, server, scheme):
    text = """
        board
          o*..*
          .....
        set hold 0s
        p1 joins
        together
          p2..p3 joins
        p1 lags 200ms
        p2 freezes
        together
          p1 starts
          p2..p3 starts fails not_host
        expect p2 gets no round
        p2 thaws
        wait until p2 gets round
        p3 freezes
        together
          p1..p3 picks B1 mine
        wait until tally B1 0 2
        p3 thaws
        wait until p1..p3 score 2 within 30s
        p2 freezes
    """
    done = script("--server", f"{scheme}://{server}", "a.match", a=text)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "ending", ["", "expect round 9", "ann disconnects", "ann freezes", "ann leaves\nbob leaves"]
)
def test_a_live_script_stops_its_match_so_that_a_retry_passes(script, server, ending):
    match = "ann joins\nbob joins\nexpect phase lobby\nann starts\nexpect bob role player\n"
    done = script("--server", f"{server}/retry-{len(ending)}", ".", a=match + ending, b=match)
    assert verdicts(done) == [("FAIL" if "expect" in ending else "PASS", "a.match"), ("PASS", "b.match")]


def test_a_live_script_takes_back_its_bots_bans_and_locks_but_nobody_elses(script, server, connect):
    owner = connect(server)
    owner.send("join", version=1, room="locks", password="old")
    owner.send("add_bot")
    owner.send("leave")
    owner.until("bye")
    text = "ann joins{0}\nbob joins{0}\nann adds bot\nexpect seats {1}\nann bans bob\nann closes room\n"
    ours = text.format("", 3) + "ann sets password new"
    theirs = text.format(" with password old", 4) + "expect access locked"
    for room, text in (("no-locks", ours), ("locks", theirs)):
        done = script("--server", f"{server}/{room}", ".", a=text, b=text)
        assert done.returncode == 0, done.stdout


def test_the_documented_script_waits_for_someones_own_client_and_plays_against_it(server, tmp_path):
    blocks = (EXAMPLES[0].parents[1] / "docs" / "scripts.md").read_text(encoding="utf-8").split("```\n")
    (path := tmp_path / "a.match").write_text(
        next(each for each in blocks if "wait until Mine online" in each)
    )
    command = minepot_command("script", "--server", f"{server}/duel", "--verbose", path)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "wait until Mine online" in line)
        with socket.create_connection((server.host, server.port)) as own:
            own.sendall(b'{"type":"join","version":1,"room":"duel","name":"Mine"}\n')
            for event in map(json.loads, own.makefile()):
                if event["type"] == "round":
                    pick = {
                        "match": event["match"],
                        "round": event["round"],
                        "row": 1,
                        "col": 0,
                        "mine": False,
                    }
                    own.sendall(json.dumps({"type": "pick", **pick}).encode() + b"\n")
                elif event["type"] == "standings":
                    break
        assert (process.communicate()[0].count("1 passed"), event["reason"]) == (1, "stopped")


def test_a_live_script_leaves_someone_elses_match_running(script, server, connect):
    host = connect(server)
    host.send("join", version=1, room="theirs")
    host.start_against_a_bot()
    host.close()
    text = "ann joins\nwait until ann host\nexpect ann role waiting"
    done = script("--server", f"{server}/theirs", ".", a=text, b=text)
    assert done.returncode == 0, done.stdout


def test_a_live_script_takes_the_host_key_from_the_host_link(script):
    with run_server() as (child, _):
        lines = (line.decode() for line in child.process.stdout)
        link = next(word for line in lines for word in line.split() if "#key=" in word)
        text = "guest joins\nann joins with host key\nexpect ann rights owner\nexpect guest rights guest"
        done = script("--server", link, "--verbose", "a.match", a=text)
        without = script("--server", link.partition("#")[0], "a.match")
    assert done.returncode == 0, done.stdout + done.stderr
    assert link.partition("#key=")[2] not in done.stdout
    assert "this needs the server's host key" in without.stderr
