import csv
import json
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest

from minepot.harness.children import minepot_command, run_server
from tests.support.entries import TRUST_IF_NEEDED, write_program
from tests.support.programs import program
from tests.support.reviews import data_in
from tests.support.sockets import is_alive, minepot, one_line_failure, posix_only, wait_until

ROOT = Path(__file__).parents[2]
STARTERS = ROOT / "examples" / "contest"
PATIENT = ("--move-time", "1m", "--start-time", "1m", *TRUST_IF_NEEDED)


def test_the_starters_play_without_a_fault():
    program("node")
    done = minepot(
        "contest", STARTERS, "--yardstick", "random", "--matches", 4, "--seed", 1, "--json", *PATIENT
    )
    assert done.returncode == 0
    ranking = [(row["rank"], row["name"], row["faults"]) for row in json.loads(done.stdout)]
    assert ranking == [(1, "js_starter", 0), (2, "python_starter", 0), (None, "random", 0)]


@pytest.mark.parametrize("file", ["python_starter.py", "js_starter/bot.js", "js_starter/bot.toml"])
def test_a_starter_is_short_and_is_the_one_in_the_docs(file):
    text = (STARTERS / file).read_text()
    assert len(text.splitlines()) < 25
    assert text in (ROOT / "docs" / "bots.md").read_text("utf-8")


def test_the_table_names_what_went_wrong_in_python_entries(tmp_path):
    write_program(tmp_path / "steady")
    (tmp_path / "exits.py").write_text("import sys\nsys.exit(0)")
    (tmp_path / "[bold]flaky.py").write_text(
        "def play(view, rng):\n    print('{}')\n    1 / (view.round - 2)\n"
        "    return *view.hidden_cells[-1], False"
    )
    done = minepot("contest", tmp_path, "--matches", 1, "--seed", 1, "--out", tmp_path / "out", *PATIENT)
    assert done.stdout.startswith("1 match with 2 seats on the small board, seed 1\n")
    assert re.search(r"\[bold\]flaky +\d+ ±\d+ +1-2 .* 1\n", done.stdout)
    assert re.search(r"- exits +sat out", done.stdout)
    assert "round 2: ZeroDivisionError: division by zero (at [bold]flaky.py:3)" in done.stdout
    assert "The board in round 2" in (tmp_path / "out/entries/[bold]flaky/output.txt").read_text()
    assert len(json.loads((tmp_path / "out" / "ranking.json").read_text())) == 3


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_a_contest_that_is_ended(tmp_path, monkeypatch, name):
    for entry in ("one", "other"):
        write_program(tmp_path / "class" / entry, "open('thinking.txt', 'w')\ntime.sleep(99)")
    (copies := tmp_path / "copies").mkdir()
    monkeypatch.setenv("TMPDIR", str(copies))
    command = minepot_command("contest", tmp_path / "class", *PATIENT)
    with subprocess.Popen(command, stderr=subprocess.PIPE) as contest:
        wait_until(lambda: list(copies.glob("*/*/thinking.txt")))
        family = psutil.Process(contest.pid).children(recursive=True)
        contest.send_signal(getattr(signal, name))
        assert b"Traceback" not in contest.stderr.read()
    assert len(family) >= 2
    wait_until(lambda: not any(map(is_alive, family)))
    assert name == "SIGKILL" or not list(copies.iterdir())


def test_a_folder_of_results_in_the_class_is_no_entry_and_changes_no_board(tmp_path):
    for name in ("ann", "bob"):
        write_program(tmp_path / name)
    for out in ("runs/1", "runs/2"):
        done = minepot(
            "contest", ".", "--matches", 1, "--seed", 1, "--out", out, "--json", *PATIENT, cwd=tmp_path
        )
        assert [row["name"] for row in json.loads(done.stdout)] == ["ann", "bob"]
    assert "skipped runs, as it holds --out" in done.stderr
    first, second = (file.read_text() for file in tmp_path.glob("runs/*/matches/0001.match"))
    assert first == second


