"""`minepot admin` sends its instruction to every server, and shows their replies as one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.cells import cell_len, set_cell_size

from minepot.protocol.names import printable
from minepot.server.ops.admin.client import NotRunning, Unreachable, WrongFolder, send_instruction
from minepot.server.ops.admin.messages import Instruction, Reply, Row

from .folders import find_folder
from .output import put_out

Folders = list[Path]


def chosen_folders() -> Folders:
    return click.get_current_context().obj or [find_folder(running=True)]


def instruct_all(instruction: Instruction) -> None:
    folders = chosen_folders()
    with asking(folders, instruction) as replies:
        for folder, reply in replies.items():
            put_out(f"{_signed(reply.message, folder, folders)}\n")


def list_all(instruction: Instruction, as_json: bool, out: Path | None, if_empty: str) -> None:
    folders = chosen_folders()
    with asking(folders, instruction) as replies:
        merged: dict[object, Row] = {}
        for folder, reply in replies.items():
            for row in reply.rows:
                # The same ban is on every server. Rooms and seats are each one server's own.
                key = (row["address"], row.get("room")) if instruction.command == "bans" else len(merged)
                merged.setdefault(key, {**row, "servers": []})["servers"].append(printable(str(folder)))
        rows = sorted(merged.values(), key=lambda row: row.get("room") or "")
        if as_json:
            put_out(json.dumps(rows) + "\n", out)
        elif rows:
            put_out(_table(rows, [key for key in rows[0] if key != "servers" or len(folders) > 1]), out)
        else:
            put_out(f"{if_empty}\n", out)


def show_host_link(instruction: Instruction) -> None:
    with asking(chosen_folders(), instruction) as replies:
        rows = {folder: reply.rows[0] for folder, reply in replies.items()}
        # HAProxy may send a room to any of its servers, so all of them must know the link's key.
        if shared := [folder for folder, row in rows.items() if row["shared"]]:
            key = max((rows[folder] for folder in shared), key=lambda row: row["since"])["key"]
            if others := [folder for folder in shared if rows[folder]["key"] != key]:
                with asking(others, Instruction("renew_key", instruction.room, key=key)) as renewed:
                    rows |= {folder: reply.rows[0] for folder, reply in renewed.items()}
        if instruction.command == "renew_key":
            click.echo(
                "Earlier host links no longer work. Those who used one still own their rooms.", err=True
            )
        links = {row["link"]: folder for folder, row in rows.items() if row["link"]}
        if not links:
            raise click.ClickException(
                f"{instruction.room} has no host link, since it has no host. "
                "For another room, give its name: link ROOM"
            )
        for link, folder in links.items():
            put_out(f"{_signed(link, folder, list(links.values()))}\n")


@contextmanager
def asking(folders: Folders, instruction: Instruction) -> Iterator[dict[Path, Reply]]:
    """Yield the replies of the servers that did it. The others' problems are raised after the block."""
    replies, problems, failure = {}, [], click.ClickException
    for folder in folders:
        try:
            replies[folder] = reply = send_instruction(folder, instruction)
        except Unreachable as error:
            if isinstance(error, NotRunning) and instruction.command == "backup":
                replies[folder] = Reply("done")  # the copy is made in this process
                continue
            problems.append(str(error))
            if isinstance(error, WrongFolder):
                failure = click.UsageError
        else:
            if reply.outcome == "failed":
                problems.append(_signed(reply.message, folder, folders))
    if done := {folder: reply for folder, reply in replies.items() if reply.outcome == "done"}:
        yield done
    if problems:
        raise failure(" ".join(problems))
    if not done:  # a server that has the room but lacks the player has the most to say
        raise click.ClickException(max((reply.message for reply in replies.values()), key=len))


def _signed(message: str, folder: Path, folders: Folders) -> str:
    return f"{folder}: {message}" if len(folders) > 1 else message


def _table(rows: list[Row], columns: list[str]) -> str:
    lines = [[column.upper() for column in columns], *[[_cell(row[key]) for key in columns] for row in rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return "".join("  ".join(map(set_cell_size, line, widths)).rstrip() + "\n" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value)
    return "-" if value is None else printable(str(value))
