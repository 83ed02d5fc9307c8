"""The strategy that plays for the pot's expected value.

A sure cell is worth less the more players call it. So the expert deals itself and its sharp rivals, one at a
time, to whichever cell would then pay the most, and takes one of those places at random. A crowd of experts
thereby spreads out without talking.
"""

import heapq
from collections import defaultdict
from functools import lru_cache
from itertools import chain
from random import Random
from typing import NamedTuple

from minepot.engine import scoring
from minepot.engine.cells import coordinates
from minepot.protocol.view import SHARED_BOARDS, RoomView

from .simple import one_number_move
from .strategy import Move, Odds


class _Tier(NamedTuple):
    """Cells whose better call is equally likely to be right."""

    confidence: float
    cells: list[tuple[int, int]]


class Expert:
    def __init__(self) -> None:
        self._last_odds: Odds | None = None

    def __call__(self, view: RoomView, rng: Random, odds: Odds | None) -> Move:
        sharp_players = self._count_sharp_players(view)
        self._last_odds = odds
        if odds is None:
            return one_number_move(view, rng)
        tiers, places = zip(*_best_places(odds, view.pot, sharp_players), strict=True)
        tier: _Tier = rng.choices(tiers, weights=places)[0]
        row, col = rng.choice(tier.cells)
        return Move(row, col, mine=(odds[row][col] or 0) > 0.5)

    def _count_sharp_players(self, view: RoomView) -> int:
        """How many, ourselves included, made a call last round that a room of experts might have made."""
        reveal, odds = view.last_reveal, self._last_odds
        if reveal is None or odds is None or not reveal.tallies:
            return max(view.total, 1)
        callers = sum(safe + mine for _, _, safe, mine in reveal.tallies)
        weakest = min(tier.confidence for tier, _ in _best_places(odds, reveal.pot, callers))
        sharp = 0
        for row, col, safe, mine in reveal.tallies:
            chance = odds[row][col] or 0.0
            sharp += mine * (chance >= weakest) + safe * (1 - chance >= weakest)
        return max(sharp, 1)


@lru_cache(maxsize=SHARED_BOARDS)
def _best_places(odds: Odds, pot: int, players: int) -> list[tuple[_Tier, int]]:
    """The tiers that `players` would be dealt to, and how many to each."""
    tiers = _tiers(odds)[:players]
    offers = [(-_expected_points(tier.confidence, pot, 1), index, 1) for index, tier in enumerate(tiers)]
    heapq.heapify(offers)
    places = []
    while players:
        _, index, callers = heapq.heappop(offers)
        tier = tiers[index]
        taken = min(players, len(tier.cells))
        places.append((tier, taken))
        players -= taken
        heapq.heappush(offers, (-_expected_points(tier.confidence, pot, callers + 1), index, callers + 1))
    return places


@lru_cache(maxsize=SHARED_BOARDS)
def _tiers(odds: Odds) -> list[_Tier]:
    cells: defaultdict[float, list[tuple[int, int]]] = defaultdict(list)
    for cell, chance in zip(coordinates(len(odds), len(odds[0])), chain.from_iterable(odds), strict=True):
        if chance is not None:
            cells[chance if chance > 0.5 else 1 - chance].append(cell)
    return [_Tier(confidence, cells[confidence]) for confidence in sorted(cells, reverse=True)]


def _expected_points(confidence: float, pot: int, callers: int) -> float:
    return confidence * scoring.gain(pot, callers) - (1 - confidence) * scoring.loss(pot, callers)
