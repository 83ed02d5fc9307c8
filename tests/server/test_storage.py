import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from minepot.server.storage import backlog
from minepot.server.storage.database import DATABASE_NAME, FolderInUse, StorageError
from minepot.server.storage.history import iter_matches, read_match
from minepot.server.storage.store import RETRY_S, Retention
from tests.support.memory import LAYOUT, MINE, OTHER_MINE, SAFE
from tests.support.storage import StoredWorld


@pytest.fixture
def world(tmp_path):
    return StoredWorld(tmp_path / "data")


def test_a_match_goes_on_from_the_start_of_the_interrupted_round(world):
    ann, bob, cy = world.match(3, round_ms=10_000)
    late, watcher = world.join("Late"), world.join("Eye", spectator=True)
    ann.pick(MINE)
    bob.pick(SAFE)
    cy.pick(MINE)
    world.wait(3 + 10 + 10)
    cy.do("leave")
    ann.pick(OTHER_MINE)
    world.wait(4)

    restarted = world.after_a_crash()
    restarted.wait(30)
    back = restarted.resume(ann)
    assert back.last("round") == {
        "type": "round",
        "match": 1,
        "round": 4,
        "pot": 5,
        "round_ms": 10_000,
        "match_ms": 157_000,
    }
    assert (back.view.board, back.view.settings, back.view.pick) == (ann.view.board, ann.view.settings, None)
    assert [(p.name, p.role, p.connected, p.score, p.total) for p in back.view.listed] == [
        ("p1", "player", True, 3, 3),
        ("p2", "player", False, -2, -2),
        ("p3", "player", False, 3, 3),
        ("Late", "waiting", False, 0, 0),
        ("Eye", "spectator", False, 0, 0),
    ]
    assert [restarted.resume(peer).id for peer in (late, watcher)] + [restarted.join().id] == [4, 5, 6]
    assert restarted.connect().refusal("join", version=1, token=cy.token) == "bad_token"
    back.pick(OTHER_MINE)
    restarted.wait(5 + 3)  # the time that the others have to return, and the hold
    assert restarted.after_a_crash().resume(ann).view.you.score == 8


def test_a_lobby_keeps_its_lock_layout_names_totals_and_last_standings(world):
    ann, bob = (world.join(room="den", password="sesame") for _ in range(2))
    ann.do("configure", layout=LAYOUT)
    ann.do("start")
    bob.pick(MINE)
    world.wait(20)
    ann.do("stop")
    bob.do("leave")
    ann.do("rename", name="安")
    ann.do("configure", odds=True)

    restarted = world.after_a_crash()
    assert restarted.connect().refusal("join", version=1, room="den") == "bad_password"
    back = restarted.resume(ann)
    assert (back.names(), back.view.settings) == (["安"], ann.view.settings)
    assert [(p.name, p.rank, p.total) for p in back.view.standings.players] == [
        ("Player 2", 1, 5),
        ("安", 2, 0),
    ]
    restarted.join(room="den", password="sesame")
    back.do("start")
    back.do("stop")
    assert (back.view.match, back.view.board) == (2, ann.view.board)


def test_a_server_password_set_later_opens_a_room_that_was_locked(world):
    world.join(room="den", password="sesame")
    world.store.close()
    assert StoredWorld(world.folder, password="new").join(room="den", password="new").id == 2


def test_the_servers_bots_play_on_once_someone_is_back(world):
    ann = world.join()
    ann.do("add_bot", strategy="expert")
    ann.do("start")
    restarted = world.after_a_crash()
    restarted.wait(15)
    back = restarted.resume(ann)
    assert back.view.round == 1
    restarted.wait(20)
    assert [call[0] for call in back.last("reveal")["calls"]] == [2]


def test_a_room_that_nobody_returns_to_is_stopped_recorded_and_forgotten(world):
    world.match(room="den")
    restarted = world.after_a_crash()
    restarted.wait(60)
    assert [entry.match.reason for entry in iter_matches(restarted.folder)] == ["stopped"]
    assert list(restarted.after_a_crash().server.rooms) == ["main"]


