"""`minepot serve` runs a dedicated server, and prints how to reach it."""

import io
import os
import signal
import stat
import sys
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from minepot.client.web.site import site_files
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.settings import SIZES
from minepot.protocol.tls import TlsError
from minepot.server.net.listener import ListenError
from minepot.server.ops.config_file import OptionsError
from minepot.server.ops.dedicated import DedicatedServer, prepare_process
from minepot.server.ops.logs import LogFormat
from minepot.server.ops.options import Options
from minepot.server.ops.reloading import Configuration
from minepot.server.ops.values import parse_ip_range, parse_origin, parse_public_url
from minepot.server.storage.database import FolderInUse, StorageError

from . import params
from .running import run_on_reactor

_PATH = click.Path(path_type=Path)
_DEFAULT = Options()


@click.command("serve")
@click.option("--config", type=_PATH, metavar="FILE", help="Read options and limits from TOML. Flags win.")
@click.option("--check", is_flag=True, help="Check the options and the certificate, and exit.")
@click.option("--host", help="The address to listen on.  [default: every interface]")
@click.option("--port", type=int, help=f"0 takes any free port.  [default: {_DEFAULT.port}]")
@click.option("--password", envvar="MINEPOT_PASSWORD", show_envvar=True, help="Ask this of every player.")
@click.option("--size", type=click.Choice(list(SIZES), case_sensitive=False), help="A new room's board.")
@click.option("--rows", type=int, help="A new room's rows.")
@click.option("--cols", type=int, help="A new room's columns.")
@click.option("--mines", type=int, help="A new room's mines.  [default: a third of the cells]")
@click.option("--match", type=params.DURATION_MS, help="A new room's match time.")
@click.option("--round", type=params.DURATION_MS, help="A new room's round time.")
@click.option("--hold", type=params.DURATION_MS, help="A new room's hold.")
@click.option("--odds/--no-odds", help="Whether a new room allows the odds.")
@click.option("--auto-start", type=int, metavar="N", help="Start a match by itself once N players are in.")
@click.option("--gather", type=params.DURATION_MS, help="How long an auto-start waits for more players.")
@click.option("--gather-ms", type=int, metavar="N", help="The same, in milliseconds.")
@click.option("--drop-in/--no-drop-in", help="Whether a latecomer plays from the next round.")
@click.option("--idle-rounds", type=int, metavar="N", help="Stop waiting for a player who missed N rounds.")
@click.option("--tiebreak/--no-tiebreak", help="Whether the quicker of two equal scores ranks first.")
@click.option(
    "--other-rooms/--no-other-rooms", help="Let players open rooms of their own.  [default: other-rooms]"
)
@click.option("--seed", type=int, help="Make boards repeatable, and so predictable. For tests.")
@click.option("--allow-fixed-boards/--no-allow-fixed-boards", help="Let hosts lay out the mines. For tests.")
@click.option(
    "--data",
    type=_PATH,
    metavar="DIR",
    help="Keep rooms, history and bans here.  [default: a folder for the port]",
)
@click.option("--no-data", is_flag=True, help="Store nothing, so that a restart forgets all.")
@click.option("--keep-matches", type=int, help=f"History's length.  [default: {_DEFAULT.keep_matches}]")
@click.option("--keep-megabytes", type=int, help=f"History's size.  [default: {_DEFAULT.keep_megabytes}]")
@click.option("--metrics-port", type=int, help="Serve /metrics and /health on this port.")
@click.option("--metrics-host", help=f"The address of that port.  [default: {_DEFAULT.metrics_host}]")
@click.option("--tls-cert", type=_PATH, metavar="FILE", help="The certificate and its chain, as PEM.")
@click.option("--tls-key", type=_PATH, metavar="FILE", help="Its private key, as PEM.")
@click.option("--proxy-protocol/--no-proxy-protocol", help="Take players' addresses from a proxy's header.")
@click.option("--web/--no-web", help="Serve the page and WebSockets on the game's port.  [default: web]")
@click.option(
    "--public-url",
    type=params.parsed_by(parse_public_url, "url"),
    help="The link to give players, if they come through a proxy or a tunnel.",
)
@click.option(
    "--trusted-proxy",
    type=params.parsed_by(parse_ip_range, "address"),
    multiple=True,
    help="Let this address or CIDR range say who a player is. May be repeated.  [default: loopback]",
)
@click.option(
    "--allow-origin",
    type=params.parsed_by(parse_origin, "origin"),
    multiple=True,
    help="Let this site's pages connect, as in https://example.org. May be repeated.",
)
@click.option("--max-connections", type=int, help="[default: what the open-file limit allows]")
@click.option(
    "--log-format", type=click.Choice(get_args(LogFormat), case_sensitive=False), help="[default: text]"
)
@click.option("--trace", type=_PATH, metavar="FILE", help="Write each message in and out as a line of JSON.")
@click.option("--show-key/--no-show-key", help="Print the host link.  [default: unless a log would keep it]")
@click.pass_context
def command(context: click.Context, /, config: Path | None, check: bool, **flags: Any) -> None:
    """Run a dedicated room server."""
    given = {
        name: value
        for name, value in flags.items()
        if context.get_parameter_source(name) != ParameterSource.DEFAULT
    }
    try:
        configuration = Configuration.read(config, given)
        if check:
            _report_check(configuration)
            return
        reactor = prepare_process()
        if sys.platform != "win32":
            # Before the server is made, which can be slow. The reactor makes the call only once it runs.
            signal.signal(signal.SIGHUP, lambda *_: reactor.callFromThread(lambda: server.reload_on_signal()))
        server = DedicatedServer(reactor, configuration, site_files())
    except (ListenError, FolderInUse) as error:
        raise click.ClickException(str(error)) from None
    except (OptionsError, StorageError, TlsError) as error:
        raise click.UsageError(str(error)) from None

    async def serve() -> None:
        click.echo("\n".join(_greeting(server, configuration.options)))
        await server.drained

    run_on_reactor(reactor, serve, server.stop)
    if server.lost_data:
        context.exit(1)  # the log says what


