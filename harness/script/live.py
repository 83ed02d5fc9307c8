"""Runs a script against a live server."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import evolve, field, frozen
from twisted.internet.defer import CancelledError

from minepot.protocol import requests
from minepot.protocol.address import Address, names_a_room, split_host_key
from minepot.protocol.client.endpoints import endpoint_for
from minepot.protocol.client.status import ConnectionFailed
from minepot.runtime.clock import Reactor

from . import steps
from .actor import Actor
from .cast import Cast
from .keys import join_request
from .parser import read_script
from .runner import Runner
from .stages import LiveStage
from .steps import ScriptError, ScriptFailure, Step, flattened


@frozen
class LiveServer:
    address: Address
    names_room: bool  # if not, each script gets a room of its own
    host_key: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    tls_ca: Path | None = None

    @classmethod
    def parse(cls, text: str) -> "LiveServer":
        """An address without a room means `main` elsewhere; here the two differ."""
        link, host_key = split_host_key(text)
        return cls(Address.parse(link), names_a_room(link), host_key)


def why_not_live(script: list[Step], server: LiveServer) -> str | None:
    for step in flattened(script):
        match step.action:
            case steps.Seed():
                why = "a live server cannot be seeded; use board, or run it in memory"
            case steps.Join(source=str()):
                why = "a live server sees our own address; drop from, or run it in memory"
            case steps.Join(with_host_key=True) if not server.host_key:
                why = "this needs the server's host key; give its host link as the address"
            case steps.Restart():
                why = "a script cannot restart a live server; run it in memory"
            case steps.Order():
                why = "a script is not a live server's operator; run it in memory"
            case _:
                continue
        return f"{step.where}: {why}"
    return None


async def run_live(
    reactor: Reactor, server: LiveServer, path: Path, transcript: Callable[[str], object] | None = None
) -> None:
    """Run a script as `run_script` does. This also raises `ConnectionFailed`, and tidies up if cancelled."""
    script = read_script(path)
    if reason := why_not_live(script, server):
        raise ScriptError(reason)
    address = server.address
    if not server.names_room:
        address = evolve(address, room=f"script-{secrets.token_hex(6)}")
    endpoint = endpoint_for(reactor, address, server.tls_ca)
    stage = LiveStage(reactor, address, server.password, server.host_key, endpoint)
    runner = Runner(stage, transcript, resets_room=not server.names_room)
    try:
        await runner.run(script)
        runner.finish()
    except (ScriptFailure, CancelledError):
        with suppress(ConnectionFailed):
            await _tidy_up(script, runner, stage)
        raise
    else:
        await _tidy_up(script, runner, stage)
    finally:
        for actor in runner.cast.actors.values():
            actor.close()


async def _tidy_up(script: list[Step], runner: Runner, stage: LiveStage) -> None:
    """Take back what would be in the way of a retry, or of the people who use the room."""
    runner.reporter.say_to(None)
    actors = list(runner.cast.actors.values())
    for actor in actors:
        if actor.is_behind:
            actor.clear_network()
            with suppress(ConnectionFailed):  # the server may have given it up
                await actor.sync()
        if actor.token and not actor.seated:
            await actor.request(actor.join_again(), await actor.dial())
    await _stop_own_match(runner.cast, stage)
    if host := await runner.cast.host():
        await _restore_access(runner.cast, host)
        if any(map(_adds_a_bot, flattened(script))):
            await _remove_own_bots(runner.cast, host)
    for actor in actors:
        await actor.request(requests.Leave())


async def _stop_own_match(cast: Cast, stage: LiveStage) -> None:
    cast.forget()
    host = await cast.host()
    if cast.own_match is None:
        return
    if host:
        await host.request(requests.Stop())
    elif not await cast.earliest():  # they have all left, so a newcomer may become the host
        stopper = Actor("script", stage, lambda actor, event: None)
        try:
            join = join_request(stopper.name, steps.Join(spectator=True, presenter=True), stage)
            await stopper.request(join, await stopper.dial())
            if stopper.view.is_host and stopper.view.match == cast.own_match:
                await stopper.request(requests.Stop())
            await stopper.request(requests.Leave())
        finally:
            stopper.close()


async def _restore_access(cast: Cast, host: Actor) -> None:
    """A password or bans that the room had before the script came are someone else's, so they stay."""
    if cast.changed_access and (before := cast.first_access):
        password = None if before.locked else ""
        await host.request(
            requests.SetAccess(closed=before.closed, password=password, lift_bans=not before.bans)
        )


def _adds_a_bot(step: Step) -> bool:
    return isinstance(step.action, steps.Send) and isinstance(step.action.message, requests.AddBot)


async def _remove_own_bots(cast: Cast, host: Actor) -> None:
    first_seat = min(cast.by_seat)  # ids count up, so a bot with a lower one was there already
    for player in await host.fetch_players("list"):
        if player.strategy and player.id > first_seat:
            await host.request(requests.Kick(player.id))
