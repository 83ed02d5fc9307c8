"""`minepot serve`"""

import logging
from typing import Any

import click
from twisted.internet.defer import Deferred

from minepot.bots.odds_runners import WorkerOdds
from minepot.cli import params
from minepot.cli.running import run_on_reactor
from minepot.protocol.address import DEFAULT_PORT
from minepot.protocol.codes import Refusal
from minepot.protocol.requests import Configure
from minepot.protocol.runtime import get_reactor
from minepot.protocol.settings import SIZES, Settings
from minepot.server.config import Limits, ServerConfig
from minepot.server.listener import Listener, ListenError
from minepot.server.room.setup import Setup
from minepot.server.room_log import log_facts
from minepot.server.server import Server


@click.command("serve")
@click.option("--host", help="The address to listen on.  [default: every interface]")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 takes any free port.")
@params.password_option
@click.option("--size", type=click.Choice(list(SIZES), case_sensitive=False), help="A new room's board.")
@click.option("--match", "match_ms", type=params.DURATION_MS, help="A new room's match time.")
@click.option("--round", "round_ms", type=params.DURATION_MS, help="A new room's round time.")
@click.option("--hold", "hold_ms", type=params.DURATION_MS, help="A new room's hold.")
@click.option("--auto-start", type=int, metavar="N", help="Start a match by itself once N players are in.")
@click.option("--seed", type=int, help="Make boards repeatable. For tests: it makes them predictable.")
@click.option("--allow-fixed-boards", is_flag=True, help="Let hosts lay out the mines. For tests.")
@click.option("--max-connections", type=click.IntRange(min=1), default=Limits().connections)
def command(
    host: str | None,
    port: int,
    password: str | None,
    seed: int | None,
    allow_fixed_boards: bool,
    max_connections: int,
    **room: Any,
) -> None:
    """Run a dedicated room server."""
    try:
        settings = Setup(Settings()).configured(Configure(**room), allow_layout=False).settings
    except Refusal as refusal:
        raise click.UsageError(refusal.message) from None
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    config = ServerConfig(
        password=password,
        settings=settings,
        seed=seed,
        allow_fixed_boards=allow_fixed_boards,
        limits=Limits(connections=max_connections),
    )
    reactor = get_reactor()
    odds = WorkerOdds(reactor)
    try:
        listener = Listener(reactor, Server(reactor, config, odds, [log_facts]), host, port)
    except ListenError as error:
        raise click.ClickException(str(error)) from None

    async def serve() -> None:
        shared = [f"players can join at {address}" for address in listener.addresses_to_share()]
        click.echo("\n".join([f"listening on {listener.address.host_and_port}", *shared]))
        await Deferred()

    run_on_reactor(reactor, serve, listener.stop)
    odds.close()
