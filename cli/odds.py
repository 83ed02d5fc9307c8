"""`minepot odds` prints the exact odds of a position."""

import json
from typing import BinaryIO

import click

from minepot.engine import BadBoardError, ImpossiblePositionError, OverBudgetError, mine_odds
from minepot.engine.formats import is_replay, read_position
from minepot.engine.position import check_shape

MAX_FILE_BYTES = 1_000_000


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--mines", type=click.IntRange(min=0), help="All mines, flagged and revealed too.")
@click.option("--json", "as_json", is_flag=True, help='Print {"odds": [[...]]}, with null where revealed.')
def command(file: BinaryIO, mines: int | None, as_json: bool) -> None:
    """Show the exact odds of a mine in each hidden cell.

    FILE holds a row of the board on each line, and - reads standard input. Write . ? or # for a hidden
    cell, 0 to 8 for a number, F for a flag and * for a revealed mine. Spaces are ignored.

    FILE may also be a JSMinesweeper .mine position, which needs no --mines.
    """
    try:
        rows, stated = read_position(read_board_text(file))
        check_shape(rows)  # an empty file is the likelier mistake than a missing total
        odds = mine_odds(rows, mine_total(stated, mines))
    except (BadBoardError, ImpossiblePositionError) as mistake:
        raise click.UsageError(str(mistake)) from None
    except OverBudgetError as limit:
        raise click.ClickException(f"no odds: {limit}; reveal more of it, or try a part of it") from None
    if as_json:
        click.echo(json.dumps({"odds": odds}))
    else:
        from minepot.client.terminal.drawing import Terminal  # scripts that want JSON need not wait for rich

        Terminal().draw_odds(rows, odds)


def mine_total(stated: int | None, given: int | None) -> int:
    if stated is None:
        if given is None:
            raise click.UsageError("the odds depend on how many mines the board holds; add --mines N")
        return given
    if given not in (None, stated):
        raise click.UsageError(f"the file says {stated} mines, but --mines says {given}; leave --mines out")
    return stated


def read_board_text(file: BinaryIO) -> str:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise click.UsageError("the file is over 1 MB, too large for a board; check that it is the right one")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        if is_replay(str(getattr(file, "name", "")), content):
            raise click.UsageError(
                "the file is a replay; give a board as text, or a .mine position"
            ) from None
        raise click.UsageError("the file is not UTF-8 text; save it again as UTF-8") from None
