"""`minepot admin` against real servers."""

import json
import os
import shutil
import socket
import sqlite3
import stat
import time
from contextlib import closing

import pytest

from minepot.protocol import Address
from minepot.server.ops.admin.port import CONNECTIONS
from minepot.server.storage.database import reading, version_of
from minepot.server.storage.history import iter_matches
from tests.release.releases import SECOND
from tests.support.operating import Admin, first_answer, operated, samples
from tests.support.sockets import minepot, one_line_failure, posix_only, wait_until

ELSEWHERE = "127.0.0.9"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Shared, so each test has a room of its own."""
    with operated(tmp_path_factory.mktemp("data"), "--round", "10m") as running:
        yield running


def admin_address(server):
    return Address(port=json.loads((server.data / "admin.json").read_text())["port"])


def test_rooms_and_who(server, connect):
    ann = connect(server.address).join(room="lists", name="小明", password="pw")
    connect(server.address, ELSEWHERE).join(room="lists", name="Eve", password="pw", spectator=True)
    connect(server.address).join(room="lists", name="Gone", password="pw").close()
    ann.until("roster", lambda roster: not all(player["connected"] for player in roster["players"]))
    ann.start_against_a_bot()
    (room,) = [row for row in server.admin.rows("rooms") if row["room"] == "lists"]
    expected = {"players": 2, "bots": 1, "spectators": 1, "playing": True, "host": "小明", "locked": True}
    assert {key: room[key] for key in expected} == expected
    columns = ("room", "id", "name", "address", "role", "transport")
    assert [tuple(map(row.get, columns)) for row in server.admin.rows("who", "LISTS")] == [
        ("lists", 1, "小明", "127.0.0.1", "player", "tcp"),
        ("lists", 2, "Eve", ELSEWHERE, "spectator", "tcp"),
        ("lists", 3, "Gone", "127.0.0.1", "waiting", None),
        ("lists", 4, "Random 4", None, "player", "server"),
    ]
    legacy = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert (
        "lists  1   小明      127.0.0.1  player"
        in minepot("admin", "--data", server.data, "who", "lists", env=legacy).stdout
    )


def test_host_kick_and_close_go_over_the_hosts_head_and_leave_evidence(server, connect):
    ann, bob, cat = (connect(server.address).join(room="den", name=name) for name in ("Ann", "Bob", "1"))
    ann.start_against_a_bot()
    assert server.admin("host", "den", "bob") == "Bob (#2) is now the host of den.\n"
    assert cat.synced().host == 2
    assert "Write '#1' for Ann or '#3' for 1" in server.admin.refusal("kick", "den", "1")
    assert "cannot host" in server.admin.refusal("host", "den", "4")
    server.admin("kick", "den", "#1")
    assert ann.until("bye")["code"] == "kicked"
    bob.send("kick", player=3, ban=True)
    assert cat.until("bye")["code"] == "kicked"
    server.admin("close", "den")
    assert bob.until("standings")["reason"] == "stopped"
    assert bob.until("bye")["code"] == "closed"

    assert [(e["player"], e["address"], e["by"]) for e in server.logged("kicked")] == [
        ("Ann", "127.0.0.1", None)
    ]
    assert [(e["player"], e["by"]) for e in server.logged("banned") if e["room"] == "den"] == [("1", "Bob")]
    commands = [entry["command"] for entry in server.logged("admin") if entry.get("room") == "den"]
    assert commands == ["host", "kick", "host", "kick", "close"]
    history = minepot("history", "--data", server.data, "--room", "den").stdout
    assert "Ann was kicked by the operator in round 1" in history
    assert "1 was banned by Bob in round 1" in history


def test_the_log_says_who_changed_stopped_or_guessed(server, connect):
    ann = connect(server.address, ELSEWHERE).join(room="vault", name="Ann", password="sesame")
    ann.send("configure", rows=5)
    ann.start_against_a_bot()
    ann.send("stop")
    ann.until("standings")
    first_answer(connect(server.address, ELSEWHERE), room="vault", password="barley")
    for event, player in [("configured", "Ann"), ("match_stopped", "Ann"), ("wrong_password", None)]:
        (entry,) = [entry for entry in server.logged(event) if entry["room"] == "vault"]
        assert (entry.get("player"), entry["address"]) == (player, ELSEWHERE)
    assert "sesame" not in server.read_log()
    assert "barley" not in server.read_log()


def test_say_reaches_one_room_or_all_as_plain_text(server, connect):
    ann, bob = (connect(server.address).join(room=room) for room in ("north", "south"))
    assert (
        server.admin("say", "--room", "north", "北\n\x1b[2J") == "Sent the notice to 1 player or spectator.\n"
    )
    server.admin("say", "Back", "soon")
    assert [ann.until("notice")["text"] for _ in range(2)] == ["北 [2J", "Back soon"]
    assert bob.until("notice")["text"] == "Back soon"


def test_a_seat_that_blinks_is_listed_as_offline_and_can_be_made_host_or_kicked(server, connect):
    ann = connect(server.address).join(room="phones", name="Ann")
    bob = connect(server.address).join(room="phones", name="Bob", grace=True)
    bob.close()
    wait_until(lambda: not server.admin.rows("who", "phones")[1]["transport"])
    assert [row["connected"] for row in server.admin.rows("who", "phones")] == [True, False]
    assert "to 1 player" in server.admin("say", "--room", "phones", "Hello")
    assert "host of phones" in server.admin("host", "phones", "Bob")
    assert "Kicked Bob" in server.admin("kick", "phones", "Bob")
    assert ann.until("kicked")["name"] == "Bob"
    assert first_answer(connect(server.address), room="phones", token=bob.token)["code"] == "bad_token"


def test_a_ban_unseats_keeps_out_and_outlives_a_crash(tmp_path, connect):
    with operated(tmp_path) as server:
        ann = connect(server.address).join(name="Ann")
        eve = connect(server.address, ELSEWHERE).join(room="den")
        offline = connect(server.address, "127.0.0.10").join()
        offline.close()
        ann.until("roster", lambda roster: not roster["players"][-1]["connected"])
        assert "and removed 2 seats." in server.admin(
            "ban", "127.0.0.8/29", "--for", "7d", "--reason", "spam"
        )
        bye = eve.until("bye")
        assert (bye["code"], round((bye["until"] - time.time()) / 86_400)) == ("banned", 7)
        assert [row["name"] for row in server.admin.rows("who")] == ["Ann"]
        server.admin("ban", "::ffff:127.0.0.20")
        server.admin("ban", "127.0.0.21", "--for", "1ms")
        server.process.kill()
        server.process.wait()
        assert "No server is running" in server.admin.refusal("bans")
    with operated(tmp_path) as server:
        wait_until(lambda: len(server.admin.rows("bans")) == 2)
        listed = {row["address"]: (row["reason"], bool(row["until"])) for row in server.admin.rows("bans")}
        assert listed == {"127.0.0.8/29": ("spam", True), "127.0.0.20": (None, False)}
        for fields in ({}, {"room": "den", "token": eve.token}):
            assert first_answer(connect(server.address, ELSEWHERE), **fields)["code"] == "banned"
        assert "only as part of 127.0.0.8/29" in server.admin.refusal("unban", ELSEWHERE)
        server.admin("unban", "127.0.0.8/29")
        assert first_answer(connect(server.address, ELSEWHERE))["type"] == "welcome"


def test_a_drain_waits_for_the_last_match_and_exits_0(tmp_path, connect):
    with operated(tmp_path) as server:
        ann = connect(server.address).join()
        ann.start_against_a_bot()
        assert "The server exits after 1 match ends. To call" in server.admin("drain")
        assert ann.until("notice")["code"] == "draining"
        assert server.health() == {"status": "draining", "storage": "ok"}
        assert samples(server.url)["minepot_draining",] == 1
        late = connect(server.address).join(room="den")
        late.send("add_bot")
        late.send("start")
        assert late.until("error")["code"] == "draining"
        ann.send("stop")
        ann.until("standings")
        assert ann.until("bye")["code"] == "shutdown"
        assert server.process.wait() == 0
    assert not (tmp_path / "admin.json").exists()


def test_a_drain_is_called_off(server, connect):
    ann = connect(server.address).join(room="reprieve")
    ann.start_against_a_bot()
    assert ", or in 3,600 s. To call this off: drain --cancel" in server.admin("drain", "--within", "1h")
    assert "called off" in server.admin("drain", "--cancel")
    assert [ann.until("notice")["code"] for _ in range(2)] == ["draining", "drain_cancelled"]
    assert server.health()["status"] == "ok"
    connect(server.address).join(room="afterwards").start_against_a_bot()


def test_a_ban_of_an_ipv6_address_covers_its_home_unless_it_ends_in_128(tmp_path, connect):
    with operated(tmp_path, "--proxy-protocol") as server:

        def answer(address):
            wire = connect(server.address)
            wire.socket.sendall(f"PROXY TCP6 {address} ::1 1 2\r\n".encode())
            return first_answer(wire)["type"]

        assert "Banned 2001:db8:0:7::/64 " in server.admin("ban", "2001:db8:0:7::9")
        server.admin("ban", "2001:db8:0:8::9/128")
        server.admin("ban", "::1")
        tried = ["2001:db8:0:7::a", "2001:db8:0:8::9", "2001:db8:0:8::a"]
        assert list(map(answer, tried)) == ["error", "error", "welcome"]
        listed = [row["address"] for row in server.admin.rows("bans")]
        assert listed == ["2001:db8:0:7::/64", "2001:db8:0:8::9/128", "::1/128"]
        assert "only as part of 2001:db8:0:7::/64" in server.admin.refusal("unban", "2001:db8:0:7::9/128")
        for address in ("2001:db8:0:7::9", "2001:db8:0:8::9", "::1/128"):
            server.admin("unban", address)
        assert server.admin.rows("bans") == []


def test_a_notice_to_nobody_says_so(tmp_path):
    with operated(tmp_path) as server:
        assert "nobody saw the notice" in server.admin("say", "Hello")


def test_a_match_that_outlasts_a_drain_goes_on_after_the_restart(tmp_path, connect):
    with operated(tmp_path) as server:
        ann = connect(server.address).join()
        ann.start_against_a_bot()
        server.admin("drain", "--within", "100ms")
        assert server.process.wait() == 0
    with operated(tmp_path) as server:
        assert connect(server.address).join(token=ann.token).synced().board == ann.view.board


def test_a_backup_is_whole_and_private_and_a_server_runs_on_it(server, tmp_path, connect):
    ann = connect(server.address).join(room="kept")
    ann.start_against_a_bot()
    copy = tmp_path / "it's 备份.db"
    with closing(sqlite3.connect(server.data / "minepot.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        server.admin("backup", copy)
    assert list(tmp_path.iterdir()) == [copy]
    if os.name == "posix":
        assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "exists" in server.admin.refusal("backup", copy)
    assert "Cannot write" in server.admin.refusal("backup", tmp_path / "nowhere" / "copy.db")
    shutil.copy(copy, tmp_path / "minepot.db")
    with operated(tmp_path) as restored:
        view = connect(restored.address).join(room="kept", token=ann.token).synced()
        assert (view.phase, view.standings.reason) == ("lobby", "stopped")


def test_a_stopped_server_is_backed_up_and_left_as_it_was(tmp_path):
    data = shutil.copytree(SECOND / "data", tmp_path / "data")
    assert "Copied" in Admin(data)("backup", tmp_path / "minepot.db")
    assert list(iter_matches(tmp_path)) == list(iter_matches(data)) != []
    for folder in (data, tmp_path):
        with reading(folder) as database:
            assert version_of(database) == 2  # so that the older release can go back to it
    (tmp_path / "empty").mkdir()
    assert "No readable minepot.db" in Admin(tmp_path / "empty").refusal("backup", tmp_path / "copy.db")
    assert "no folder" in Admin(tmp_path / "typo").refusal("backup", tmp_path / "copy.db")
    assert not list(tmp_path.glob("copy*")) + list(tmp_path.glob("minepot-draft*"))


def test_several_servers_are_governed_as_one(server, tmp_path, connect):
    with operated(tmp_path / "other") as other:
        both = Admin(server.data, other.data, other.data / ".")
        connect(server.address).join(room="left", name="Ann")
        bob = connect(other.address).join(room="right", name="Bob")
        held_by = {row["room"]: row["servers"] for row in both.rows("who")}
        assert (held_by["left"], held_by["right"]) == ([str(server.data)], [str(other.data)])
        assert "Nobody in right" in both.refusal("kick", "right", "Ann")
        assert both("kick", "right", "Bob") == f"{other.data}: Kicked Bob (#1) from right.\n"
        assert bob.until("bye")["code"] == "kicked"
        both("ban", "192.0.2.7")
        assert [len(row["servers"]) for row in both.rows("bans")] == [2]
        both("backup", tmp_path / "copy.db")
        assert sorted(file.name for file in tmp_path.glob("*.db")) == ["copy-1.db", "copy-2.db"]
    assert "No server is running" in Admin(other.data, server.data).refusal("unban", "192.0.2.7")
    assert server.admin.rows("bans") == []


@posix_only
def test_the_secret_is_for_its_owner_alone(server):
    assert stat.S_IMODE((server.data / "admin.json").stat().st_mode) == 0o600


def test_an_instruction_without_the_secret_or_from_a_page_is_refused(server, connect):
    secret = json.loads((server.data / "admin.json").read_text())["secret"]
    order = {"command": "ban", "address": "192.0.2.99"}
    with_secret = json.dumps({"secret": secret, "order": order})
    for sent, answer in [
        (json.dumps({"order": order}), b'{"outcome":"stranger"'),
        (json.dumps({"secret": "", "order": order}) + f"\n{with_secret}", b'{"outcome":"stranger"'),
        (f"POST / HTTP/1.1\r\nOrigin: https://example.org\r\n\r\n{with_secret}", b"HTTP/1.1 403"),
    ]:
        wire = connect(admin_address(server))
        wire.socket.sendall(f"{sent}\n".encode())
        assert wire.socket.recv(len(answer), socket.MSG_WAITALL) == answer
    assert server.admin.rows("bans") == []
    assert len(server.logged("admin_refused")) == 3
    assert secret not in server.read_log()


def test_idle_connections_do_not_lock_the_operator_out(server, connect):
    idle = [connect(admin_address(server)) for _ in range(CONNECTIONS + 1)]
    assert idle[0].read() is None
    assert "main" in server.admin("rooms")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("who", "nowhere"), "No room is called nowhere"),
        (("close", "a b"), "A room name is"),
        (("kick", "main", "Zed"), "Nobody in main has the name or id 'Zed'"),
        (("ban", "300.1.1.1"), "is not an IP address"),
        (("ban", "192.0.2.1", "--for", "0"), "longer than 0"),
        (("ban", "192.0.2.1", "--for", "9" * 30), "at most 36500d"),
        (("unban", "192.0.2.1"), "is not banned"),
        (("drain", "--cancel"), "is not draining"),
        (("drain", "--cancel", "--within", "1m"), "one or the other"),
        (("say", " "), "1 to 500 characters"),
        (("say", "x" * 501), "1 to 500 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_instruction_is_explained(server, arguments, message):
    assert message in server.admin.refusal(*arguments)


def test_a_wrong_folder_or_no_server_gets_one_line(tmp_path):
    assert "No server is running" in one_line_failure(minepot("admin", "--data", tmp_path, "rooms"), 1)
    assert "no folder" in one_line_failure(minepot("admin", "--data", tmp_path / "typo", "rooms"), 2)
    assert "--data DIR" in Admin().refusal("rooms")
    (tmp_path / "admin.json").write_text("[")
    assert "damaged" in Admin(tmp_path).refusal("rooms")
