"""`serve` migrates the database that each release wrote, and `history` reads it as it is."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from twisted.internet.task import Clock

from minepot.server.storage import database
from minepot.server.storage.history import iter_matches
from minepot.server.storage.store import Retention, Store
from tests.release.releases import RELEASES
from tests.support.operating import operated
from tests.support.sockets import minepot, one_line_failure


@pytest.fixture(params=[path for each in RELEASES for path in sorted(each.glob("*/minepot.db"))])
def data(request, tmp_path):
    return shutil.copytree(request.param.parent, tmp_path / "data", copy_function=shutil.copyfile)


def contents(data):
    """The format's version, and the statements that would make the database again."""
    with database.reading(data) as stored:
        return database.version_of(stored), list(stored.iterdump())


def history_rows(dump):
    return [statement for statement in dump if statement.startswith('INSERT INTO "history"')]


def test_the_first_start_migrates_and_keeps_history(data):
    _, before = contents(data)
    with operated(data) as server:
        server.admin("ban", "192.0.2.7")
    version, after = contents(data)
    assert version == 4
    kept = history_rows(before)
    assert history_rows(after)[: len(kept)] == kept != []  # a backup's running matches are added


def test_what_a_release_stored_has_the_new_rules_off(data):
    with closing(Store(data, Clock(), Retention())) as store:
        rooms = store.take_restored_rooms()
    settings = {
        (s.gather_ms, s.drop_in, s.idle_rounds, s.tiebreak) for s in [room.setup.settings for room in rooms]
    }
    seats = {(s.time_ms, s.presenter, s.idle, s.first_round) for room in rooms for s in room.seats}
    assert (settings, seats) == ({(0, False, 0, False)}, {(None, False, False, 1)})
    assert {player.first_round for entry in iter_matches(data) for player in entry.match.players} == {1}


def test_a_failure_in_the_middle_leaves_the_old_format_whole_for_a_later_start(data, monkeypatch):
    before, script = contents(data), database._script
    with monkeypatch.context() as patch:
        patch.setattr(database, "_script", lambda name: script(name) + "INSERT INTO nowhere VALUES (1);")
        with pytest.raises(database.StorageError, match="Cannot write"):
            Store(data, Clock(), Retention())
    assert contents(data) == before
    Store(data, Clock(), Retention()).close()
    assert contents(data)[0] == 4


def test_a_migration_that_finds_the_database_locked_says_so_and_changes_nothing(data, monkeypatch):
    before = contents(data)
    monkeypatch.setattr(database, "_LOCK_WAIT_S", 0.01)
    with closing(sqlite3.connect(data / "minepot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(database.StorageError, match="locked"):
            Store(data, Clock(), Retention())
    assert contents(data) == before


def test_history_reads_an_old_format_and_keeps_chinese_names_in_a_pipe_and_a_file(data, tmp_path):
    before, legacy = contents(data), {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "小明" in minepot("history", "--data", data, env=legacy).stdout
    saved = tmp_path / "old.match"
    assert minepot("history", "--data", data, "--script", 1, "--out", saved, env=legacy).stdout == ""
    assert "小明" in saved.read_text("utf-8")
    overwriting = minepot("history", "--data", data, "--out", data / "minepot.db")
    assert "it is a database" in one_line_failure(overwriting, 2)
    assert contents(data) == before
