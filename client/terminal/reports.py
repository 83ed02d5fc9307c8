"""This module prints the terminal game's tips, the end of a game, and the records."""

from contextlib import suppress

from minepot.engine import (
    ImpossiblePositionError,
    OverBudgetError,
    SoloGame,
    SoloStatus,
    cell_name,
    format_odds,
)
from minepot.engine.figures import Figures
from minepot.engine.position import FLAG
from minepot.engine.solo import WRONG_FLAG

from ..files.best_times import BestTimes
from ..files.user_files import DamagedFile
from ..solo.explanations import explain_loss, why_safe
from ..solo.ledger import Recorded
from ..solo.statistics import Statistics, WinCount
from .drawing import Terminal

_TOO_HARD = "This position takes too long to work out. Try again after another move."


def title(level_name: str, no_guess: bool) -> str:
    return level_name.title() + (", no guessing" if no_guess else "")


def show_tip(terminal: Terminal, game: SoloGame) -> None:
    snapshot = game.assist()
    try:
        hint = snapshot.hint()
    except OverBudgetError:
        terminal.say(_TOO_HARD)
        return
    action = "Unflag and open" if game.symbol(hint.row, hint.col) == FLAG else "Open"
    move = f"{action} {cell_name(hint.row, hint.col)}"
    if not hint.certain:
        terminal.say(f"{move}: it is a guess, with a {format_odds(hint.odds)} chance of a mine.")
        return
    if hint.proof:
        terminal.draw_board(snapshot.rows, (hint.row, hint.col), hint.proof)
    terminal.explain(f"{move}: it is certain to be safe. {why_safe(hint, snapshot.rows, str)}")


def show_odds(terminal: Terminal, game: SoloGame) -> None:
    snapshot = game.assist()
    try:
        terminal.draw_odds(snapshot.rows, snapshot.odds())
    except ImpossiblePositionError as impossible:
        where = f" Look near {cell_name(*impossible.cell)}." if impossible.cell else ""
        terminal.say(f"Your flags fit no layout of mines, so at least one is wrong.{where}")
    except OverBudgetError:
        terminal.say(_TOO_HARD)


def show_end(terminal: Terminal, game: SoloGame, recorded: Recorded) -> None:
    figures = game.figures()
    if game.status is SoloStatus.LOST:
        _show_loss(terminal, game)
    else:
        terminal.say(f"You win, in {figures.seconds:.2f} s!", "bold green")
        _show_place(terminal, game, recorded.place)
    terminal.say(_figures_line(figures))
    if recorded.win_count:
        terminal.say(f"{title(game.level.name, game.no_guess)}: {_wins_line(recorded.win_count)}")


def show_records(terminal: Terminal) -> None:
    def on_damaged(damaged: DamagedFile) -> None:
        terminal.say(f"{damaged}.", "yellow")

    for no_guess in (False, True):
        try:
            times = BestTimes(on_damaged).load(no_guess)
            win_counts = Statistics(on_damaged).load(no_guess)
        except OSError as trouble:
            terminal.say(f"The records could not be read: {trouble}", "yellow")
            return
        for name, kept in times.items():
            if win_counts[name].games:
                terminal.say(f"{title(name, no_guess)}: {_wins_line(win_counts[name])}", "bold")
            elif kept:
                terminal.say(title(name, no_guess), "bold")
            elif not no_guess:
                terminal.say(f"{title(name, no_guess)}: no wins yet")
            for place, best in enumerate(kept, 1):
                terminal.say(f"  {place}. {best.seconds:8.2f} s  {best.day}")


def _show_loss(terminal: Terminal, game: SoloGame) -> None:
    wrong_flags = ", and X a wrong flag" if WRONG_FLAG in "".join(game.visible_rows()) else ""
    terminal.say(f"Boom! You lose. ! marks the mine that went off{wrong_flags}.", "bold red")
    before = game.before_loss()
    with suppress(OverBudgetError):
        terminal.explain(explain_loss(before.hint(), before.rows, str))


def _show_place(terminal: Terminal, game: SoloGame, place: int | None) -> None:
    table = title(game.level.name, game.no_guess).lower()
    if place == 1:
        terminal.say(f"That is your best time on {table}.")
    elif place:
        terminal.say(f"That is number {place} of your times on {table}.")
    elif game.assisted:
        terminal.say("A game with tips or odds sets no record.")
    elif game.practice:
        terminal.say("A practice game sets no record.")


def _figures_line(figures: Figures) -> str:
    speed = "-" if figures.three_bv_per_s is None else f"{figures.three_bv_per_s:.2f}"
    return (
        f"3BV: {figures.solved}/{figures.three_bv}   3BV/s: {speed}   "
        f"Clicks: {figures.clicks}   Efficiency: {figures.efficiency:.0%}"
    )


def _wins_line(win_count: WinCount) -> str:
    return (
        f"won {win_count.wins} of {win_count.games} ({win_count.wins / win_count.games:.0%}), "
        f"streak {win_count.streak}, best streak {win_count.best_streak}"
    )
