"""Entries are rated by the places that they take, and ranked by their ratings.

The model is openskill's Plackett-Luce. Only differences between its ratings mean anything, and their mean
drifts, most of all when an entry loses to everyone and then sits out. So the ratings that are shown are
moved together until their mean is 1500.
"""

from collections.abc import Sequence
from math import hypot
from statistics import fmean

from attrs import frozen
from openskill.models import PlackettLuce

from ..confidence import Z_95
from .contestant import Contestant

AVERAGE_RATING = 1_500
_POINTS = 10  # for each unit of openskill's own scale


@frozen(kw_only=True)
class RankingRow:
    """A row's fields are those of `--json`."""

    name: str
    rank: int | None  # among the hand-ins that have a rating; equal ratings share one
    rating: float
    uncertainty: float  # the half-width of a 95% interval
    level_with: tuple[str, ...]  # those from whom it cannot be told apart
    matches: int
    mean_score: float
    win_share: float
    right: int
    wrong: int
    shared: int
    move_ms: float
    slowest_move_ms: float
    faults: int
    first_fault: str | None
    sat_out: str | None
    yardstick: bool

    @property
    def is_rated(self) -> bool:
        return self.sat_out is None and self.matches > 0


class Ratings:
    def __init__(self, contestants: Sequence[Contestant]) -> None:
        # The defaults are for people, whose skill drifts (tau), and they hold the uncertainty up (gamma).
        # A program stays the same. With these, equal entries are told apart in about 1 case of 20.
        self._model = PlackettLuce(tau=0, gamma=lambda *_: 1.0)
        self._ratings = {contestant: self._model.rating() for contestant in contestants}
        self._played: set[Contestant] = set()

    def add_match(self, table: Sequence[Contestant], ranks: Sequence[int]) -> None:
        rated = self._model.rate([[self._ratings[each]] for each in table], ranks=list(ranks))
        for contestant, (rating,) in zip(table, rated, strict=True):
            self._ratings[contestant] = rating
        self._played.update(table)

    def ranking(self) -> list[RankingRow]:
        """The best comes first. Those who sit out or have had no match come last, with no rating."""
        skills = {each: rating.mu for each, rating in self._ratings.items() if self._is_rated(each)}
        mean = fmean(skills.values()) if skills else 0.0
        shown = {each: round(AVERAGE_RATING + _POINTS * (skill - mean), 1) for each, skill in skills.items()}
        order = sorted(shown, key=lambda each: -shown[each])
        order += [each for each in self._ratings if each not in shown]
        marked = [shown[each] for each in order if each in shown and not each.yardstick]
        ranks = {each: marked.index(shown[each]) + 1 for each in shown if not each.yardstick}
        return [self._row(each, ranks.get(each), shown.get(each, 0.0), order) for each in order]

    def _is_rated(self, contestant: Contestant) -> bool:
        return contestant.sat_out is None and contestant in self._played

    def _uncertainty(self, contestant: Contestant) -> float:
        return Z_95 * _POINTS * self._ratings[contestant].sigma if self._is_rated(contestant) else 0.0

    def _are_level(self, one: Contestant, other: Contestant) -> bool:
        if one is other or not (self._is_rated(one) and self._is_rated(other)):
            return False
        gap = _POINTS * abs(self._ratings[one].mu - self._ratings[other].mu)
        return gap < hypot(self._uncertainty(one), self._uncertainty(other))

    def _row(
        self, contestant: Contestant, rank: int | None, rating: float, order: list[Contestant]
    ) -> RankingRow:
        results, program, faults = contestant.results, contestant.program, contestant.files.faults
        return RankingRow(
            name=contestant.name,
            rank=rank,
            rating=rating,
            uncertainty=round(self._uncertainty(contestant), 1),
            level_with=tuple(other.name for other in order if self._are_level(contestant, other)),
            matches=len(results),
            mean_score=fmean(result.score for result in results) if results else 0.0,
            win_share=fmean(result.win_share for result in results) if results else 0.0,
            right=sum(result.right for result in results),
            wrong=sum(result.wrong for result in results),
            shared=sum(result.shared for result in results),
            move_ms=round(1000 * program.thinking_s / max(program.moves, 1), 2) if program else 0.0,
            slowest_move_ms=round(1000 * program.slowest_s, 2) if program else 0.0,
            faults=contestant.faults,
            first_fault=faults[0].line if faults else None,
            sat_out=contestant.sat_out,
            yardstick=contestant.yardstick,
        )