def test_an_empty_folder_gets_one_line(tmp_path):
    assert "needs two entries" in one_line_failure(minepot("contest", tmp_path, "--trust-entries"), 2)


def test_each_entry_gets_its_best_and_worst_match_as_a_page_that_follows_it(tmp_path):
    yardsticks = ("--yardstick", "random", "--yardstick", "casual")
    minepot(
        "contest", tmp_path, *yardsticks, "--matches", 3, "--seed", 1, "--out", tmp_path / "out", *PATIENT
    )
    for name in ("random", "casual"):
        folder = tmp_path / "out" / "entries" / name
        scores = [
            int(row["score"])
            for row in csv.DictReader((folder / "matches.csv").read_text("utf-8-sig").split())
        ]
        assert min(scores) < max(scores)
        for file, score in (("best.html", max(scores)), ("worst.html", min(scores))):
            data = data_in(folder / file)
            (you,) = [player for player in data["review"]["players"] if player["id"] == data["you"]]
            assert (you["name"], you["score"]) == (name, score)


@pytest.mark.long
def test_every_attempt_gets_feedback_and_the_printed_final_plays(tmp_path, connect):
    entries, long_names = tmp_path / "class", ["Alexandria Montgomery-Smith", "Alexandria Montgomery-Jones"]
    write_program(entries / f"{long_names[0]}_7_assignsubmission_file" / "inner")
    (entries / "_shared.py").write_text("ROUND = 3")
    shutil.make_archive(entries / long_names[1], "zip", write_program(tmp_path / "zipped"))
    (entries / "=1+1.js").touch()
    (entries / "R&D.py").write_text(
        "from _shared import ROUND\ndef play(view, rng):\n    print('x' * 600_000)\n"
        "    assert view.round != ROUND, '<b>'\n    return *view.hidden_cells[-1], False"
    )
    done = minepot("contest", "class", "--matches", 1, "--seed", 1, "--out", "out", *PATIENT, cwd=tmp_path)
    out = tmp_path / "out"
    rows = {
        row["name"]: row for row in csv.DictReader((out / "ranking.csv").read_text("utf-8-sig").splitlines())
    }
    assert (rows["'=1+1"]["rating"], rows["R&D"]["faults"]) == ("", "1")
    for page in [out / "index.html", *out.glob("entries/*/index.html")]:
        links = re.findall(r'<a href="(.*?)"', page.read_text("utf-8"))
        assert links
        assert all((page.parent / unquote(link)).is_file() and ".." not in link for link in links)
    assert "needs a folder with a bot.toml" in (out / "entries/=1+1/index.html").read_text("utf-8")
    chatty = out / "entries" / "R&D"
    assert "AssertionError" not in (chatty / "output.txt").read_text("utf-8")
    page = (chatty / "index.html").read_text("utf-8")
    for text in (
        f"Rank {rows['R&D']['rank']} of 3",
        "AssertionError: &lt;b&gt;",
        "File &#34;R&amp;D.py&#34;, line 4",
        "The board in round 3",
    ):
        assert text in page
    review = data_in(chatty / "worst.html")
    (you,) = [player for player in review["review"]["players"] if player["id"] == review["you"]]
    assert you["costs"]["missed"][0] == 1

    _, *final = shlex.split(done.stdout.splitlines()[-1])
    assert final[:2] == ["bots", *(TRUST_IF_NEEDED or ["--confine"])]
    with run_server("--rows", 3, "--cols", 3, "--hold", 0) as (_, address):
        watcher = connect(address).join(spectator=True)
        minepot(*final, address, "--start", "--matches", 1, "--think", 0, cwd=tmp_path)
        seated = {player["name"] for player in watcher.until("standings")["players"]}
    assert seated == {player["name"] for player in review["review"]["players"]}
    assert seated == {"R&D", "Alexan…ery-Smith", "Alexan…ery-Jones"}
