"""A review tells what was skill in a finished match, and what was luck. docs/review.md defines each figure.

The match is played again on a board of its own. Before each reveal, the odds of the visible board give each
call its chance of being right, and so the points that it was worth on average. Luck is the score less that.
A round whose odds run out of time is still scored, but nothing is guessed about its calls.

A lone right call wins the whole pot, so the pots of a player's rounds are the most that they could have
scored. A round falls short of its pot in at most one way: by a wrong call, a shared pot, or no call. These
three costs and the score therefore add up to the pots exactly. Luck is no fourth cost: it tells how much
more or less the wrong calls cost than was to be expected.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import nextafter

from .. import scoring
from ..bitboards import members
from ..board import Board
from ..budget import Budget
from ..errors import OverBudgetError
from ..layout import SAFE, board_of
from ..odds.layouts import Layouts
from ..position import Position
from .findings import (
    REVEALED,
    BetterCall,
    Blunder,
    Cost,
    Costs,
    JudgedCall,
    PlayerReview,
    Review,
    RoundReview,
)
from .record import Entrant, Incident, MatchRecord, PlayedRound

DEFAULT_BUDGET_S = 60
STEPS_A_ROUND = 7_500_000  # about 1.5 s, so that one hard position leaves time for the others
POOR_BY_PERCENT = 10  # client/web/review/panels.js has the same rule

_OPENING = "o"
_NEARLY_SURE = nextafter(1, 0)

MineOdds = dict[int, float]  # by hidden cell


def review_match(match: MatchRecord, budget_s: float | None = DEFAULT_BUDGET_S) -> Review:
    """`budget_s` is for the odds of all rounds together. The rounds that it does not reach have none."""
    budget = Budget(budget_s)
    board = board_of([row.replace(_OPENING, SAFE) for row in match.layout])
    opening = board.reveal(["".join(match.layout).index(_OPENING)])
    leaderboard = _Leaderboard(match)
    rounds = tuple(
        [_review_round(played, board, _odds(board, budget), leaderboard) for played in match.rounds]
    )
    return Review(
        match=match,
        solution=tuple(board.solution_rows()),
        opening=tuple(sorted(opening)),
        rounds=rounds,
        players=tuple(_players(match.players, rounds)),
        incidents=_incidents(match),
    )


def whole_percent(chance: float) -> int:
    """Rounding never makes anything look certain."""
    if chance in (0, 1):
        return round(chance * 100)
    return min(max(round(chance * 100), 1), 99)


class _Leaderboard:
    """This holds the scores so far. A leader keeps the lead until somebody has more, not just as many."""

    def __init__(self, match: MatchRecord) -> None:
        self.scores: dict[int, int] = {}
        self._to_come = sorted(match.players + match.erased, key=lambda player: -player.first_round)
        self._erased = {player.id for player in match.erased}
        self._leaders: list[int] = []

    def admit(self, round_number: int) -> None:
        """A player who has yet to drop in counts for neither the pot nor the lead."""
        while self._to_come and self._to_come[-1].first_round <= round_number:
            self.scores[self._to_come.pop().id] = 0

    def add_round(self, calls: Iterable[JudgedCall]) -> tuple[int, ...]:
        """Add a round's points, and return who took the lead, if anybody did."""
        for call in calls:
            self.scores[call.player] += call.points
        scores = {player: score for player, score in self.scores.items() if player not in self._erased}
        best = max(scores.values(), default=0)
        self._leaders = [player for player in self._leaders if scores[player] == best]
        if self._leaders or best == min(scores.values(), default=0):
            return ()
        self._leaders = sorted([player for player, score in scores.items() if score == best])
        return tuple(self._leaders)


def _odds(board: Board, budget: Budget) -> MineOdds | None:
    attempt = budget.portion(STEPS_A_ROUND)
    try:
        attempt.spend(1)  # looks at the clock, before the cost of reading the board
        position = Position.from_rows(board.visible_rows(), board.mines)
        groups = Layouts(position, attempt).odds()
    except OverBudgetError:
        return None
    groups += [(position.safe, 0.0), (position.mines, 1.0)]
    return {cell: chance for cells, chance in groups for cell in members(cells) if board.is_hidden(cell)}


