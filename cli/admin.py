"""`minepot admin` turns each of its subcommands into an instruction for the servers."""

import os
from pathlib import Path

import click

from minepot.protocol.durations import parse_duration_ms
from minepot.protocol.names import MAIN_ROOM, clean_room_name, printable
from minepot.runtime.output_files import BESIDE_A_DATABASE
from minepot.server.ops.admin.messages import Instruction
from minepot.server.ops.values import parse_ban_target
from minepot.server.storage.backup import back_up

from . import params
from .admin_replies import asking, chosen_folders, instruct_all, list_all, show_host_link
from .folders import stored_data
from .output import out_option, put_out

LONGEST_TEXT = 500
LONGEST_DAYS = 36_500


def _one_line(text: str) -> str:
    line = printable(" ".join(text.split())).strip()
    if not 0 < len(line) <= LONGEST_TEXT:
        raise ValueError(f"write 1 to {LONGEST_TEXT} characters")
    return line


def _duration_ms(text: str) -> int:
    duration_ms = parse_duration_ms(text)
    if duration_ms > parse_duration_ms(f"{LONGEST_DAYS}d"):
        raise ValueError(f"it must be at most {LONGEST_DAYS}d")
    return duration_ms


_ROOM = params.parsed_by(clean_room_name, "room")
_LINE = params.parsed_by(_one_line, "text")
_RANGE = params.parsed_by(parse_ban_target, "address")
_DURATION_MS = params.parsed_by(_duration_ms, "duration")
_json_option = click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")


@click.group("admin")
@click.option(
    "--data",
    "folders",
    type=click.Path(readable=False, path_type=Path),
    multiple=True,
    metavar="DIR",
    help="The server's data folder. Repeat it for several servers.  [default: the one that `serve` made]",
)
@click.pass_context
def command(context: click.Context, folders: tuple[Path, ...]) -> None:
    """See and govern a running server."""
    context.obj = list({os.path.realpath(folder): folder for folder in folders}.values())


@command.command()
@_json_option
@out_option
def rooms(as_json: bool, out: Path | None) -> None:
    """List the open rooms."""
    list_all(Instruction("rooms"), as_json, out, "No rooms.")


@command.command()
@click.argument("room", type=_ROOM, required=False)
@_json_option
@out_option
def who(room: str | None, as_json: bool, out: Path | None) -> None:
    """List who has a seat, in every room or in one."""
    list_all(Instruction("who", room), as_json, out, "Nobody is on.")


@command.command()
@_json_option
@out_option
def bans(as_json: bool, out: Path | None) -> None:
    """List your bans, and those that hosts made in their rooms."""
    list_all(Instruction("bans"), as_json, out, "No bans.")


@command.command()
@click.argument("room", type=_ROOM)
@click.argument("player", type=_LINE)
def kick(room: str, player: str) -> None:
    """Remove a player, by name or id."""
    instruct_all(Instruction("kick", room, player))


@command.command()
@click.argument("room", type=_ROOM)
@click.argument("player", type=_LINE)
def host(room: str, player: str) -> None:
    """Make a player the host, by name or id."""
    instruct_all(Instruction("host", room, player))


@command.command()
@click.argument("room", type=_ROOM)
def close(room: str) -> None:
    """Stop a room's match, and send everyone away."""
    instruct_all(Instruction("close", room))


@command.command()
@click.argument("room", type=_ROOM)
def unlock(room: str) -> None:
    """Open a room to newcomers, and remove its password."""
    instruct_all(Instruction("unlock", room))


@command.command()
@click.argument("room", type=_ROOM, default=MAIN_ROOM)
@click.option("--renew", is_flag=True, help="Replace the host key, so that earlier links stop working.")
def link(room: str, renew: bool) -> None:
    """Print the host link, which makes its user a room's owner."""
    show_host_link(Instruction("renew_key" if renew else "link", room))


@command.command()
@click.argument("address", type=_RANGE)
@click.option("--for", "duration_ms", type=_DURATION_MS, help="As in 7d.  [default: for good]")
@click.option("--reason", type=_LINE, help="Your own note. The player does not see it.")
def ban(address: str, duration_ms: int | None, reason: str | None) -> None:
    """Unseat an address or a CIDR range, and keep it out.

    One home can use a whole IPv6 /64, so an IPv6 address stands for its /64. Add /128 for the one address.
    """
    if duration_ms == 0:
        raise click.UsageError("--for must be longer than 0. Leave it out to ban for good.")
    instruct_all(Instruction("ban", address=address, text=reason, duration_ms=duration_ms))


@command.command()
@click.argument("address", type=_RANGE)
def unban(address: str) -> None:
    """Lift your ban of an address or a range, and every host's."""
    instruct_all(Instruction("unban", address=address))


@command.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--room", type=_ROOM, help="Tell only this room.")
def say(text: tuple[str, ...], room: str | None) -> None:
    """Show the players a notice."""
    instruct_all(Instruction("say", room, text=_LINE(" ".join(text))))


@command.command()
@click.option("--within", type=_DURATION_MS, help="Exit after this long, as in 10m, even in mid-match.")
@click.option("--cancel", is_flag=True, help="Call a drain off.")
def drain(within: int | None, cancel: bool) -> None:
    """Start no new match, and exit when the last has ended."""
    if cancel and within is not None:
        raise click.UsageError("--cancel calls a drain off, so it takes no --within. Give one or the other.")
    instruct_all(Instruction("cancel_drain" if cancel else "drain", duration_ms=within))


@command.command()
def reload() -> None:
    """Read the configuration and the certificate again."""
    instruct_all(Instruction("reload"))


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the database to a new file, whether or not its server runs.

    Several servers' copies are numbered. Matches that are running count as stopped in the copy.
    """
    folders = chosen_folders()
    targets = dict.fromkeys(folders, file)
    if len(folders) > 1:
        targets = {each: file.with_stem(f"{file.stem}-{number}") for number, each in enumerate(folders, 1)}
    for target in targets.values():
        if os.path.lexists(target):
            raise click.UsageError(f"{target} exists. Choose another name, or remove it.")
        if target.name.lower().endswith(BESIDE_A_DATABASE):
            raise click.UsageError(f"SQLite would take {target} for part of a database. Choose another name.")
    with asking(folders, Instruction("backup", text=printable(str(file)))) as replies:
        for folder, reply in replies.items():
            with stored_data(folder):
                back_up(folder, targets[folder])
            put_out(f"Copied {folder} to {targets[folder]}. {reply.message}".rstrip() + "\n")