def _report_check(configuration: Configuration) -> None:
    if configuration.certificate and (warning := configuration.certificate.warning()):
        click.echo(f"minepot: {warning}", err=True)
    click.echo(f"{configuration.file} is valid." if configuration.file else "The options are valid.")


def _greeting(server: DedicatedServer, options: Options) -> list[str]:
    listener = server.running.listener
    lines = [f"listening on {listener.address.host_and_port}"]
    lines += [f"players can join at {address}" for address in listener.addresses_to_share()]
    if server.metrics_address:
        lines.append(f"metrics at http://{server.metrics_address.host_and_port}/metrics")
    for link in server.running.links_to_share()[:1]:
        lines.append(f"in a browser: {link}")
        if sys.stdout.isatty():
            lines += _qr_code(link)
        lines.append(f"on a big screen: {link}{MAIN_ROOM}?screen")
    if host_link := server.host_links.link(MAIN_ROOM):
        # Without a folder the key lasts one run, and there is no other way to learn it.
        is_for_later = server.folder and options.show_key is None and _output_is_a_kept_log()
        if options.show_key is False or is_for_later:
            host_link = "see `minepot admin link`" if server.folder else "give --show-key"
        lines.append(f"{'on a big screen' if options.web else 'in the window'}, as the host: {host_link}")
    if server.folder:
        lines.append(f"keeping data in {server.folder}")
    return lines


def _output_is_a_kept_log() -> bool:
    """So it is under systemd, `nohup` and `>FILE 2>&1`. People pass logs around.

    A pipe is no such log: a script or a test may be reading the link from it.
    """
    output = os.fstat(sys.stdout.fileno())
    if os.environ.get("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}":
        return True
    is_file = stat.S_ISREG(output.st_mode)
    return is_file and sys.stderr is not None and os.path.samestat(output, os.fstat(sys.stderr.fileno()))


def _qr_code(link: str) -> list[str]:
    import segno  # a service never draws one

    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True, border=2)
    # In fixed colours, since a light terminal would show it inverted.
    return [click.style(line, fg="bright_white", bg="black") for line in drawing.getvalue().splitlines()]
