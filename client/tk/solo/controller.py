"""The controller decides which solo game the window shows."""

from minepot.engine import Level, NoGuessError, SoloGame
from minepot.engine.no_guess import most_no_guess_mines

from ...language import _
from ...solo.ledger import Ledger
from ...solo.session import SoloSession
from ..shell import Shell
from .page import SoloPage


class SoloController:
    """A window has one controller, which outlasts the solo page."""

    def __init__(self, shell: Shell) -> None:
        self.session: SoloSession | None = None
        self._shell = shell
        self._ledger = Ledger("games.json", shell.report_file)

    def open_game(self) -> None:
        preferences = self._shell.preferences.current
        self.play_level(preferences.level, preferences.no_guess)

    def play_level(self, level: Level, no_guess: bool) -> None:
        """Show the game that was left unfinished at this level, paused, or else a new one."""
        try:
            game = self.waiting_games().get((level, no_guess)) or SoloGame(level, no_guess=no_guess)
        except NoGuessError:
            remedy = _("Without guessing, a board of this size holds at most {most} mines.")
            self._shell.say(remedy.format(most=most_no_guess_mines(level.rows, level.cols)), "bad", seconds=6)
        else:
            self._show(game)

    def play_board(self, layout: list[str]) -> None:
        self._show(SoloGame.from_layout(layout, mark_start=True))

    def waiting_games(self) -> dict[tuple[Level, bool], SoloGame]:
        """Return the latest game that is not over, for each level with and without guessing."""
        at_hand = [self.session.game] if self.session and not self.session.game.over else []
        return {(game.level, game.no_guess): game for game in reversed([*at_hand, *self._ledger.kept()])}

    def _show(self, game: SoloGame) -> None:
        shell = self._shell
        if self.session is None:
            self.session = SoloSession(game, shell.worker, self._ledger)
        elif self.session.game is not game:
            self.session.switch_to(game)
        preferences = shell.preferences.current
        if (preferences.level, preferences.no_guess) != (game.level, game.no_guess):
            shell.preferences.change(level=game.level, no_guess=game.no_guess)  # so Open Game returns to it
        shell.go(SoloPage, self.session, self)
