"""Backups, and reading the history, on a virtual clock."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from minepot.cli.history import command
from minepot.harness.children import minepot_command
from minepot.server.storage.backup import back_up
from minepot.server.storage.history import iter_matches
from tests.support.memory import MINE, OTHER_MINE, SAFE
from tests.support.sockets import in_process
from tests.support.storage import StoredWorld


@pytest.fixture
def world(tmp_path):
    return StoredWorld(tmp_path / "data")


def history(world, *options):
    return in_process(command, "--data", world.folder, *options)


def play_a_round(world, ann, bob):
    ann.pick(MINE, True)
    bob.pick(SAFE, True)
    world.wait(3)


def test_a_backups_running_match_is_stopped_with_its_scores_and_later_ones_are_not(world, tmp_path):
    ann, bob = world.match()
    play_a_round(world, ann, bob)
    (tmp_path / "restored").mkdir()
    back_up(world.folder, tmp_path / "restored" / "minepot.db")
    assert world.after_a_crash().resume(ann).view.round == 2

    restored = StoredWorld(tmp_path / "restored")
    (entry,) = iter_matches(restored.folder)
    assert (entry.match.reason, [player.score for player in entry.match.players]) == ("stopped", [5, -2])
    ann, bob = restored.resume(ann), restored.resume(bob)
    assert (ann.view.phase, ann.view.you.total) == ("lobby", 5)
    ann.do("start")
    view = restored.after_a_crash().resume(ann).view
    assert (view.phase, view.match) == ("picking", 2)


def test_a_backup_put_over_a_crashed_servers_database_is_not_mixed_with_its_log(world, tmp_path):
    ann, bob = world.match()
    play_a_round(world, ann, bob)
    back_up(world.folder, tmp_path / "backup.db")
    for request in ("stop", "start", "stop"):
        ann.do(request)
    folder = shutil.copytree(world.folder, tmp_path / "crashed")
    shutil.copyfile(tmp_path / "backup.db", folder / "minepot.db")
    assert list(iter_matches(folder)) == []
    view = StoredWorld(folder).resume(ann).view
    assert (view.phase, view.standings.match, view.you.total) == ("lobby", 1, 5)


def test_history_says_when_time_decided_and_why_the_server_stopped_a_match(world):
    ann, bob = world.match(tiebreak=True)
    bob.pick(MINE)
    world.wait(1.5)
    ann.pick(MINE)
    world.wait(3)
    lines = history(world.after_a_crash(down_s=700)).stdout.splitlines()
    assert lines[0].endswith("(stopped), as the server was interrupted")
    assert [" ".join(line.split()) for line in lines[1:]] == ["1. +3 p2, in 0.000 s", "2. +3 p1, in 1.500 s"]


def test_history_shows_when_a_latecomer_came_in(world):
    ann, bob = world.match(drop_in=True)
    cy = world.join(name="Cy")
    play_a_round(world, ann, bob)
    cy.pick(OTHER_MINE, True)
    ann.do("stop")
    assert [line.split()[2:] for line in history(world).stdout.splitlines() if "from round" in line] == [
        ["Cy,", "from", "round", "2"]
    ]
    (match,) = json.loads(history(world, "--json").stdout)
    assert [player["first_round"] for player in match["players"]] == [1, 2, 1]


def test_a_long_history_is_read_in_order_and_holds_up_no_writer(world):
    ann, _ = world.match()
    ann.do("stop")
    with closing(sqlite3.connect(world.folder / "minepot.db", isolation_level=None, timeout=0)) as database:
        copy = "INSERT INTO history (room, record, rounds) SELECT ?, record, rounds FROM history WHERE id = 1"
        database.execute("PRAGMA synchronous = OFF")
        database.executemany(copy, [("den",), ("main",)] * 125)
        entries = iter_matches(world.folder)
        assert next(entries).id == 1
        database.execute(copy, ("main",))
        assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
        assert [entry.id for entry in entries] == list(range(2, 252))
    listed = json.loads(history(world, "--json", "--room", "DEN", "--last", "120").stdout)
    assert [entry["id"] for entry in listed] == list(range(12, 251, 2))
    assert len(history(world).stdout.split("\n\n")) == 252
    assert history(world, "--json", "--room", "nowhere").stdout == "[]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_line(world):
    with Path("/dev/full").open("w") as full:
        listing = minepot_command("history", "--data", world.folder)
        result = subprocess.run(listing, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr == "minepot: Cannot write the output: No space left on device.\n"


def test_a_wrong_folder_leaves_the_output_file_as_it_was(tmp_path):
    out = tmp_path / "kept.txt"
    out.write_text("kept")
    assert in_process(command, "--data", tmp_path, "--out", out).exit_code == 2
    assert out.read_text() == "kept"
