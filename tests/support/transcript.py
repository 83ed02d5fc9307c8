"""Plays a transcript or a script against the real server."""

import pytest

from minepot.harness import ScriptFailure, Table
from tests.support.memory import World


def failure(script):
    with pytest.raises(ScriptFailure) as failed:
        Table().run(script)
    return str(failed.value)


def replay(lines):
    """Send a transcript's requests, and write down all that is sent."""
    world, peers, written = World(), {}, []
    for line in lines:
        name, arrow, message = (
            line.split(" ", 2) if " " in line and not line.startswith("(") else (None, None, None)
        )
        if arrow == "<":
            continue
        written.append(line)
        if arrow == ">":
            peers[name] = peers.get(name) or world.connect()
            peers[name].write(message.encode() + b"\n")
        elif line:
            world.wait(float(line.removeprefix("(").split()[0]))
        for each, peer in peers.items():
            sent, peer.received = peer.received.decode().replace(peer.token, "SECRET"), b""
            written += [f"{each} < {event}" for event in sent.splitlines()]
    return written