def _review_round(
    played: PlayedRound, board: Board, odds: MineOdds | None, leaderboard: _Leaderboard
) -> RoundReview:
    """Judge a round's calls, and then reveal their cells."""
    leaderboard.admit(played.number)
    pot = scoring.pot_for(len(leaderboard.scores) - played.offline)
    callers = Counter((pick.cell, pick.mine) for pick in played.picks)
    picked = {pick.cell for pick in played.picks}
    sure = {cell for cell, chance in (odds or {}).items() if chance in (0, 1)}
    missed_cell = min(sure - picked, default=None)
    better = _better_call(odds, callers, picked) if odds else None
    calls = []
    for pick in played.picks:
        alike = callers[pick.cell, pick.mine]
        gain, loss = scoring.gain(pot, alike), scoring.loss(pot, alike)
        correct = pick.mine == board.is_mine(pick.cell)
        chance = _chance_of(pick.cell, pick.mine, odds) if odds else None
        expected = None if chance is None else chance * gain - (1 - chance) * loss
        points = gain if correct else -loss
        blunder = _blunder(chance, missed_cell)
        poor = bool(blunder) or _is_far_below(chance, better)
        calls.append(
            JudgedCall(played.number, *pick, correct, points, chance, expected, blunder, alike - 1, poor)
        )
    return RoundReview(
        number=played.number,
        pot=pot,
        calls=tuple(calls),
        opened=tuple(sorted(board.reveal(picked))),
        percents=_percents(odds, len(board.solution)) if odds else None,
        best_chance=max(*odds.values(), _chance_of_safe(min(odds.values()))) if odds else None,
        missed_cell=missed_cell,
        better=better,
        new_leaders=leaderboard.add_round(calls),
    )


def _better_call(odds: MineOdds, made: Collection[tuple[int, bool]], picked: set[int]) -> BetterCall:
    """Find the likeliest call that nobody made, or the likeliest of all if every likely one was made."""
    likely = [(cell, chance > 0.5) for cell, chance in odds.items()]
    free = [call for call in likely if call not in made] or likely
    rated = [BetterCall(cell, mine, _chance_of(cell, mine, odds)) for cell, mine in free]
    return max(rated, key=lambda call: (call.chance, call.cell not in picked, -call.cell))


def _is_far_below(chance: float | None, better: BetterCall | None) -> bool:
    if chance is None or better is None:
        return False
    return whole_percent(better.chance) - whole_percent(chance) >= POOR_BY_PERCENT


def _chance_of(cell: int, mine: bool, odds: MineOdds) -> float:
    return odds[cell] if mine else _chance_of_safe(odds[cell])


def _chance_of_safe(chance_of_mine: float) -> float:
    """Only a certainty is exactly 1, however small the chance of a mine."""
    return min(1 - chance_of_mine, _NEARLY_SURE) if chance_of_mine else 1.0


def _blunder(chance: float | None, missed_cell: int | None) -> Blunder | None:
    if chance == 0:
        return "provably_wrong"
    if missed_cell is not None and chance != 1:
        return "needless_guess"
    return None


def _percents(odds: MineOdds, cells: int) -> bytes:
    rounded = {chance: whole_percent(chance) for chance in set(odds.values())}
    return bytes([rounded[odds[cell]] if cell in odds else REVEALED for cell in range(cells)])


def _players(entrants: Sequence[Entrant], rounds: Sequence[RoundReview]) -> Iterator[PlayerReview]:
    calls: dict[int, list[JudgedCall]] = defaultdict(list)
    for played in rounds:
        for call in played.calls:
            calls[call.player].append(call)
    pots_from = {
        first: {played.number: played.pot for played in rounds if played.number >= first}
        for first in {entrant.first_round for entrant in entrants}
    }
    for entrant in entrants:
        own = tuple(calls[entrant.id])
        yield PlayerReview(entrant, own, _costs(own, pots_from[entrant.first_round]))


def _costs(calls: Sequence[JudgedCall], pots: dict[int, int]) -> Costs:
    """`pots` has the pot of each round since the player came in, by the round's number."""
    missed = pots.copy()
    shortfalls = {call: missed.pop(call.round) - call.points for call in calls}
    wrong = [points for call, points in shortfalls.items() if not call.correct]
    shared = [points for call, points in shortfalls.items() if call.correct and points]
    # Of two rounds that cost the same, the one with the less likely call teaches more.
    ranked = [(-points, call.chance or 0, call.round) for call, points in shortfalls.items() if points]
    if missed:
        largest = max(missed, key=missed.__getitem__)
        ranked.append((-missed[largest], 0, largest))
    return Costs(
        possible=sum(pots.values()),
        wrong=Cost(len(wrong), sum(wrong)),
        shared=Cost(len(shared), sum(shared)),
        missed=Cost(len(missed), sum(missed.values())),
        costliest_round=min(ranked)[-1] if ranked else None,
    )


def _incidents(match: MatchRecord) -> tuple[Incident, ...]:
    """A kick says more than the departure that it caused."""
    kicked = {kick.player for kick in match.kicks}
    others = [each for each in match.rounds.incidents if each.kind != "departed" or each.player not in kicked]
    named = {player.id for player in match.players}
    incidents = [each for each in (*others, *match.kicks) if each.player in named]
    return tuple(sorted(incidents, key=lambda incident: incident.round))
