"""What a fairness scene measures beside the pongs. Each probe runs on a thread, and returns its figure."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from benchmarks.server.results import Figure

QUIET_ADDRESS = "127.0.0.3"


def slowest_odds(port: int, seconds: float) -> Figure:
    """A player asks for the odds of a new 9x9 board twice a second."""
    waits_s = []
    with _connection(port) as player:
        _ask(player, "welcome", type="join", version=1, room="odds")
        _ask(player, "settings", type="configure", rows=9, cols=9, odds=True)
        _ask(player, "roster", type="add_bot", strategy="random")
        for _ in _every(0.5, seconds):
            _ask(player, "round", type="start")
            began = time.monotonic()
            if not _ask(player, "odds", type="get_odds")["percents"]:
                raise ConnectionError("the odds failed")
            waits_s.append(time.monotonic() - began)
            _ask(player, "standings", type="stop")
    return Figure("slowest odds", "ms", max(waits_s) * 1000, limit=1_000)


def turned_away(port: int, seconds: float) -> Figure:
    """Five times a second a player joins, drops, resumes and leaves."""
    refused = 0
    for _ in _every(0.2, seconds):
        try:
            with _connection(port) as player:
                token = _ask(player, "welcome", type="join", version=1, room="visited")["token"]
            with _connection(port) as player:
                _ask(player, "welcome", type="join", version=1, room="visited", token=token)
                _ask(player, "bye", type="leave")
        except OSError:
            refused += 1
    return Figure("turned away", "", refused, limit=0)


def kernel_buffers(port: int, seconds: float) -> Figure:
    most = max(unsent_in_kernel(port) for _ in _every(0.5, seconds))
    return Figure("in the kernel", "MiB", most / 2**20, limit=16)


def unsent_in_kernel(port: int) -> int:
    """Return the bytes that Linux holds for sending on the sockets of the server at that port."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return sum(int(row[4].partition(":")[0], 16) for row in rows if row[1].endswith(f":{port:04X}"))


def _every(pause_s: float, seconds: float) -> Iterator[None]:
    ends_at = time.monotonic() + seconds
    while time.monotonic() < ends_at:
        time.sleep(pause_s)
        yield


@contextmanager
def _connection(port: int) -> Iterator[Any]:
    with (
        socket.create_connection(("127.0.0.1", port), 60, (QUIET_ADDRESS, 0)) as connection,
        connection.makefile("rwb") as stream,
    ):
        yield stream


def _ask(stream: BinaryIO, answer: str, **request: object) -> Any:
    stream.write(orjson.dumps(request) + b"\n")
    stream.flush()
    for event in map(orjson.loads, stream):
        if event["type"] == answer:
            return event
        if event["type"] == "error":
            raise ConnectionError(event["message"])
    raise ConnectionError(f"the server hung up before its {answer}")
