"""`minepot solo` plays the single-player game in the terminal."""

from pathlib import Path
from random import Random

import click
from click.core import ParameterSource

from minepot.client.solo.board_files import load_board
from minepot.client.terminal.drawing import Terminal
from minepot.client.terminal.game import TerminalGame
from minepot.engine import LEVELS, BadBoardError, BadLevelError, Level, NoGuessError


@click.command()
@click.option("--level", type=click.Choice(LEVELS, case_sensitive=False), default="easy", show_default=True)
@click.option("--rows", type=int, help="2 to 100, in place of the level's.")
@click.option("--cols", type=int, help="2 to 100, in place of the level's.")
@click.option("--mines", type=int, help="[default: as dense as the level]")
@click.option("--seed", type=int, help="The same seed and first cell give the same board.")
@click.option("--no-guess", is_flag=True, help="A board that logic alone clears from the first cell.")
@click.option("--board", type=click.Path(path_type=Path), metavar="FILE", help="Play this .mbf board.")
@click.option("--resume", is_flag=True, help="Return to the game that was left unfinished.")
def command(
    level: str,
    rows: int | None,
    cols: int | None,
    mines: int | None,
    seed: int | None,
    no_guess: bool,
    board: Path | None,
    resume: bool,
) -> None:
    """Play alone, in the terminal."""
    _check_one_source_of_board()
    try:
        game = TerminalGame(Terminal(), _resized(LEVELS[level], rows, cols, mines), Random(seed), no_guess)
    except (BadLevelError, NoGuessError) as mistake:
        raise click.UsageError(str(mistake)) from None
    if board:
        game.play_board(_layout_in(board))
    if resume and not game.resume():
        raise click.UsageError("no game was left unfinished; leave --resume out to start one")
    game.run()


def _check_one_source_of_board() -> None:
    context = click.get_current_context()
    given = [
        name.replace("_", "-")
        for name in ("board", "resume", "level", "rows", "cols", "mines", "no_guess")
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT
    ]
    if len(given) > 1 and given[0] in ("board", "resume"):
        raise click.UsageError(f"--{given[0]} brings its own board; leave --{given[1]} out")


def _layout_in(path: Path) -> list[str]:
    try:
        return load_board(path)
    except OSError as trouble:
        raise click.UsageError(f"cannot read {path}: {trouble.strerror}") from None
    except BadBoardError as mistake:
        raise click.UsageError(f"{path}: {mistake}") from None


def _resized(level: Level, rows: int | None, cols: int | None, mines: int | None) -> Level:
    size = Level(level.rows if rows is None else rows, level.cols if cols is None else cols, mines=1)
    if mines is None:
        mines = max(1, round(size.cells * level.mines / level.cells))
    return Level(size.rows, size.cols, mines)
