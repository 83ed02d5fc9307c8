"""This turns a review into the `review` event, which the viewer reads. The event is cut to fit one line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from math import inf

import orjson
from attrs import asdict, evolve, frozen

from minepot.engine.review import review_match, whole_percent
from minepot.engine.review.awards import Award, awards_among
from minepot.engine.review.findings import REVEALED, JudgedCall, PlayerReview, Review, RoundReview
from minepot.engine.review.record import MatchRecord

from . import events
from .codec import encode

# With the largest board and the longest names, these add up to just under `MAX_EVENT_BYTES`.
MOST_ROUNDS = 1_000
MOST_CALLS = 10_000
MOST_ODDS_CHANGES = 20_000
MOST_INCIDENTS = 300
MOST_LEADERS = 3

_UNKNOWN = -1
_NOBODY = b"null}\n"  # how a line ends when its last field, `you`, is empty
_BLUNDERS = (None, "provably_wrong", "needless_guess")


@frozen
class ReviewLines:
    """Every seat's `review` line has the same head, so it is encoded once. Only the tail, `you`, differs."""

    head: bytes
    tails: dict[int, bytes]  # of the players who are not listed

    @property
    def size(self) -> int:
        return len(self.head) + sum(map(len, self.tails.values()))

    def tail_for(self, seat: int) -> bytes:
        return self.tails.get(seat, _NOBODY)


def review_lines(match: MatchRecord, budget_s: float) -> ReviewLines:
    """Review and encode the match, so that a worker does all of it and the server only sends bytes."""
    review = review_match(match, budget_s)
    event = review_event(review)
    unlisted = review.players[len(event.players) :]
    tails = {each.entrant.id: orjson.dumps(asdict(_player(each, review))) + b"}\n" for each in unlisted}
    shared = orjson.loads(encode(event))
    del shared["you"]
    return ReviewLines(orjson.dumps(shared).removesuffix(b"}") + b',"you":', tails)


def review_event(review: Review, you: int | None = None) -> events.Review:
    players = _listed(review)
    listed = {player.id for player in players}
    incidents = (events.Incident(*each) for each in review.incidents if each.player in listed)
    event = events.Review(
        match=review.match.number,
        reason=review.match.reason,
        stopped_by=review.match.stopped_by,
        board=review.solution,
        opening=review.opening,
        total=len(review.players),
        total_rounds=len(review.rounds),
        rounds_without_odds=review.rounds_without_odds,
        rounds=tuple(_rounds(review.rounds[:MOST_ROUNDS], listed)),
        players=players,
        incidents=tuple(islice(incidents, MOST_INCIDENTS)),
        awards=tuple(map(_award, awards_among(review.players))),
        you=None,
    )
    for player in review.players[len(players) :]:
        if player.entrant.id == you:
            return evolve(event, you=_player(player, review))
    return event


def _listed(review: Review) -> tuple[events.ReviewedPlayer, ...]:
    best = [_player(player, review) for player in review.players[: events.LISTED_PLAYERS]]
    calls_so_far = accumulate(len(player.calls) for player in best)
    return tuple([player for player, calls in zip(best, calls_so_far, strict=True) if calls <= MOST_CALLS])


def _player(player: PlayerReview, review: Review) -> events.ReviewedPlayer:
    first_left_out = review.rounds[MOST_ROUNDS].number if len(review.rounds) > MOST_ROUNDS else inf
    costs = player.costs
    wrong, shared, missed = [(cost.rounds, cost.points) for cost in (costs.wrong, costs.shared, costs.missed)]
    return events.ReviewedPlayer(
        **player.entrant._asdict(),
        luck=player.shown_luck,
        right=player.right,
        wrong=player.wrong,
        blunders=player.blunders,
        calls=tuple([_call(call) for call in player.calls if call.round < first_left_out]),
        costs=events.Costs(costs.possible, wrong, shared, missed, costs.costliest_round),
    )


def _call(call: JudgedCall) -> events.ReviewedCall:
    return call.round, call.cell, call.mine, call.points, _percent(call.chance), _BLUNDERS.index(call.blunder)


def _award(award: Award) -> events.Award:
    kind, winner, _, shown, call = award
    if call is None:
        return events.Award(kind, winner.id, winner.name, shown)
    return events.Award(kind, winner.id, winner.name, shown, call.round, call.cell, call.mine)


def _rounds(rounds: Sequence[RoundReview], listed: set[int]) -> Iterator[events.ReviewedRound]:
    odds = _OddsChanges()
    for played in rounds:
        callers = Counter((call.cell, call.mine) for call in played.calls)
        cells = sorted({call.cell for call in played.calls})
        leaders = tuple([player for player in played.new_leaders if player in listed][:MOST_LEADERS])
        better = played.better
        usual, changes = odds.change_to(played.percents)
        yield events.ReviewedRound(
            round=played.number,
            pot=played.pot,
            opened=played.opened,
            tallies=tuple([(cell, callers[cell, False], callers[cell, True]) for cell in cells]),
            best_chance=_percent(played.best_chance),
            missed=played.missed_cell,
            leaders=leaders if played.new_leaders else None,
            usual=usual,
            odds=changes,
            better=(better.cell, better.mine, whole_percent(better.chance)) if better else None,
        )


class _OddsChanges:
    """Most cells have the same odds, and few of the others change in a round. Only those are sent."""

    def __init__(self) -> None:
        self._own: dict[int, int] = {}
        self._changes_left = MOST_ODDS_CHANGES

    def change_to(self, percents: bytes | None) -> tuple[int, tuple[tuple[int, int], ...]]:
        if percents is None or self._changes_left < 0:
            return _UNKNOWN, ()
        hidden = {cell: percent for cell, percent in enumerate(percents) if percent != REVEALED}
        usual = Counter(hidden.values()).most_common(1)[0][0]
        own = {cell: _UNKNOWN if percent == usual else percent for cell, percent in hidden.items()}
        changes = tuple([(cell, now) for cell, now in own.items() if now != self._own.get(cell, _UNKNOWN)])
        self._changes_left -= len(changes)
        if self._changes_left < 0:
            return _UNKNOWN, ()
        self._own = own
        return usual, changes


def _percent(chance: float | None) -> int:
    return _UNKNOWN if chance is None else whole_percent(chance)
