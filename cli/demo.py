"""`minepot demo`"""

import click
from rich.console import Console
from rich.live import Live

from minepot.harness.demo import MAX_BOTS, Demo
from minepot.protocol import events
from minepot.protocol.view import RoomView
from minepot.runtime.children import ChildFailed
from minepot.runtime.reactors import get_reactor

from . import demo_screen
from .running import run_on_reactor


@click.command("demo")
@click.option("--bots", type=click.IntRange(2, MAX_BOTS), default=6, show_default=True, help="How many play.")
@click.option("--seed", type=int, help="Make the board and the bots' choices repeatable.")
def command(bots: int, seed: int | None) -> None:
    """Watch bots play one fast match on a server of its own."""
    reactor = get_reactor()
    console = Console(highlight=False, markup=False, emoji=False)
    demo = Demo(reactor, bots, seed)
    live = Live(console=console, auto_refresh=False, transient=True)

    def show(view: RoomView, event: events.Event) -> None:
        if isinstance(event, events.Standings):
            live.stop()
            console.print(demo_screen.leaderboard(view, event))
        elif isinstance(event, events.Match | events.Reveal):
            if live.is_started:
                live.update(demo_screen.round_screen(view), refresh=True)
            else:
                console.print(demo_screen.round_screen(view))

    try:
        with demo.server() as address:
            console.print(f"Minepot: {bots} bots share one board on a server at {address}.")
            console.print("Each round, each calls one cell; the right callers split its pot.\n")
            if console.is_interactive:
                live.start()
            if not run_on_reactor(reactor, lambda: demo.watch(show)):
                raise click.Abort
    except ChildFailed as failure:
        raise click.ClickException(str(failure)) from None
    finally:
        live.stop()
