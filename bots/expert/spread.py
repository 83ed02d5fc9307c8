"""Several good players must share the board without talking.

Each draws its cell at random, with chances at which no cell is a better buy than another. A cell's price is
the gap that it opens: the caller's own points, plus what sharing it takes from the average rival. As the gaps
of all players add up to zero, no single rival can then expect to get ahead, whatever it does. And as only
the first place wins, a big gain counts for more than its points, the more so the more rivals there are.
"""

import heapq
from collections.abc import Callable
from functools import lru_cache
from math import comb, expm1, log

from minepot.engine import scoring

from .tiers import Tiers

SMALL_ROOM = 16

# With more, a bot that takes the surest cell gains on a room of experts; with less, one that gambles does.
_DARING = 0.3
_FEWEST_LOTS = 24


def lots(tiers: Tiers, pot: int, players: int, greedy: int) -> list[int]:
    """Return tiers to draw from, with repeats. `greedy` of the `players` always take the top tier instead.

    The lots are dealt one at a time, each to the tier that is then the best buy.
    """
    rivals = players - 1
    count = max(_FEWEST_LOTS, rivals)
    rivals_a_lot = max(rivals - greedy, 1) / count

    def offer(tier: int, held: int) -> tuple[float, int, int]:
        rivals_there = (held + 0.5) * rivals_a_lot + (greedy if tier == 0 else 0)
        gain, loss = _stakes(pot, rivals, min(rivals_there / tiers.size(tier), rivals))
        confidence = tiers.confidences[tier]
        return (1 - confidence) * loss - confidence * gain, tier, held

    last_tier = len(tiers.confidences) - 1
    offered = min(1, last_tier)  # a tier is worth a look only once the one before it has a lot
    offers = sorted(offer(tier, 0) for tier in range(offered + 1))
    dealt: list[int] = []
    while len(dealt) < count:
        _, tier, held = offers[0]
        dealt.append(tier)
        heapq.heapreplace(offers, offer(tier, held + 1))
        if tier == offered < last_tier:
            offered += 1
            heapq.heappush(offers, offer(offered, 0))
    return dealt


@lru_cache(maxsize=4096)
def _stakes(pot: int, rivals: int, expected_there: float) -> tuple[float, float]:
    """Return what a right call is worth and a wrong one costs, with so many rivals expected on its cell."""
    if rivals >= SMALL_ROOM:
        # In a crowd, callers are as in a Poisson process, and one call hardly moves the average rival.
        gain = pot * -expm1(-expected_there) / expected_there
        return gain, gain / 3
    chance = expected_there / rivals
    daring = _DARING * log(rivals) / pot
    gain = loss = 0.0
    for others in range(rivals + 1):
        likelihood = comb(rivals, others) * chance**others * (1 - chance) ** (rivals - others)
        gain += likelihood * expm1(daring * _gap(scoring.gain, pot, others, rivals))
        loss -= likelihood * expm1(-daring * _gap(scoring.loss, pot, others, rivals))
    return gain, loss


def _gap(points: Callable[[int, int], int], pot: int, others: int, rivals: int) -> float:
    with_us = points(pot, others + 1)
    if others == 0:
        return with_us
    return with_us + (points(pot, others) - with_us) * others / rivals
