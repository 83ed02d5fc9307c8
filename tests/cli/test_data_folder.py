"""`serve` stores without being told to, and the other commands find what it stored."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from minepot.cli import history, review
from minepot.harness.children import run_child
from minepot.protocol.address import Address
from minepot.server.ops.config_file import OptionsError
from minepot.server.ops.options import load_options
from minepot.server.storage import database
from minepot.server.storage.folders import folder_for, stored_folders
from minepot.server.storage.history import iter_matches
from tests.support.operating import SERVE, Admin, first_answer
from tests.support.sockets import free_port, in_process, minepot, one_line_failure
from tests.support.storage import StoredWorld


@contextmanager
def plain_server(port):
    with run_child("serve", "--host", "127.0.0.1", "--port", port, stdout=subprocess.PIPE) as child:
        last = next(line for line in child.process.stdout if line.startswith(b"keeping"))
        assert (
            last.decode().strip()
            == f"keeping data in {Path(os.environ['MINEPOT_HOME'], 'servers', str(port))}"
        )
        yield child, Address("127.0.0.1", port)


def stored_match(folder):
    world = StoredWorld(folder)
    world.match()[0].do("stop")
    return world


def test_the_plain_server_keeps_a_seat_and_a_ban_through_a_kill(connect, tmp_path):
    port = free_port()
    with plain_server(port) as (child, address):
        token = first_answer(connect(address), name="Ann")["token"]
        Admin()("ban", "192.0.2.7")
        child.process.kill()
    shutil.copytree(folder_for(port), folder_for(1))  # a killed server is no reason for `admin` to ask
    with plain_server(port) as (_, address):
        assert first_answer(connect(address), token=token)["you"]["name"] == "Ann"
        assert [ban["address"] for ban in Admin().rows("bans")] == ["192.0.2.7"]
        assert str(folder_for(port)) in Admin()("backup", tmp_path / "copy.db")
        second = minepot("serve", "--host", "127.0.0.2", "--port", port)
        assert "give --data DIR or --no-data" in one_line_failure(second, 1)


def test_a_client_that_has_finished_sending_still_gets_the_answers_that_waited_for_the_disk(connect):
    with plain_server(free_port()) as (_, address):
        wire = connect(address)
        wire.socket.sendall(b'{"type": "join", "version": 1}\n{"type": "start"}\n{"type": "leave"}\n')
        wire.socket.shutdown(socket.SHUT_WR)
        kinds = [message["type"] for message in iter(wire.read, None)]
    assert (kinds[0], kinds[-2:]) == ("welcome", ["error", "bye"])


def test_a_server_that_cannot_listen_leaves_no_folder():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        one_line_failure(minepot("serve", "--host", "127.0.0.1", "--port", taken.getsockname()[1]), 1)
    assert stored_folders() == []


def test_a_home_that_cannot_be_written_points_to_no_data(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MINEPOT_HOME", str(tmp_path / "file"))
    assert "--no-data" in one_line_failure(minepot("serve", "--host", "127.0.0.1", "--port", free_port()), 2)


@pytest.mark.parametrize(
    ("file", "flags", "folder"),
    [
        ("", {}, "18766"),
        ("port = 7", {}, "7"),
        ("", {"no_data": True}, None),
        ("", {"port": 0}, None),
        ("seed = 0", {}, None),
        ("", {"allow_fixed_boards": True}, None),
        ("", {"port": 0, "seed": 1, "data": Path("given")}, "given"),
        ("data = 'named'", {"no_data": True}, None),
        ("no_data = true", {"data": Path("given")}, "given"),
    ],
)
def test_which_servers_store(tmp_path, file, flags, folder):
    (tmp_path / "minepot.toml").write_text(file)
    chosen = load_options(tmp_path / "minepot.toml", flags)[0].data_folder
    assert (chosen and chosen.name) == folder


def test_a_folder_and_no_data_together_are_refused():
    with pytest.raises(OptionsError, match="Remove one"):
        load_options(None, {"data": Path("given"), "no_data": True})


def test_commands_find_the_one_folder_and_ask_if_there_are_several(tmp_path):
    assert "No server has kept data" in in_process(history.command).stderr
    stored_match(folder_for(7)).store.close()
    assert [match["id"] for match in json.loads(in_process(history.command, "--json").stdout)] == [1]
    assert "p1" in in_process(review.command, "#1").stdout
    Admin()("backup", tmp_path / "copy.db")
    stored_match(folder_for(8)).store.close()
    for result in (in_process(history.command), in_process(review.command, 1), Admin().run("who")):
        assert result.exit_code == 2
        assert f'--data "{folder_for(7)}" or --data "{folder_for(8)}"' in result.stderr


def test_a_locked_database_is_called_locked_with_a_status_that_the_service_retries(tmp_path):
    stored_match(tmp_path).store.close()
    with closing(sqlite3.connect(tmp_path / "minepot.db")) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        result = minepot(*SERVE, "--data", tmp_path)
    assert "is locked by another program" in one_line_failure(result, 1)


@pytest.mark.parametrize("name", ["SQLITE_IOERR_SHMMAP", "SQLITE_PROTOCOL", "SQLITE_IOERR_LOCK"])
def test_a_disk_that_cannot_lock_is_not_called_damaged(tmp_path, monkeypatch, name):
    def fail(connection):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorname = name
        raise error

    stored_match(tmp_path).store.close()
    monkeypatch.setattr(database, "version_of", fail)
    with pytest.raises(database.StorageError, match="network share"):
        list(iter_matches(tmp_path))


@contextmanager
def read_only(folder):
    """Root minds no permissions, so it becomes another user meanwhile."""
    is_root = os.geteuid() == 0
    for path in (folder, *folder.iterdir()):
        path.chmod(0o555)
    os.seteuid(65534 if is_root else os.geteuid())
    try:
        yield
    finally:
        os.seteuid(os.getuid())
        folder.chmod(0o700)


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
@pytest.mark.parametrize("left", ["nothing", "the log", "the log and its index"])
def test_history_and_backup_read_a_read_only_folder(left):
    with TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        Path(name).chmod(0o777)
        world, folder = stored_match(Path(name, "data")), Path(name, "copy")
        if left == "nothing":
            world.store.close()
        shutil.copytree(world.folder, folder)
        if left == "the log":
            (folder / "minepot.db-shm").unlink()
        in_process(history.command, "--data", world.folder)  # the other user may be unable to import this
        with read_only(folder):
            listed = in_process(history.command, "--data", folder, "--json")
            Admin(folder)("backup", Path(name, "minepot.db"))
        assert [match["id"] for match in json.loads(listed.stdout)] == [1]
        assert [entry.id for entry in iter_matches(Path(name))] == [1]
