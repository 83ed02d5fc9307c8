"""`minepot solo`: single-player in the terminal."""

from random import Random

import click

from minepot.client.terminal.drawing import Screen
from minepot.client.terminal.session import Session
from minepot.engine import LEVELS, BadLevelError, Level, NoGuessError


@click.command()
@click.option("--level", type=click.Choice(LEVELS, case_sensitive=False), default="easy", show_default=True)
@click.option("--rows", type=int, help="2 to 100, in place of the level's.")
@click.option("--cols", type=int, help="2 to 100, in place of the level's.")
@click.option("--mines", type=int, help="[default: as dense as the level]")
@click.option("--seed", type=int, help="The same seed and first cell give the same board.")
@click.option("--no-guess", is_flag=True, help="A board that logic alone clears from the first cell.")
def command(
    level: str, rows: int | None, cols: int | None, mines: int | None, seed: int | None, no_guess: bool
) -> None:
    """Play alone, in the terminal."""
    try:
        session = Session(Screen(), _resized(LEVELS[level], rows, cols, mines), Random(seed), no_guess)
    except (BadLevelError, NoGuessError) as mistake:
        raise click.UsageError(str(mistake)) from None
    session.run()


def _resized(level: Level, rows: int | None, cols: int | None, mines: int | None) -> Level:
    size = Level(level.rows if rows is None else rows, level.cols if cols is None else cols, mines=1)
    if mines is None:
        mines = max(1, round(size.cells * level.mines / level.cells))
    return Level(size.rows, size.cols, mines)
