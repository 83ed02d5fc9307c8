"""deploy/haproxy.cfg, in the real HAProxy."""

import json
import signal
import socket
from contextlib import ExitStack

import pytest

from minepot.harness.children import run_server
from minepot.protocol import Address
from tests.deploy.support import DEPLOY, fetch, haproxy, web_wire
from tests.support.operating import first_answer
from tests.support.sockets import free_port, minepot, wait_until

ROOMS = [f"room{number}" for number in range(16)]


class Shards:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.ports = stack, folder, [free_port(), free_port()]
        self.servers = [self.start(0), self.start(1)]
        self.address = Address(port=free_port())
        self.master = Address(port=free_port())
        self.log = folder / "haproxy.log"
        master, log = ("-W", "-S", self.master.host_and_port), stack.enter_context(self.log.open("w"))
        proxy = haproxy(DEPLOY / "haproxy.cfg", self.address, self.ports, *master, stderr=log)
        self.proxy = stack.enter_context(proxy)

    def start(self, index):
        options = ("--proxy-protocol", "--data", self.folder / str(index), "--hold", 0, "--round", "10m")
        server, _ = self.stack.enter_context(run_server(*options, port=self.ports[index]))
        return server

    def reload(self):
        def can_hand_over():
            """A new HAProxy first waits 5 s to be handed a table itself."""
            with socket.create_connection((self.master.host, self.master.port)) as master:
                master.sendall(b"@1 show peers\n")
                return b"resync_timeout=<PAST>" in master.recv(4096)

        wait_until(can_hand_over)
        self.proxy.send_signal(signal.SIGUSR2)
        wait_until(lambda: "Proxy players stopped" in self.log.read_text())

    def rooms_on(self, index, rooms):
        log = self.servers[index].read_stderr()
        return [room for room in rooms if f" {room}: " in log]


@pytest.fixture
def shards(tmp_path):
    with ExitStack() as stack:
        yield Shards(stack, tmp_path)


def test_a_rooms_players_meet_however_they_write_their_first_line(shards, connect):
    for room in [*ROOMS, "main"]:
        connect(shards.address).join(room=room)
        connect(shards.address).join(name='"room":"x"'.ljust(16_200), room=room.upper())
        split = connect(shards.address, source="127.0.0.9")
        line = json.dumps({"extra": {"room": "x"}, "room": room, "version": 1, "type": "join"}).encode()
        for part in (b"\r\n", line[:25], line[25:] + b'\r\n{"type":"ping","room":"x"}\n'):
            split.socket.sendall(part)
        split.until("pong")
        assert (split.view.total, split.view.you.address) == (3, "127.0.0.9")
    assert [connect(shards.address).join(**fields).view.total for fields in ({}, {"room": None})] == [4, 5]
    assert 0 < len(shards.rooms_on(0, ROOMS)) == len(ROOMS) - len(shards.rooms_on(1, ROOMS)) < len(ROOMS)

    # A first line that HAProxy and the server could read differently opens no room.
    for fields in ['"room":"room1","room":"room2"', r'"\u0072oom":"room2"', r'"room":"room\u0032"']:
        wire = connect(shards.address)
        wire.socket.sendall(f'{{"type":"join","version":1,{fields}}}\n'.encode())
        assert wire.read()["code"] == "bad_room"


def test_browsers_meet_plain_clients_in_the_room_of_their_path(shards, connect):
    for room in ["main", "assets", *ROOMS]:
        connect(shards.address).join(room=room)
        paths = ["/", "/?from=chat/x"] if room == "main" else [f"/{room.upper()}", f"/{room}/?from=chat/x"]
        for total, path in enumerate(paths, 2):
            with web_wire(connect(shards.address, source="127.0.0.9").socket, path) as browser:
                view = browser.join().view
                assert (view.room, view.total, view.you.address) == (room, total, "127.0.0.9")
    assert shards.rooms_on(0, ROOMS)
    assert shards.rooms_on(1, ROOMS)
    with web_wire(connect(shards.address).socket, "/room1") as browser:
        assert first_answer(browser, room="room2")["code"] == "bad_room"
    assert b"<html" in fetch(connect(shards.address).socket, "/room1").read()


@pytest.mark.long
def test_unchanged_bots_and_load_tests_work_through_it(shards):
    bots = minepot("bots", f"{shards.address}/den", "--count", 3, "--think", 0, "--start", "--matches", 1)
    assert (bots.returncode, bots.stderr) == (0, "")
    plan = ("--rooms", 6, "--players", 3, "--duration", "3s", "--processes", 1)
    load = minepot("load", shards.address, *plan, "--max-stall", "1m")
    assert load.returncode == 0, load.stdout + load.stderr


@pytest.mark.long
def test_a_dead_servers_rooms_wait_for_it_and_none_is_split(shards, connect):
    hosts = {room: connect(shards.address).join(room=room) for room in ROOMS}
    for host in hosts.values():
        host.send("add_bot")
        host.send("start")
        host.until("round")
    lost, alive = shards.rooms_on(0, ROOMS), shards.rooms_on(1, ROOMS)
    shards.servers[0].process.kill()
    wait_until(lambda: "is DOWN" in shards.log.read_text())

    survivor = hosts[alive[0]]
    survivor.pick(*survivor.view.hidden_cells[0])
    assert survivor.until("outcome")["round"] == 1
    for room in lost:
        waiting = connect(shards.address)
        waiting.send("join", version=1, room=room, token=hosts[room].token)
        assert waiting.read() is None
    opened_meanwhile = [connect(shards.address).join(room=f"new-{room}").view.room for room in ROOMS]
    for _ in range(2):
        assert fetch(connect(shards.address).socket, "/assets/app.js").status == 200

    shards.start(0)
    wait_until(lambda: "is UP" in shards.log.read_text())
    for room in lost:
        back = connect(shards.address).join(room=room, token=hosts[room].token).synced()
        assert (back.round, back.board) == (1, hosts[room].view.board)
    assert {connect(shards.address).join(room=room).view.total for room in opened_meanwhile} == {2}

    shards.reload()
    assert {connect(shards.address).join(room=room).view.total for room in opened_meanwhile} == {3}
