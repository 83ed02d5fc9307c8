"""Where a player's points went.

A lone right call wins the whole pot, so the pots of a player's rounds are the most that they could have
scored. Each round fell short of its pot in at most one way: a wrong call, a shared pot, or no call.
The three costs and the score therefore add up to the pots exactly. Luck is no fourth part: it tells how
much more or less the wrong calls cost than their chances would have it.
"""

from collections.abc import Sequence

from .findings import Cost, Costs, JudgedCall


def costs_of(calls: Sequence[JudgedCall], pots: dict[int, int]) -> Costs:
    """`pots` has the pot of each round since the player came in, by the round's number."""
    unplayed = pots.copy()
    shortfalls = {call: unplayed.pop(call.round) - call.points for call in calls}
    wrong = [points for call, points in shortfalls.items() if not call.correct]
    shared = [points for call, points in shortfalls.items() if call.correct and points]
    # Of two rounds that cost the same, the one with the less likely call teaches more.
    ranked = [(-points, call.chance or 0, call.round) for call, points in shortfalls.items() if points]
    if unplayed:
        largest = max(unplayed, key=unplayed.__getitem__)
        ranked.append((-unplayed[largest], 0, largest))
    return Costs(
        possible=sum(pots.values()),
        wrong=Cost(len(wrong), sum(wrong)),
        shared=Cost(len(shared), sum(shared)),
        missed=Cost(len(unplayed), sum(unplayed.values())),
        costliest_round=min(ranked)[-1] if ranked else None,
    )
