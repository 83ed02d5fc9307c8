"""These are a review's findings. A figure is None if it needs odds that were not worked out in time."""

from typing import Literal, NamedTuple

from attrs import frozen

from .record import Entrant, Incident, MatchRecord

# A call that could not be right; and a guess while a sure cell went unpicked.
Blunder = Literal["provably_wrong", "needless_guess"]


class BetterCall(NamedTuple):
    cell: int
    mine: bool
    chance: float


class JudgedCall(NamedTuple):
    round: int
    player: int
    cell: int
    mine: bool
    correct: bool
    points: int
    chance: float | None  # that it was right, on the board as the round began
    expected: float | None  # points, given the others who made the same call
    blunder: Blunder | None
    shared_with: int  # how many others made the same call
    poor: bool  # the round's `better` call was clearly more likely


@frozen(kw_only=True)
class RoundReview:
    number: int
    pot: int
    calls: tuple[JudgedCall, ...]
    opened: tuple[int, ...]  # by the reveal that ended it
    percents: bytes | None  # the chance of a mine in each cell that was hidden as it began, else `REVEALED`
    best_chance: float | None  # of any call that could have been made
    missed_cell: int | None  # one that was sure, and that nobody picked
    better: BetterCall | None  # what a poor call should have been
    new_leaders: tuple[int, ...]  # empty unless the lead changed


REVEALED = 255


class Cost(NamedTuple):
    rounds: int
    points: int


class Costs(NamedTuple):
    possible: int  # the score, plus the points of the three costs
    wrong: Cost
    shared: Cost
    missed: Cost
    costliest_round: int | None


@frozen
class PlayerReview:
    entrant: Entrant
    calls: tuple[JudgedCall, ...]
    costs: Costs

    @property
    def right(self) -> int:
        return len([call for call in self.calls if call.correct])

    @property
    def wrong(self) -> int:
        return len(self.calls) - self.right

    @property
    def blunders(self) -> int:
        return len([call for call in self.calls if call.blunder])

    @property
    def calls_without_odds(self) -> int:
        return len([call for call in self.calls if call.expected is None])

    @property
    def known_expected(self) -> float:
        """The calls that have odds were worth this many points on average."""
        return sum([call.expected for call in self.calls if call.expected is not None], 0.0)

    @property
    def known_luck(self) -> float:
        """The calls that have odds scored this much more than they were worth on average."""
        return sum([call.points - call.expected for call in self.calls if call.expected is not None], 0.0)

    @property
    def shown_luck(self) -> float:
        """Every report shows this figure as it is. Rounding it again, or elsewhere, could give another."""
        return round(self.known_luck, 1) or 0.0  # never -0.0

    @property
    def shown_expected(self) -> float:
        """This and `shown_luck` add up to the points, which two figures rounded apart might not."""
        points = sum([call.points for call in self.calls if call.expected is not None])
        return round(points - self.shown_luck, 1)

    @property
    def luck(self) -> float | None:
        return None if self.calls_without_odds else self.known_luck


@frozen(kw_only=True)
class Review:
    match: MatchRecord
    solution: tuple[str, ...]
    opening: tuple[int, ...]  # the cells that the match began with
    rounds: tuple[RoundReview, ...]
    players: tuple[PlayerReview, ...]  # best first
    incidents: tuple[Incident, ...]  # by round

    @property
    def cols(self) -> int:
        return len(self.solution[0])

    @property
    def rounds_without_odds(self) -> int:
        return len([played for played in self.rounds if played.percents is None])
