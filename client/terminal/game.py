"""This module plays solo games in the terminal, one typed line at a time."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from minepot.engine import Level, NoGuessError, SoloGame, SoloStatus, cell_name
from minepot.engine.board import HIDDEN
from minepot.engine.formats import write_mbf
from minepot.engine.solo import Cell
from minepot.runtime.output_files import check_output

from ..files.user_files import DamagedFile, Trouble
from ..solo.board_files import SUFFIX
from ..solo.ledger import Ledger
from . import reports
from .commands import Command, TypoError, Verb, parse_commands
from .drawing import Terminal

HELP = """\
Open every safe cell, or flag exactly the mines. A number counts the mines around it.

  C4, o C4   open a cell; on a number with all its flags, open its other neighbours
  f C4       flag or unflag; both take several cells, as in f A1 B1
  t          a tip, and why                 (the game then sets no record)
  p          the odds of a mine everywhere  (likewise)
  u          undo the losing click          (likewise)
  a          the same board again           (likewise)
  s FILE     save the board as FILE.mbf     (likewise, before the end)
  z          pause
  n          new game; or n easy, n medium, n hard, n retro
  r          records
  h          help
  q          quit; minepot solo --resume returns to the game

A cell is C4, or row and column: 4 3, or just 43 on boards up to 9x9.
On the board:  . hidden   F flag   * mine   ! the mine that went off   X a wrong flag
In a tip:      o safe   > a number that proves it   ? a cell that two numbers share"""


class TerminalGame:
    def __init__(
        self,
        terminal: Terminal,
        level: Level,
        rng: Random,
        no_guess: bool,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._terminal = terminal
        self._rng = rng
        self._clock = clock
        self._ledger = Ledger("terminal-games.json", self._report_file)
        self.game = SoloGame(level, rng, no_guess=no_guess, flags_win=True)

    def play_board(self, layout: list[str]) -> None:
        self.game = SoloGame.from_layout(layout, flags_win=True, mark_start=True)

    def resume(self) -> bool:
        """Return to the game that was left last, and say whether there was one."""
        kept = self._ledger.kept()
        if kept:
            self.game = kept[0]
            self.game.resume(self._clock())
        return bool(kept)

    def run(self) -> None:
        """Play until the player quits or the input ends. An unfinished game is kept."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")  # a stray byte is just another typo
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 - gives input() its arrow keys
        self._draw()
        self._terminal.say("Type a cell such as B2 to open it, f B2 to flag it, h for help or q to quit.")
        try:
            while self.handle(input("> ")):
                pass
        except EOFError:
            self._terminal.say()
        except KeyboardInterrupt:
            self._terminal.say()
            raise
        finally:
            if self._ledger.keep(self.game, self._clock()):
                self._terminal.say("The game is kept: minepot solo --resume returns to it.")

    def handle(self, line: str) -> bool:
        """Act on one line, and return False once the player quits."""
        try:
            commands = parse_commands(line, self.game.level)
        except TypoError as typo:
            self._terminal.say(str(typo))
            return True
        if commands[0].verb is Verb.QUIT:
            return False
        if self.game.paused:  # the player has not seen the board, so the line is not taken as a move
            self.game.resume(self._clock())
            self._draw()
        else:
            self._run_commands(commands)
        return True

    def _run_commands(self, commands: list[Command]) -> None:
        command = commands[0]
        match command.verb:
            case Verb.OPEN | Verb.FLAG | Verb.HINT | Verb.ODDS | Verb.PAUSE if self.game.over:
                self._terminal.say(f"This game is over. {self._what_next()}")
            case Verb.AGAIN | Verb.SAVE if self.game.needs_mines:
                self._terminal.say("The board has no mines until you open a cell.")
            case Verb.OPEN | Verb.FLAG:
                self._move(command.verb, [each.cell for each in commands if each.cell])
            case Verb.HINT:
                reports.show_tip(self._terminal, self.game)
            case Verb.ODDS:
                reports.show_odds(self._terminal, self.game)
            case Verb.NEW | Verb.AGAIN:
                self._start_afresh(command)
            case Verb.UNDO:
                self._undo()
            case Verb.PAUSE:
                self._pause()
            case Verb.SAVE:
                self._save(command.file)
            case Verb.RECORDS:
                reports.show_records(self._terminal)
            case Verb.HELP:
                self._terminal.say(HELP)
            case Verb.REDRAW:
                self._draw()

    def _move(self, verb: Verb, cells: list[Cell]) -> None:
        game = self.game
        before = game.visible_rows()
        for row, col in cells:
            # A cell that an earlier one has just opened is not meant as a chord.
            if not game.over and game.symbol(row, col) == before[row][col]:
                self._click(verb, row, col)
        if game.over or game.visible_rows() != before:
            self._draw()
        if game.over:
            reports.show_end(self._terminal, game, self._ledger.close(game))
            self._terminal.say(self._what_next())

    def _click(self, verb: Verb, row: int, col: int) -> None:
        game, name, symbol = self.game, cell_name(row, col), self.game.symbol(row, col)
        if verb is Verb.FLAG:
            move, refusal = game.toggle_flag, f"{name} is already open, so it cannot be flagged."
        elif symbol.isdigit():
            move, refusal = game.chord, f"{name} is already open."
        else:
            move, refusal = game.reveal, f"{name} is flagged. Type f {name} to unflag it first."
        if verb is Verb.OPEN and symbol == HIDDEN and game.needs_mines:
            try:
                game.lay_mines(game.plan_mines(row, col))  # before the timer starts
            except NoGuessError as hopeless:
                self._terminal.say(f"Sorry: {hopeless}.")
                return
        if not move(row, col, self._clock()):
            self._terminal.say(refusal)

    def _start_afresh(self, command: Command) -> None:
        old = self.game
        if not old.over:
            self._ledger.close(old)
        if command.verb is Verb.AGAIN:
            self.game = old.again()
        else:
            self.game = SoloGame(command.level or old.level, self._rng, no_guess=old.no_guess, flags_win=True)
        self._draw()

    def _undo(self) -> None:
        if self.game.status is SoloStatus.LOST:
            self.game.undo(self._clock())
            self._draw()
        else:
            self._terminal.say("Only a losing click can be undone.")

    def _pause(self) -> None:
        self.game.pause(self._clock())
        if self.game.paused:
            self._ledger.keep(self.game, self._clock())
            self._terminal.clear()
            self._terminal.say("Paused. Press Enter to go on.")
        else:
            self._terminal.say("The timer starts when you open a cell.")

    def _save(self, typed: str) -> None:
        path = Path(typed if typed.lower().endswith(SUFFIX) else typed + SUFFIX)
        with suppress(RuntimeError):  # after the ~ is no user's name
            path = path.expanduser()
        try:
            check_output(path)
            with path.open("xb") as file:
                file.write(write_mbf(self.game.layout()))
        except FileExistsError:
            self._terminal.say(f"{path} exists already. Choose another name.")
        except OSError as trouble:
            self._terminal.say(f"Cannot save {path}: {trouble.strerror}.")
        else:
            self._terminal.say(f"Saved. Play it with minepot solo --board {path}")

    def _what_next(self) -> str:
        undo = "u to undo, " if self.game.status is SoloStatus.LOST else ""
        return f"Type n for a new game, a for this board again, {undo}or q to quit."

    def _report_file(self, trouble: Trouble) -> None:
        if isinstance(trouble, DamagedFile):
            self._terminal.say(f"{trouble}.", "yellow")
        else:
            self._terminal.say(f"The game could not be saved or read: {trouble}", "yellow")

    def _draw(self) -> None:
        game = self.game
        title = reports.title(game.level.name, game.no_guess) + (", practice" if game.practice else "")
        self._terminal.say()
        self._terminal.draw_board(game.visible_rows(), start := game.marked_start)
        self._terminal.say(
            f"{title}   Mines left: {game.mines_left}   Time: {game.elapsed_s(self._clock()):.0f} s"
        )
        if start:
            self._terminal.say(f"Start at the o, {cell_name(*start)}: it is safe.")
