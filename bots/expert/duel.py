"""Against one rival, only the gap between the two scores counts.

Making the rival's own call freezes the gap, and any other call is a bet on it. So the expert weighs each
call by its chance of winning the match afterwards: it bets while that is cheap, and copies once ahead.
"""

from functools import lru_cache
from math import ceil
from random import Random
from statistics import fmean
from typing import NamedTuple

from minepot.engine import scoring
from minepot.protocol.view import RoomView

from ..strategy import Move
from .rivals import MOST_TO_FORESEE, Rivals
from .tiers import Tiers

_CELLS_A_GUESS = 9  # two good players meet a round without a sure cell about once in so many cells
_MOST_GUESSES = 20  # looking further ahead changes nothing
_POINTS_MATTER = 1e-4  # where the match is as good as decided


class _Bet(NamedTuple):
    """A bet has a chance to widen the gap and one to narrow it, by one right call against one wrong."""

    gains: float
    loses: float


def _bet(ours: float, theirs: float, *, same: float = 0, opposite: float = 0) -> _Bet:
    """Work out a bet from how sure each call is, and how often the rival makes ours or its opposite."""
    apart = 1 - same - opposite
    return _Bet(
        gains=opposite * ours + apart * ours * (1 - theirs),
        loses=opposite * (1 - ours) + apart * (1 - ours) * theirs,
    )


# What later rounds without a sure cell offer: one has a single best cell, and the other has four.
_TYPICAL_ROUNDS = (
    (_bet(0.8, 0.8, same=1), _bet(0.75, 0.8), _bet(0.2, 0.8, opposite=1)),
    (_bet(0.7, 0.7, same=0.25), _bet(0.6, 0.7), _bet(0.3, 0.7, opposite=0.25)),
)


def duel_move(view: RoomView, rng: Random, tiers: Tiers, rivals: Rivals) -> Move:
    surest = tiers.confidences[0]
    if surest == 1:  # no bet gains on a rival who cannot be wrong
        return tiers.draw(0, rng)
    others = [player for player in view.players[1:] if player.connected and player.role == "player"]
    if view.you is None or not others or tiers.size(0) > MOST_TO_FORESEE:
        return tiers.draw(0, rng)
    top = tiers.once(Tiers.top_moves)
    rival = max(others, key=lambda player: player.score)
    forecast = rivals.habits[rival.id].forecast(top)
    lead = (view.you.score - rival.score) / (scoring.gain(view.pot, 1) + scoring.loss(view.pot, 1))
    whole_bets, part = divmod(lead, 1)
    half_bets = 2 * int(whole_bets) + ceil(part)  # a part of a bet breaks a tie, however small it is
    guesses_left = min(tiers.hidden_count // _CELLS_A_GUESS, _MOST_GUESSES)

    def worth(move: Move) -> float:
        same, opposite = forecast.get(move, 0), forecast.get(_opposite(move), 0)
        bet = _bet(tiers.confidence(*move), surest, same=same, opposite=opposite)
        return _after(bet, half_bets, guesses_left) + _POINTS_MATTER * (bet.gains - bet.loses)

    shuffled = rng.sample(top, len(top))
    likeliest = max(shuffled, key=forecast.__getitem__)
    candidates = [likeliest, min(shuffled, key=forecast.__getitem__), _opposite(likeliest)]
    if len(tiers.confidences) > 1:
        candidates.append(tiers.draw(1, rng))
    return max(candidates, key=worth)


def _after(bet: _Bet, half_bets: int, guesses_left: int) -> float:
    """Return the chance of winning the match after this bet, from a lead of `half_bets`."""
    return (
        bet.gains * _chance_of_winning(half_bets + 2, guesses_left)
        + bet.loses * _chance_of_winning(half_bets - 2, guesses_left)
        + (1 - bet.gains - bet.loses) * _chance_of_winning(half_bets, guesses_left)
    )


@lru_cache(maxsize=2048)
def _chance_of_winning(half_bets: int, guesses_left: int) -> float:
    if abs(half_bets) > 2 * guesses_left:
        return 1.0 if half_bets > 0 else 0.0
    if guesses_left == 0:
        return 0.5
    return fmean(max(_after(bet, half_bets, guesses_left - 1) for bet in bets) for bets in _TYPICAL_ROUNDS)


def _opposite(move: Move) -> Move:
    return Move(move.row, move.col, not move.mine)
