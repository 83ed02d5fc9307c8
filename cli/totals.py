"""`minepot totals` prints a room's season or evening."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

import click

from minepot.protocol.events import TotalsRow
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.requests import Span
from minepot.runtime.spreadsheet import spreadsheet_csv
from minepot.server.storage.totals import read_totals

from . import params
from .folders import data_option, stored_data
from .output import put_out

_COLUMNS = ("rank", "name", "points", "matches", "wins")


@click.command("totals")
@click.argument("room", type=params.TEXT, default=MAIN_ROOM)
@click.option(
    "--span",
    type=click.Choice(["season", "evening"], case_sensitive=False),
    default="season",
    show_default=True,
    help="All evenings together, or only the one that is going on.",
)
@data_option
@click.option("--json", "as_json", is_flag=True, help="Print the rows as a list.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.csv",
    help="Write a spreadsheet to this file, or the list with --json, in place of printing.",
)
def command(room: str, span: Span, data: Path | None, as_json: bool, out: Path | None) -> None:
    """Print who leads a room's season or evening. ROOM is main unless you name another."""
    room = room.lower()
    with stored_data(data) as folder:
        rows = read_totals(folder, room, span, time.time())
    if as_json:
        put_out(json.dumps([dict(zip(_COLUMNS, _cells(row), strict=True)) for row in rows]) + "\n", out)
    elif out:
        put_out(spreadsheet_csv([_COLUMNS, *map(_cells, rows)]).decode(), out)
    else:
        put_out(_as_text(rows) if rows else f"Nobody has finished a match in {room} this {span}.\n")


def _cells(row: TotalsRow) -> list[object]:
    return [getattr(row, column) for column in _COLUMNS]


def _as_text(rows: Sequence[TotalsRow]) -> str:
    """The name comes last, as its width on a terminal is not its length."""
    lines = ["Rank  Points  Matches  Wins  Name"]
    for row in rows:
        name = f"{row.name} (bot)" if row.bot else row.name
        lines.append(f"{row.rank:>4}  {row.points:>6}  {row.matches:>7}  {row.wins:>4}  {name}")
    return "\n".join(lines) + "\n"
