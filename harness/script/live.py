"""Runs a script against a live server."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from minepot.protocol.address import Address
from minepot.protocol.status import ConnectionFailed
from minepot.runtime.clock import Reactor

from .parser import read_script
from .runner import Runner
from .stages import LiveStage
from .steps import ScriptError, ScriptFailure, Seed


@frozen
class LiveServer:
    address: Address
    names_room: bool  # if not, each script gets a room of its own
    password: str | None = None
    tls_ca: Path | None = None


async def run_live(
    reactor: Reactor, server: LiveServer, path: Path, transcript: Callable[[str], object] | None = None
) -> None:
    """As `run_script`. Also raises `ConnectionFailed`."""
    script = read_script(path)
    for step in script:
        if isinstance(step.action, Seed):
            raise ScriptError(f"{step.where}: a live server cannot be seeded; use board, or drop --server")
    address = server.address
    if not server.names_room:
        address = evolve(address, room=f"script-{secrets.token_hex(6)}")
    runner = Runner(LiveStage(reactor, address, server.password, server.tls_ca), transcript)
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
