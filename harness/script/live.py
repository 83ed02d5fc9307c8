"""Runs a script against a live server."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from minepot.protocol.address import Address
from minepot.protocol.client.status import ConnectionFailed
from minepot.runtime.clock import Reactor

from .parser import read_script
from .runner import Runner
from .stages import LiveStage
from .steps import Join, ScriptError, ScriptFailure, Seed, Step


@frozen
class LiveServer:
    address: Address
    names_room: bool  # if not, each script gets a room of its own
    password: str | None = None
    tls_ca: Path | None = None


def why_not_live(script: list[Step]) -> str | None:
    for step in script:
        if isinstance(step.action, Seed):
            return f"{step.where}: a live server cannot be seeded; use board, or run it in memory"
        if isinstance(step.action, Join) and step.action.source:
            return f"{step.where}: a live server sees our own address; drop from, or run it in memory"
    return None


async def run_live(
    reactor: Reactor, server: LiveServer, path: Path, transcript: Callable[[str], object] | None = None
) -> None:
    """Run a script as `run_script` does. This also raises `ConnectionFailed`."""
    script = read_script(path)
    if reason := why_not_live(script):
        raise ScriptError(reason)
    address = server.address
    if not server.names_room:
        address = evolve(address, room=f"script-{secrets.token_hex(6)}")
    stage = LiveStage(reactor, address, server.password, server.tls_ca)
    runner = Runner(stage, transcript, resets_room=not server.names_room)
    try:
        await runner.run(script)
        runner.finish()
    except ScriptFailure:
        with suppress(ConnectionFailed):
            await runner.leave()
        raise
    else:
        await runner.leave()
    finally:
        runner.close()
