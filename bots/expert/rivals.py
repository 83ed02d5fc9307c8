"""An expert learns how the others play from their calls."""

from collections import defaultdict, deque
from math import log

from minepot.protocol import events
from minepot.protocol.view import RoomView

from ..strategy import Move
from .spread import SMALL_ROOM, lots
from .tiers import Tiers

MOST_TO_FORESEE = 40  # among more equal cells than this, a rival's choice is not followed

_SLIP = 0.05  # how often a player with a habit does something else
_CONVINCED = log(20)  # odds of 20 to 1
_SHARP_MARGIN = 0.05  # a call this much less sure than an expert's least is still a good one
_FADING = 0.9  # of old evidence each round, since a rival may change its ways
_HABITS = 9  # see `_choices_by_habit`
_LESSONS = 12  # choices among equal cells that are enough to tell a habit


class Rivals:
    """Each rival is followed by itself only in a small room. In a crowd, the tallies say enough."""

    def __init__(self) -> None:
        self._greed: dict[int, float] = {}  # the log of the odds that a player is greedy, and no expert
        self.habits: defaultdict[int, _Habits] = defaultdict(_Habits)

    def learn(self, view: RoomView, tiers: Tiers, reveal: events.Reveal) -> int:
        """Take in a reveal, and return how many players made a good call in it, ourselves included."""
        sharp_players = tiers.once(_count_sharp, reveal.pot, reveal.tallies)
        if view.total > SMALL_ROOM or view.you is None:
            self._greed = {}
        elif sharp_players > 2:
            self._weigh_greed(view.you.id, tiers.once(_signs_of_greed, reveal.pot, reveal.calls))
        elif tiers.size(0) <= MOST_TO_FORESEE:
            self._note_habits(view.you.id, tiers.once(Tiers.top_moves), reveal.calls)
        return sharp_players

    def count_greedy(self) -> int:
        """Return how many rivals take the surest cell however crowded it is."""
        return len([evidence for evidence in self._greed.values() if evidence > _CONVINCED])

    def _weigh_greed(self, you: int, signs: dict[int, float]) -> None:
        before = self._greed
        self._greed = {player: before.get(player, 0) * _FADING + sign for player, sign in signs.items()}
        self._greed.pop(you, None)

    def _note_habits(self, you: int, top: list[Move], calls: tuple[events.Call, ...]) -> None:
        if len(self.habits) > SMALL_ROOM:  # most of them have left
            self.habits.clear()
        for player, row, col, mine in calls:
            if player != you:
                self.habits[player].see(top, Move(row, col, mine))


class _Habits:
    """This learns how one rival chooses among the surest cells, and how often it takes one of them at all."""

    def __init__(self) -> None:
        self._calls = self._top_calls = 1
        self._choices: deque[tuple[list[Move], Move]] = deque(maxlen=_LESSONS)
        self._beliefs = [1 / _HABITS] * _HABITS

    def see(self, top: list[Move], move: Move) -> None:
        self._calls += 1
        if move in top:
            self._top_calls += 1
            if len(top) > 1:
                self._choices.append((top, move))

    def forecast(self, top: list[Move]) -> dict[Move, float]:
        """Return the chance that this rival makes each of the surest calls."""
        takes_the_top = self._top_calls / self._calls
        if len(top) == 1:
            return {top[0]: takes_the_top}
        while self._choices:  # only now, as most rounds need no forecast
            self._update_beliefs(*self._choices.popleft())
        chances = dict.fromkeys(top, 0.0)
        for belief, choices in zip(self._beliefs, _choices_by_habit(top), strict=True):
            for move in choices:
                chances[move] += takes_the_top * belief / len(choices)
        return chances

    def _update_beliefs(self, top: list[Move], move: Move) -> None:
        """Apply Bayes' rule. No belief falls to nothing, since a rival may change its ways."""
        slip = _SLIP / len(top)
        weights = [
            belief * (slip + (1 - _SLIP) / len(choices)) if move in choices else belief * slip
            for belief, choices in zip(self._beliefs, _choices_by_habit(top), strict=True)
        ]
        total = sum(weights)
        self._beliefs = [max(weight / total, 1e-4) for weight in weights]


def _choices_by_habit(top: list[Move]) -> list[list[Move]]:
    """A bot likes mines, safe cells or either. Of those it takes any, the first or the last."""
    mines = [move for move in top if move.mine]
    safe = [move for move in top if not move.mine]
    choices = []
    for liked in (top, mines or safe, safe or mines):
        choices += [liked, liked[:1], liked[-1:]]
    return choices


def _signs_of_greed(tiers: Tiers, pot: int, calls: tuple[events.Call, ...]) -> dict[int, float]:
    """Return the log of how much likelier each player's call is from a greedy bot than from an expert."""
    drawn = tiers.once(lots, pot, max(len(calls), 2), 0)
    by_chance = min(max(drawn.count(0) / len(drawn), _SLIP), 1 - _SLIP)
    if_top, if_not = log((1 - _SLIP) / by_chance), log(_SLIP / (1 - by_chance))
    return {player: if_top if tiers.is_top(row, col, mine) else if_not for player, row, col, mine in calls}


def _count_sharp(tiers: Tiers, pot: int, tallies: tuple[events.Tally, ...]) -> int:
    """Return how many made a call that a room of experts might have."""
    callers = sum(safe + mine for _, _, safe, mine in tallies)
    if callers <= 2:
        return callers
    good_enough = tiers.confidences[max(tiers.once(lots, pot, callers, 0))] - _SHARP_MARGIN
    sharp = 0
    for row, col, safe, mine in tallies:
        if tiers.confidence(row, col, mine=False) >= good_enough:
            sharp += safe
        if tiers.confidence(row, col, mine=True) >= good_enough:
            sharp += mine
    return sharp
