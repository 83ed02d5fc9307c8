import json
import os
import signal
import subprocess

import psutil
import pytest
from click.testing import CliRunner

from minepot.cli.solve import command
from minepot.harness.children import minepot_command
from minepot.harness.solve import SolverScore
from tests.support.sockets import minepot, posix_only, wait_until


def solve(options):
    done = minepot("solve", *options.split(), check=True)
    assert done.stderr == ""
    return done.stdout


def test_wins_depend_on_the_seed_and_not_on_the_processes_or_the_other_solvers():
    options = "--level retro --games 40 --seed 5 --json"
    both = json.loads(solve(f"{options} --solver best --solver single --processes 2"))
    alone = json.loads(solve(f"{options} --solver single --processes 1"))
    assert [(score["solver"], score["games"]) for score in both] == [("best", 40), ("single", 40)]
    assert both[0]["wins"] > both[1]["wins"] == alone[0]["wins"]


def test_the_table_has_every_solver():
    output = solve("--level easy --games 3 --processes 1")
    assert [line.split()[0] for line in output.splitlines() if " ms" in line] == [
        "single",
        "subset",
        "safest",
        "best",
    ]


@posix_only
@pytest.mark.parametrize("ctrl_c", [True, False])
def test_no_worker_outlives_the_command(ctrl_c):
    arguments = minepot_command("solve", "--games", 100_000, "--processes", 2)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True) as running:
        # Two workers and the janitor.
        wait_until(lambda: len(psutil.Process(running.pid).children()) >= 3)
        if ctrl_c:
            os.killpg(running.pid, signal.SIGINT)
        else:
            running.kill()
        errors = running.communicate(timeout=60)[1]  # every child holds the pipe open until it ends
    if ctrl_c:
        assert (running.returncode, errors.strip()) == (130, b"")


def test_the_classic_start_promises_no_opening_and_so_wins_less():
    options = "--level retro --games 200 --seed 5 --solver single --processes 1 --json"
    (opening,), (classic,) = json.loads(solve(options)), json.loads(solve(f"{options} --start classic"))
    assert 0 < classic["wins"] < opening["wins"]


def test_the_summary_owns_up_to_moves_that_another_solver_made(monkeypatch):
    monkeypatch.setattr("minepot.engine.solvers._STEPS_PER_MOVE", 1)
    run = CliRunner().invoke(command, "--level retro --games 5 --solver best --processes 1 --json")
    (score,) = json.loads(run.stdout)
    assert score["moves_over_budget"] > 0
    assert f"best ran over its budget on {score['moves_over_budget']} of its moves" in run.stderr
    assert (score["level"], score["start"]) == ("retro", "opening")
    assert score["longest_cpu_s"] >= score["cpu_s_per_game"]


@pytest.mark.parametrize(("wins", "rate"), [(0, "0.0%"), (1, "0.1%"), (9_999, "99.9%"), (10_000, "100.0%")])
def test_rounding_hides_no_lone_win_or_loss(monkeypatch, wins, rate):
    monkeypatch.setattr(
        "minepot.cli.solve.compare_solvers", lambda *_, **__: [SolverScore("best", 10_000, wins)]
    )
    assert CliRunner().invoke(command).stdout.split("best")[1].split()[2] == rate
