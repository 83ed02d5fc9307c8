"""Solo games in the terminal, one typed line at a time."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from random import Random

from minepot.engine import (
    ImpossiblePositionError,
    Level,
    NoGuessError,
    OverBudgetError,
    SoloGame,
    SoloStatus,
    cell_name,
    format_odds,
)

from ..best_times import BestTimes
from .drawing import Screen
from .orders import Order, TypoError, Verb, parse_order

HELP = """\
Open every safe cell, or flag exactly the mines. A number counts the mines around it.

  C4, o C4   open a cell; on a number with all its flags, open its other neighbours
  f C4       flag or unflag
  t          a tip: the best next move      (the game then sets no record)
  p          the odds of a mine everywhere  (likewise)
  n          new game; or n easy, n medium, n hard, n retro
  r          records
  h          help
  q          quit

A cell is C4, or row and column: 4 3, or just 43 on boards up to 9x9.
On the board:  . hidden   F flag   * mine   ! the mine that went off   X a wrong flag"""

_WHAT_NEXT = "Type n for a new game, or q to quit."


class Session:
    def __init__(
        self,
        screen: Screen,
        level: Level,
        rng: Random,
        no_guess: bool,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._screen = screen
        self._rng = rng
        self._no_guess = no_guess
        self._clock = clock
        self._best_times = BestTimes(on_damaged=lambda damaged: screen.say(f"{damaged}.", "yellow"))
        self.game = self._new_game(level)

    def run(self) -> None:
        """Play until the player quits or the input ends."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")  # a stray byte is just another typo
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 - gives input() its arrow keys
        self._draw()
        self._screen.say("Type a cell such as B2 to open it, f B2 to flag it, h for help or q to quit.")
        try:
            while self.obey(input("> ")):
                pass
        except EOFError:
            self._screen.say()

    def obey(self, line: str) -> bool:
        """Act on one line. False once the player quits."""
        try:
            order = parse_order(line, self.game.level)
        except TypoError as typo:
            self._screen.say(str(typo))
            return True
        match order.verb:
            case Verb.OPEN | Verb.FLAG | Verb.HINT | Verb.ODDS if self.game.over:
                self._screen.say(f"This game is over. {_WHAT_NEXT}")
            case Verb.OPEN | Verb.FLAG:
                self._move(order)
            case Verb.HINT | Verb.ODDS:
                self._assist(order.verb)
            case Verb.NEW:
                self.game = self._new_game(order.level or self.game.level)
                self._draw()
            case Verb.RECORDS:
                self._show_records()
            case Verb.HELP:
                self._screen.say(HELP)
            case Verb.REDRAW:
                self._draw()
        return order.verb is not Verb.QUIT

    def _new_game(self, level: Level) -> SoloGame:
        return SoloGame(level, self._rng, no_guess=self._no_guess, flags_win=True)

    def _move(self, order: Order) -> None:
        assert order.cell is not None
        game, name, symbol = self.game, cell_name(*order.cell), self.game.symbol(*order.cell)
        if order.verb is Verb.FLAG:
            move, refusal = game.toggle_flag, f"{name} is already open, so it cannot be flagged."
        elif symbol.isdigit():
            move, refusal = game.chord, f"{name} is already open."
        else:
            move, refusal = game.reveal, f"{name} is flagged. Type f {name} to unflag it first."
        if order.verb is Verb.OPEN and symbol == "." and game.needs_mines:
            try:
                game.lay_mines(game.plan_mines(*order.cell))  # before the timer starts
            except NoGuessError as hopeless:
                self._screen.say(f"Sorry: {hopeless}.")
                return
        if not move(*order.cell, self._clock()):
            self._screen.say(refusal)
            return
        self._draw()
        if game.over:
            self._announce_end()

    def _announce_end(self) -> None:
        if self.game.status is SoloStatus.LOST:
            wrong_flags = ", and X a wrong flag" if "X" in "".join(self.game.visible_rows()) else ""
            self._screen.say(f"Boom! You lose. ! marks the mine that went off{wrong_flags}.", "bold red")
        else:
            self._screen.say(f"You win, in {self.game.elapsed_s(self._clock()):.2f} s!", "bold green")
            self._record()
        self._screen.say(_WHAT_NEXT)

    def _record(self) -> None:
        try:
            place = self._best_times.record(self.game, date.today())
        except OSError as trouble:
            self._screen.say(f"The time could not be saved: {trouble}", "yellow")
            return
        if place == 1:
            self._screen.say(f"That is your best time on {self.game.level.name}.")
        elif place:
            self._screen.say(f"That is number {place} of your times on {self.game.level.name}.")
        elif self.game.assisted:
            self._screen.say("A game with tips or odds sets no record.")

    def _assist(self, verb: Verb) -> None:
        snapshot = self.game.assist()
        try:
            if verb is Verb.ODDS:
                self._screen.draw_odds(snapshot.rows, snapshot.odds())
                return
            hint = snapshot.hint()
        except ImpossiblePositionError as impossible:
            where = f" Look near {cell_name(*impossible.cell)}." if impossible.cell else ""
            self._screen.say(f"Your flags fit no layout of mines, so at least one is wrong.{where}")
        except OverBudgetError:
            self._screen.say("This position takes too long to work out. Try again after another move.")
        else:
            name = cell_name(hint.row, hint.col)
            action = "Unflag and open" if self.game.symbol(hint.row, hint.col) == "F" else "Open"
            risk = f"it is a guess, with a {format_odds(hint.odds)} chance of a mine"
            self._screen.say(f"{action} {name}: {'it is certain to be safe' if hint.certain else risk}.")

    def _show_records(self) -> None:
        try:
            times = self._best_times.load()
        except OSError as trouble:
            self._screen.say(f"The records could not be read: {trouble}", "yellow")
            return
        for name, kept in times.items():
            self._screen.say(name.title() if kept else f"{name.title()}: no wins yet", "bold" if kept else "")
            for place, best in enumerate(kept, 1):
                self._screen.say(f"  {place}. {best.seconds:8.2f} s  {best.day}")

    def _draw(self) -> None:
        game = self.game
        title = game.level.name.title() + (", no guessing" if game.no_guess else "")
        self._screen.say()
        self._screen.draw_board(game.visible_rows())
        self._screen.say(
            f"{title}   Mines left: {game.mines_left}   Time: {game.elapsed_s(self._clock()):.0f} s"
        )
