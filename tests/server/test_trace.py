"""`serve --trace`: what it shows, what it masks, and that its disk never holds the server up."""

import json
import os

import pytest

from minepot.server.net.trace import traced_sessions
from minepot.server.ops import trace_file
from minepot.server.ops.trace_file import TraceFile
from tests.support.sockets import posix_only
from tests.support.web import Browser, web_world


@pytest.fixture
def traced():
    world, lines = web_world(), []
    world.server.connections.open_session = traced_sessions(lines.append)
    return world, lines


def test_each_message_is_a_line_with_its_connection_and_room(traced):
    world, lines = traced
    ann, bob = world.join("Ann", room="Den", spectate=True), Browser(world, "/den").joined()
    ann.do("start")
    ann.do("stop")
    entries = list(map(json.loads, lines))
    assert entries[0] | {"time": ""} == {
        "time": "",
        "connection": 1,
        "room": "den",
        "direction": "in",
        "message": {"type": "join", "version": 1, "name": "Ann", "room": "Den", "spectate": True},
        "ignored": ["spectate"],
    }
    assert {entry["room"] for entry in entries} == {"den"}
    for number, peer in enumerate((ann, bob), 1):
        sent = [e["message"] for e in entries if (e["connection"], e["direction"]) == (number, "out")]
        assert sent == [peer.inbox[0] | {"token": "***"}, *peer.inbox[1:]]


@pytest.mark.parametrize(
    "line",
    [
        b'{"type":"join","version":1,"password":"4711x","key":"4711x","host_key":"4711x","token":"4711x"}',
        b'{"type":"set_access","password":4711}',
        b'{"type":"join","version":1,"pasword":"4711","mot":"4711","hostKey":4711}',
        b'{"type":"jion","data":{"password":"4711"},"name":[{"token":"4711"}]}',
        b'{"type":{"password":"4711"}}',
        b"{'type':'join','PASSWORD':'4711'}",
        b'[{"type":"join","password":"4711"}]',
        '{"type":"join","token":"4711"}'.encode("utf-16"),
        b'{"type":"join","version":1,"pin":4711}',
        b'{"type":"join","version":1,"room":"http://a/main?screen=host#key=x4711"}',
        b'{"type":"join","version":1,"name":"a/#key=x4711"}',
        b'["join",1,"4711"]',
        b"join main x4711",
        b'{"type":"join","mot":"x 4711",}',
        pytest.param(b'{"type":%b"4711"%b}' % (b"[" * 1_000, b"]" * 1_000), id="deep"),
    ],
)
def test_no_secret_is_shown_however_it_was_sent(traced, line):
    world, lines = traced
    world.connect().write(line + b"\n")
    assert "***" in lines[0].decode()
    assert [json.loads(each)["direction"] for each in lines[:2]] == ["in", "out"]
    assert b"4711" not in b"".join(lines)


def test_a_line_that_is_not_json_keeps_its_shape(traced):
    world, lines = traced
    world.connect().write(b"{'type': 'join', 'bot': True, 'name': 'Ann', 'password': '[join]'}\n")
    assert json.loads(lines[0])["text"] == "{'type': 'join', 'bot': True, 'name': '***', '***"


@posix_only
def test_the_file_is_private_and_outlasts_a_restart_up_to_its_limit(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(trace_file, "MOST_BYTES", 7)
    path = tmp_path / "trace"
    path.touch(0o644)
    for line in (b"1\n", b"2\n"):
        file = TraceFile(path)
        for _ in range(2):
            file.write(line)
        file.close()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("1\n1\n2\n", 0o600)
    assert "has ended" in caplog.text


@posix_only
def test_what_a_stuck_disk_cannot_take_is_dropped_and_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(trace_file, "WAITING_BYTES", 10_000)
    monkeypatch.setattr(trace_file, "LAST_LINES_WAIT_S", 0)
    os.mkfifo(pipe := tmp_path / "pipe")
    file = TraceFile(pipe)
    with pipe.open() as reader:
        for _ in range(1_000):
            file.write(json.dumps({"text": "x" * 1_000}).encode() + b"\n")
        file.close()
        entries = list(map(json.loads, reader))
    assert "dropped" in entries[-1]
    assert sum(entry.get("dropped", 1) for entry in entries) == 1_000
