"""A match has up to three awards. A tie goes to the better rank, and one that nobody earned is left out."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from . import whole_percent
from .findings import JudgedCall, PlayerReview
from .record import Entrant

FEWEST_POINTS = 1  # of judgement or of luck
SAFEST_BOLD_CALL = 0.75


class Award(NamedTuple):
    kind: Literal["judgement", "luck", "boldest"]
    winner: Entrant
    value: float  # expected points, luck, or the chance of the call
    shown: float  # the value as the winner's own figures give it
    call: JudgedCall | None = None


def awards_among(players: Sequence[PlayerReview]) -> Iterator[Award]:
    """The players come best first. Only calls that have odds count."""
    if not players:
        return
    best_judge = max(players, key=lambda player: round(player.known_expected, 6))
    if best_judge.known_expected >= FEWEST_POINTS:
        yield Award("judgement", best_judge.entrant, best_judge.known_expected, best_judge.shown_expected)
    luckiest = max(players, key=lambda player: round(player.known_luck, 6))
    if luckiest.known_luck >= FEWEST_POINTS:
        yield Award("luck", luckiest.entrant, luckiest.known_luck, luckiest.shown_luck)
    bold = [
        Award("boldest", player.entrant, call.chance, whole_percent(call.chance), call)
        for player in players
        for call in player.calls
        if call.correct and call.chance is not None and call.chance <= SAFEST_BOLD_CALL
    ]
    if bold:
        yield min(bold, key=lambda award: round(award.value, 6))
