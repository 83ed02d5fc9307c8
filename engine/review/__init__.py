"""Reviews a finished match: what was skill, and what was luck. docs/review.md defines each figure."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import nextafter

from .. import scoring
from ..bitboards import members
from ..board import Board
from ..budget import Budget
from ..errors import OverBudgetError
from ..layout import SAFE, board_of
from ..odds.layouts import Layouts
from ..position import Position
from .findings import REVEALED, Blunder, JudgedCall, PlayerReview, Review, RoundReview
from .record import Entrant, Incident, MatchRecord, Pick, PlayedRound

DEFAULT_BUDGET_S = 60
STEPS_A_ROUND = 7_500_000  # about 1.5 s, so that one hard position leaves time for the others

_OPENING = "o"
_NEARLY_SURE = nextafter(1, 0)

MineOdds = dict[int, float]  # by hidden cell


def review_match(match: MatchRecord, budget_s: float | None = DEFAULT_BUDGET_S) -> Review:
    """`budget_s` is for the odds of all rounds together. The rounds that it does not reach have none."""
    budget = Budget(budget_s)
    board = board_of([row.replace(_OPENING, SAFE) for row in match.layout])
    opening = board.reveal(["".join(match.layout).index(_OPENING)])
    race = _Race(match.players)
    rounds = tuple([_play(played, board, _odds(board, budget), race) for played in match.rounds])
    calls: dict[int, list[JudgedCall]] = {player.id: [] for player in match.players}
    for played in rounds:
        for call in played.calls:
            calls[call.player].append(call)
    return Review(
        match=match,
        solution=tuple(board.solution_rows()),
        opening=tuple(sorted(opening)),
        rounds=rounds,
        players=tuple([PlayerReview(player, tuple(calls[player.id])) for player in match.players]),
        incidents=_incidents(match),
    )


def whole_percent(chance: float) -> int:
    """Rounding never makes anything look certain."""
    if chance in (0, 1):
        return round(chance * 100)
    return min(max(round(chance * 100), 1), 99)


class _Race:
    """The scores so far. A leader keeps the lead until somebody has more: drawing level does not take it."""

    def __init__(self, players: Sequence[Entrant]) -> None:
        self.scores = {player.id: 0 for player in players}
        self._first_rounds = sorted([player.first_round for player in players])
        self._leaders: list[int] = []

    def count_players_in(self, round_number: int) -> int:
        return bisect_right(self._first_rounds, round_number)

    def advance(self, calls: Iterable[JudgedCall]) -> tuple[int, ...]:
        """Returns who took the lead, if anybody did."""
        for call in calls:
            self.scores[call.player] += call.points
        best = max(self.scores.values())
        self._leaders = [player for player in self._leaders if self.scores[player] == best]
        if self._leaders or best == min(self.scores.values()):
            return ()
        self._leaders = sorted([player for player, score in self.scores.items() if score == best])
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


def _play(played: PlayedRound, board: Board, odds: MineOdds | None, race: _Race) -> RoundReview:
    """Judges a round's calls, and then reveals their cells."""
    pot = scoring.pot_for(race.count_players_in(played.number) - played.offline)
    callers = Counter((pick.cell, pick.mine) for pick in played.picks)
    picked = {pick.cell for pick in played.picks}
    sure = {cell for cell, chance in (odds or {}).items() if chance in (0, 1)}
    missed_cell = min(sure - picked, default=None)
    calls = []
    for pick in played.picks:
        alike = callers[pick.cell, pick.mine]
        gain, loss = scoring.gain(pot, alike), scoring.loss(pot, alike)
        correct = pick.mine == board.is_mine(pick.cell)
        chance = _chance_of(pick, odds)
        expected = None if chance is None else chance * gain - (1 - chance) * loss
        points = gain if correct else -loss
        calls.append(
            JudgedCall(played.number, *pick, correct, points, chance, expected, _blunder(chance, missed_cell))
        )
    return RoundReview(
        number=played.number,
        pot=pot,
        calls=tuple(calls),
        opened=tuple(sorted(board.reveal(picked))),
        percents=_percents(odds, len(board.solution)) if odds else None,
        best_chance=max(*odds.values(), _chance_of_safe(min(odds.values()))) if odds else None,
        missed_cell=missed_cell,
        new_leaders=race.advance(calls),
    )


def _chance_of(pick: Pick, odds: MineOdds | None) -> float | None:
    if odds is None:
        return None
    return odds[pick.cell] if pick.mine else _chance_of_safe(odds[pick.cell])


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


def _incidents(match: MatchRecord) -> tuple[Incident, ...]:
    """A kick says more than the departure that it caused."""
    kicked = {kick.player for kick in match.kicks}
    others = [each for each in match.rounds.incidents if each.kind != "departed" or each.player not in kicked]
    return tuple(sorted([*others, *match.kicks], key=lambda incident: incident.round))