def test_a_match_is_stored_before_its_standings_are_queued(world):
    ann, _ = world.match()
    seen = []
    connection = next(iter(world.server.connections))
    write = connection.transport.write
    connection.transport.write = lambda data: (
        seen.append(len(list(iter_matches(world.folder)))),
        write(data),
    )
    ann.do("stop")
    assert seen == [1]
    assert ann.view.standings


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_hashes_are_stored_and_only_the_owner_can_read_them(world):
    ann = world.join(room="den", password="sesame")
    assert stat.S_IMODE(world.folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in world.folder.iterdir()} == {0o600}
    stored = b"".join(file.read_bytes() for file in world.folder.iterdir())
    assert b"Player 1" in stored
    assert b"sesame" not in stored
    assert ann.token.encode() not in stored


def test_a_second_server_is_refused(world):
    with pytest.raises(FolderInUse, match="Another server"):
        StoredWorld(world.folder)


def run_sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (run_sql("PRAGMA user_version = 5"), "newer schema"),
        (run_sql("PRAGMA application_id = 1"), "not a Minepot database"),
        (run_sql("UPDATE seats SET record = '{}'"), "damaged"),
        (run_sql("DELETE FROM seats"), "damaged"),
        (run_sql("DROP TABLE history"), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
    ],
)
def test_a_database_that_cannot_be_trusted_is_refused_untouched(world, damage, message):
    world.match()
    world.store.close()
    path = world.folder / DATABASE_NAME
    damage(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        StoredWorld(world.folder)
    assert path.read_bytes() == before


@pytest.mark.parametrize("overflows", [False, True])
def test_while_the_disk_fails_matches_go_on_and_afterwards_the_store_catches_up(
    world, caplog, monkeypatch, overflows
):
    (ann, _), (cy, _), (gone, gone_too) = world.match(), world.match(room="den"), world.match(room="left")
    world.break_disk()
    if overflows:
        monkeypatch.setattr(backlog, "MOST_QUEUED_BYTES", 0)
    ann.pick(MINE)
    cy.pick(MINE)
    gone.drop()
    gone_too.drop()
    world.wait(61)
    cy.do("stop")
    assert (ann.view.you.score, world.store.failing) == (5, True)
    assert world.store.failures > 3
    assert len(caplog.records) == 1
    assert "storage failed" in caplog.text
    caplog.clear()

    world.break_disk(False)
    world.wait(RETRY_S)
    assert not world.store.failing
    restarted = world.after_a_crash()
    assert sorted(restarted.server.rooms) == ["den", "main"]
    back = restarted.resume(ann).view
    assert (back.you.score, back.board, back.round) == (5, ann.view.board, 4)
    assert [(entry.room, entry.match.players[0].score) for entry in iter_matches(world.folder)] == [
        ("left", 0),
        ("den", 5),
    ]
    if overflows:
        with pytest.raises(StorageError, match="cannot be replayed"):
            read_match(world.folder, 2)
    else:
        assert len(read_match(world.folder, 2)[1]) == 1


def test_history_keeps_only_the_newest_matches(tmp_path):
    world = StoredWorld(tmp_path, Retention(matches=3))
    ann, _ = world.join(), world.join()
    for _ in range(5):
        ann.do("start")
        ann.do("stop")
    assert [entry.id for entry in iter_matches(tmp_path)] == [3, 4, 5]


def test_history_is_bounded_in_bytes_too(tmp_path):
    world = StoredWorld(tmp_path, Retention(megabytes=1))
    ann, _ = world.join(), world.join()
    ann.do("configure", rows=100, cols=100, mines=9999)
    for _ in range(110):
        ann.do("start")
        ann.do("stop")
    kept = [entry.id for entry in iter_matches(tmp_path)]
    assert kept[-1] == 110
    assert 50 < len(kept) < 100


def test_a_database_of_format_1_opens_whole(tmp_path):
    """The dump is what format 1 wrote. Never regenerate it: later formats must migrate from it."""
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as database:
        database.executescript((Path(__file__).parent / "format_1.sql").read_text("utf-8"))
    world = StoredWorld(tmp_path)
    ann = world.join(room="den", token="token-1").view
    assert (ann.match, ann.round, ann.board) == (2, 2, ("1*...", ".....", "....."))
    assert [(p.name, p.score, p.total) for p in ann.listed] == [("安", 5, 3), ("Bob", 0, 5)]
    assert world.join(room="den", password="sesame").id == 3
    entry, rounds = read_match(tmp_path, 1)
    assert ([p.name for p in entry.match.players], len(rounds)) == (["Bob", "安"], 1)
