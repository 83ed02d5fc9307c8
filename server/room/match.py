"""The state of a match: its board, its players, and the picks of its open round."""

from bisect import insort
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, Protocol, TypeVar

from attrs import Factory, define, field, frozen

from minepot.engine import scoring
from minepot.engine.board import Board
from minepot.protocol.codes import StopCause
from minepot.protocol.events import EndReason, Rows

from .seats import ERASED_NAME, Seat
from .setup import layout_of


class Choice(NamedTuple):
    cell: int
    mine: bool


class ScoredPick(NamedTuple):
    seat: Seat
    choice: Choice
    correct: bool
    delta: int


@frozen
class Pause:
    since_ms: int
    until_ms: int
    by: str


@define
class Round:
    number: int
    ends_ms: int
    length_ms: int
    extra_ms: int = 0  # added after a restart, for its players to return
    took_ms: dict[Seat, int] = Factory(dict)  # how long each pick took
    picks: dict[Seat, Choice] = Factory(dict)  # of connected players only
    tallies: dict[int, list[int]] = Factory(dict)  # cell: [calls of "not a mine", calls of "mine"]
    _suspended: dict[Seat, Choice] = Factory(dict)

    @property
    def all_picks(self) -> dict[Seat, Choice]:
        return self.picks | self._suspended

    def used_ms(self, clock_ms: int) -> int:
        """Return how much of its length has gone. Its extra time counts as its last millisecond."""
        left_ms = max(self.ends_ms - self.extra_ms - clock_ms, 1)
        return max(self.length_ms - left_ms, 0)

    def add(self, seat: Seat, choice: Choice) -> None:
        self.picks[seat] = choice
        self.tallies.setdefault(choice.cell, [0, 0])[choice.mine] += 1

    def suspend(self, seat: Seat) -> Choice | None:
        """Take a pick out of play, but remember it: its player gets no second one."""
        choice = self.picks.pop(seat, None)
        if choice:
            self._suspended[seat] = choice
            self.tallies[choice.cell][choice.mine] -= 1
            if not any(self.tallies[choice.cell]):
                del self.tallies[choice.cell]
        return choice

    def reinstate(self, seat: Seat) -> Choice | None:
        choice = self._suspended.pop(seat, None)
        if choice:
            self.add(seat, choice)
        return choice


@define
class Match:
    number: int
    board: Board
    opening: int
    players: list[Seat]  # everyone who started it or has come in since, in join order
    ends_ms: int
    round: Round
    present_count: int = 0  # of its players, those online
    idle_count: int = 0  # of those online, the ones that the round does not wait for
    scored_picks: int = 0
    last_seat_id: int = 0  # when it began; later seats are latecomers
    pause: Pause | None = None
    offered_ms: int = 0  # the full length of the rounds so far, which a latecomer has missed
    erased: dict[int, Seat] = Factory(dict)  # by id; they are still among its players
    _ranks: dict[Seat, int] | None = field(default=None, init=False)

    @property
    def pot(self) -> int:
        return scoring.pot_for(self.present_count)

    @property
    def everyone_picked(self) -> bool:
        return 0 < self.present_count - self.idle_count == len(self.round.picks)

    @property
    def ranks(self) -> dict[Seat, int]:
        if self._ranks is None:
            self._ranks = rank([seat for seat in self.players if not seat.erased])
        return self._ranks

    @property
    def layout(self) -> Rows:
        return layout_of(self.board, self.opening)

    def clock_ms(self, now_ms: int) -> int:
        """Return the time that the match's deadlines are measured against. It stands still in a pause."""
        return self.pause.since_ms if self.pause else now_ms

    def delay(self, delay_ms: int) -> None:
        self.ends_ms += delay_ms
        self.round.ends_ms += delay_ms

    def count_time(self) -> None:
        """Add the round to each player's time. Whoever has no pick in play took all of it."""
        ended = self.round
        self.offered_ms += ended.length_ms
        for seat in self.players:
            took_ms = ended.took_ms[seat] if seat in ended.picks else ended.length_ms
            seat.time_ms = (seat.time_ms or 0) + took_ms

    def count_present(self, seat: Seat, change: int) -> None:
        self.present_count += change
        if seat.idle:
            self.idle_count += change

    def add_player(self, seat: Seat) -> None:
        insort(self.players, seat, key=lambda player: player.id)
        self.count_present(seat, 1)
        self._ranks = None

    def erase(self, seat: Seat) -> None:
        seat.erased, seat.name = True, ERASED_NAME
        self.erased[seat.id] = seat
        self._ranks = None

    def score_round(self) -> list[ScoredPick]:
        pot, scored = self.pot, []
        for seat, choice in self.round.picks.items():
            correct = choice.mine == self.board.is_mine(choice.cell)
            same_calls = self.round.tallies[choice.cell][choice.mine]
            delta = scoring.gain(pot, same_calls) if correct else -scoring.loss(pot, same_calls)
            seat.score += delta
            seat.total += delta
            scored.append(ScoredPick(seat, choice, correct, delta))
        self.scored_picks += len(scored)
        self._ranks = None
        return scored


@frozen
class Result:
    match: int
    reason: EndReason
    solution: Rows
    ranks: dict[Seat, int]
    stopped_by: str | None = None
    cause: StopCause | None = None
    scored: bool = True  # whether any pick was


class Ranked(Protocol):
    """A seat, or the record of one."""

    @property
    def id(self) -> int: ...
    @property
    def score(self) -> int: ...
    @property
    def time_ms(self) -> int | None: ...


Player = TypeVar("Player", bound=Ranked)
Item = TypeVar("Item")


def rank(players: Iterable[Player]) -> dict[Player, int]:
    """Rank the players, best first and ties in join order."""
    return share_ranks(sorted(players, key=lambda seat: (_result(seat), seat.id)), _result)


def share_ranks(best_first: Iterable[Item], result_of: Callable[[Item], Hashable]) -> dict[Item, int]:
    """Equal results share a rank: 1, 1, 3."""
    first_place_with: dict[Hashable, int] = {}
    return {
        each: first_place_with.setdefault(result_of(each), place) for place, each in enumerate(best_first, 1)
    }


def _result(seat: Ranked) -> tuple[int, int]:
    return -seat.score, seat.time_ms or 0
