"""The operator's side of owners: the host link and its key, the hosts' bans, and unlocking a room."""

import json
import os
import re
import subprocess

import pytest

from minepot.harness.children import minepot_command
from tests.support.operating import SERVE, Admin, first_answer, operated, started
from tests.support.sockets import minepot, one_line_failure, posix_only, wait_until

KEY = "a member's key of 22 or more"


def key_in(text):
    return re.search(r"\?screen=host#key=([\w-]{22})$", text.strip())[1]


def test_the_key_outlasts_a_restart_until_it_is_renewed_and_is_never_logged(tmp_path, connect):
    data, trace = tmp_path / "data", tmp_path / "trace.jsonl"
    with operated(data, "--trace", trace) as server:
        line = next(line.decode() for line in server.process.stdout if b"as the host" in line)
        assert line.endswith(server.admin("link"))
        old = key_in(line)
        connect(server.address).join(name="Early")
        assert connect(server.address).join(key=KEY, host_key=old).synced().you.owner
        logs = server.read_log()
    with operated(data) as server:
        assert (
            server.admin("link", "Den")
            == f"http://{server.address.host_and_port}/den?screen=host#key={old}\n"
        )
        new = key_in(server.admin("link", "--renew"))
        assert first_answer(connect(server.address), key=KEY * 2, host_key=old)["code"] == "bad_host_key"
        logs += server.read_log()
        server.process.kill()
    with operated(data) as server:
        assert connect(server.address).join(key=KEY * 2, host_key=new).synced().you.owner
    assert '"host_key":"***"' in trace.read_text()
    assert not any(secret in logs + trace.read_text() for secret in (old, new, KEY))
    assert os.name == "nt" or (data / "host-key.json").stat().st_mode & 0o077 == 0


@posix_only
@pytest.mark.parametrize(
    ("options", "shown"), [(["--data", "d"], False), (["--data", "d", "--show-key"], True), ([], True)]
)
def test_a_key_that_lasts_is_not_printed_into_a_log_file(tmp_path, options, shown):
    command = minepot_command(*SERVE, *options)
    with (tmp_path / "log").open("w") as log, started(command, stdout=log, stderr=log, cwd=tmp_path):
        line = wait_until(lambda: re.search("as the host: .*\n", (tmp_path / "log").read_text()))[0]
    assert ("#key=" in line, "admin link" in line) == (shown, not shown)


def test_a_program_that_reads_both_outputs_gets_the_link(tmp_path):
    with started(minepot_command(*SERVE, "--data", tmp_path), stderr=subprocess.STDOUT) as server:
        assert key_in(next(line for line in server.stdout if "as the host" in line))


def test_a_server_without_a_page_has_a_host_link_for_the_window(tmp_path, connect):
    with operated(tmp_path, "--no-web") as server:
        link = server.admin("link", "den")
        address, _, key = link.strip().partition("#key=")
        assert address == f"{server.address.host_and_port}/den"
        assert connect(server.address).join(key=KEY, host_key=key).synced().you.owner


def test_a_damaged_key_file_is_named_and_left_alone(tmp_path):
    (file := tmp_path / "host-key.json").write_text('{"version": 1}')
    refusal = one_line_failure(minepot(*SERVE, "--data", tmp_path), 2)
    assert "host-key.json is damaged" in refusal
    assert json.loads(file.read_text()) == {"version": 1}


def test_servers_behind_haproxy_get_one_link(tmp_path):
    options = ("--proxy-protocol", "--public-url", "https://example.org/")
    with operated(tmp_path / "a", *options) as a, operated(tmp_path / "b", *options) as b:
        both, links = Admin(a.data, b.data), []
        for flags in ([], [], ["--renew"]):
            links.append(both("link", *flags))
            assert links[-1] == a.admin("link") == b.admin("link")
        assert links[0] == links[1] != links[2]
        assert not any(key_in(link) in a.read_log() + b.read_log() for link in links)


def test_the_operator_lifts_a_hosts_ban_and_unlocks_a_room(tmp_path, connect):
    with operated(tmp_path) as server:
        host = connect(server.address).join(room="den", key=KEY, password="pw")
        eve = connect(server.address).join(room="den", password="pw")
        host.send("kick", player=eve.view.you.id, ban=True)
        host.send("set_access", closed=True)
        host.synced()
        server.admin("ban", "192.0.2.7")
        listed = [(row["address"], row["room"]) for row in server.admin.rows("bans")]
        assert listed == [("192.0.2.7", None), ("127.0.0.1", "den")]
        assert first_answer(connect(server.address), room="den")["code"] == "banned"
        assert server.admin("unban", "127.0.0.1") == "Unbanned 127.0.0.1 in den.\n"
        assert first_answer(connect(server.address), room="den")["code"] == "room_closed"
        server.admin("unlock", "den")
        assert first_answer(connect(server.address), room="den")["type"] == "welcome"
        assert "No room is called" in server.admin.refusal("unlock", "attic")


def test_unlock_leaves_the_configurations_password(tmp_path, connect):
    (tmp_path / "m.toml").write_text('[rooms.main]\nhosted = false\npassword = "pw"')
    with operated(tmp_path / "data", "--config", tmp_path / "m.toml") as server:
        assert "remove it there" in server.admin("unlock", "main")
        assert first_answer(connect(server.address))["code"] == "bad_password"
        assert "main has no host link" in server.admin.refusal("link")
