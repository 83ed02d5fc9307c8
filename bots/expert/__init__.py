"""`expert` plays to finish first. What counts is its *lead*: its score less a rival's.

Those who call one cell rightly share its pot. So the surest cell is not always the best: if every good player
takes it, each gets little, and nobody gains a lead. What is best depends on how many rivals play well, and on
what they will call. Each round therefore has three steps.

1. Learn. `rivals` looks up each call of the last round in that round's odds. It counts the *sharp* players,
   whose calls were about as sure as an expert's. In a small room it also learns each rival's habits, and
   which rivals are *greedy*: they take the surest cell however crowded it is.
2. Sort. `tiers` groups the hidden cells into *tiers* of equally sure cells. All experts of a room share
   these, and `Tiers.once` caches what is worked out from them.
3. Choose. With at most one sharp rival, `duel` weighs two kinds of call by the chance of winning the match.
   The rival's own call keeps the lead as it is, which suits a leader. Any other call risks the lead to gain
   some. With more sharp rivals, `spread` gives each tier a chance, so that if all drew by those chances, no
   rival could gain by preferring one cell. It lists each tier so many times (its *lots*), and the expert
   draws one. The chances allow for the greedy rivals less one, as a lone one would win if given way.

The expert remembers only its rivals and the last round's tiers. With no reveal to learn from, it takes every
player to be sharp. Without odds, it makes a call that a single number proves.
"""

from random import Random
from typing import NamedTuple

from minepot.protocol.view import RoomView

from ..simple import one_number_move
from ..strategy import Move, Odds
from .duel import duel_move
from .rivals import Rivals
from .spread import lots
from .tiers import Tiers, tiers_of


class _LastRound(NamedTuple):
    match: int
    round: int
    tiers: Tiers


class Expert:
    def __init__(self) -> None:
        self._rivals = Rivals()
        self._last: _LastRound | None = None

    def __call__(self, view: RoomView, rng: Random, odds: Odds | None) -> Move:
        sharp_players = view.total  # ourselves included
        last, reveal = self._last, view.last_reveal
        if last and reveal and reveal.tallies and _follows(view, last):
            sharp_players = self._rivals.learn(view, last.tiers, reveal)
        if odds is None:
            self._last = None
            return one_number_move(view, rng)
        tiers = tiers_of(odds)
        self._last = _LastRound(view.match, view.round, tiers)
        if sharp_players <= 2:
            return duel_move(view, rng, tiers, self._rivals)
        # One rival who always takes the surest cell gets no room made for it: that is how it would win.
        greedy = min(max(self._rivals.count_greedy() - 1, 0), sharp_players - 1)
        tier = rng.choice(tiers.once(lots, view.pot, sharp_players, greedy))
        return tiers.draw(tier, rng)


def _follows(view: RoomView, last: _LastRound) -> bool:
    """Tell whether the last reveal was on the remembered board. Rounds or matches may have been missed."""
    same_shape = last.tiers.shape == (len(view.board), len(view.board[0]))
    # A resumed bot may be asked twice in one round. Its tiers are then a round too new, but still fit.
    return same_shape and view.match == last.match and 0 <= view.round - last.round <= 1
