"""Real processes and blocking sockets, for tests that use Minepot as outside programs do."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from random import SystemRandom

import psutil
import pytest
from click.testing import CliRunner

from minepot.harness.children import minepot_command
from minepot.protocol import Address, RoomView, decode_event

PATIENCE_S = 60
KEEP_SILENT_WIRES = ("--config", Path(__file__).with_name("patient.toml"))

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or ulimit")


def minepot(*arguments, **options):
    """Run a command to its end."""
    command = minepot_command(*arguments)
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=2 * PATIENCE_S, **options)


def in_process(command, *arguments, **options):
    """Run a command without the cost of starting Python."""
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def listening_at(server):
    return Address.parse(server.stdout.readline().split()[-1])


def one_line_failure(result, status):
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    (line,) = result.stderr.splitlines()
    return line


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_port():
    """It is below the ports that the system hands out, so no other test is given it while it lies unused."""
    for port in SystemRandom().sample(range(20_000, 32_000), 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    pytest.fail("no port is free")


class Wire:
    """A client on a blocking socket."""

    def __init__(self, address, source=None):
        self.socket = socket.create_connection(
            (address.host, address.port), PATIENCE_S, source and (source, 0)
        )
        self.view = RoomView()
        self._lines = self.socket.makefile("rb")

    def send(self, type, **fields):
        self.socket.sendall(json.dumps({"type": type, **fields}).encode() + b"\n")

    def read(self):
        """The next message, or None at the end."""
        try:
            line = self._lines.readline()
        except ConnectionResetError:
            return None
        if not line.endswith(b"\n"):
            return None
        self.view.apply(decode_event(line), time.monotonic())
        return json.loads(line)

    def until(self, type, condition=lambda message: True):
        while (message := self.read()) is not None:
            if message["type"] == type and condition(message):
                return message
            assert message["type"] != "error", message
        raise AssertionError(f"closed before {type}")

    def join(self, **fields):
        self.send("join", version=1, **fields)
        self.token = self.until("welcome")["token"]
        self.until("roster")
        return self

    def synced(self):
        self.send("ping", id=77)
        self.until("pong")
        return self.view

    def start_against_a_bot(self):
        self.send("add_bot")
        self.send("start")
        self.until("round")

    def pick(self, row, col, mine=True):
        self.send("pick", match=self.view.match, round=self.view.round, row=row, col=col, mine=mine)

    def close(self):
        self._lines.close()
        self.socket.close()


@contextmanager
def wires():
    """Yields a function that opens a `Wire`; all are closed at the end."""
    opened = []

    def connect(address, source=None):
        opened.append(Wire(address, source))
        return opened[-1]

    try:
        yield connect
    finally:
        for wire in opened:
            wire.close()
