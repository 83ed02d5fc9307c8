"""This module chooses what the prompt under the solo board says."""

from minepot.engine import SoloStatus, cell_name, format_odds
from minepot.engine.solo import WRONG_FLAG

from ...language import _
from ...solo.explanations import explain_loss, why_safe
from ...solo.session import SoloSession
from ...wording import Toast, why_no_odds


def prompt_for(session: SoloSession, odds: object) -> Toast:
    if session.game.status is SoloStatus.LOST:
        return Toast(_loss(session), "bad")
    if session.game.status is SoloStatus.WON:
        return Toast(_win(session), "good")
    return _advice(session, odds)


def _loss(session: SoloSession) -> str:
    if any(WRONG_FLAG in row for row in session.rows):
        boom = _("Boom! The red mine went off, and the crossed flags were wrong.")
    else:
        boom = _("Boom!")
    if session.hint and session.before_loss:
        return f"{boom} {explain_loss(session.hint, session.before_loss.rows, _)}"
    return boom


def _win(session: SoloSession) -> str:
    game, place = session.game, session.recorded.place
    if place == 1:
        text = _("You win in {seconds:.2f} s. That is your best time!")
    elif place:
        text = _("You win in {seconds:.2f} s: number {place} of your best times.")
    elif game.assisted:
        text = _("Cleared in {seconds:.2f} s, with a little help.")
    elif game.practice:
        text = _("Cleared in {seconds:.2f} s. A practice game sets no record.")
    else:
        text = _("You win in {seconds:.2f} s!")
    return text.format(seconds=game.elapsed_s(0), place=place)


def _advice(session: SoloSession, odds: object) -> Toast:
    if session.game.paused:
        return Toast(_("Press P to go on."))
    if session.failure == "no_board":
        return Toast(_("Found no board without guessing. Start elsewhere, or use fewer mines."), "bad")
    if session.failure == "no_hint":
        return Toast(_("This position is too hard for a hint. Make a move, then ask again."), "plain")
    if session.first_cell or session.wants_hint:
        return Toast(_("Thinking…"))
    if hint := session.hint:
        cell = cell_name(hint.row, hint.col)
        if hint.certain:
            return Toast(
                f"{_('{cell} is safe.').format(cell=cell)} {why_safe(hint, session.rows, _)}", "gold"
            )
        guess = _("Best guess: {cell}, with {odds} odds of a mine.")
        return Toast(guess.format(cell=cell, odds=format_odds(hint.odds)), "gold")
    if isinstance(odds, BaseException):
        return Toast(why_no_odds(odds), "plain")
    if start := session.game.marked_start:
        return Toast(_("Start at the marked cell, {cell}: it is safe.").format(cell=cell_name(*start)))
    if session.game.practice:
        return Toast(_("A practice game sets no record."))
    return Toast(_("Click to reveal. Right-click to flag."))
