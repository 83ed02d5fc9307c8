"""The strategy that plays to win: for the gap to its rivals, and not for its own points.

`tiers` sorts the calls by how sure they are. `rivals` learns from each reveal how the others choose. Against
one rival that matters, `duel` chooses; against several, `spread` does.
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
        sharp_players = self._learn_from_reveal(view)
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

    def _learn_from_reveal(self, view: RoomView) -> int:
        """How many players, ourselves included, are likely to make a good call."""
        last, reveal = self._last, view.last_reveal
        if last is None or reveal is None or not reveal.tallies or not _follows(view, last):
            return view.total
        return self._rivals.learn(view, last.tiers, reveal)


def _follows(view: RoomView, last: _LastRound) -> bool:
    """Whether the last reveal was on the board that we remember. We may have missed rounds, or matches."""
    same_shape = last.tiers.shape == (len(view.board), len(view.board[0]))
    return same_shape and view.match == last.match and 0 <= view.round - last.round <= 1
