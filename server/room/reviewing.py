"""From a finished match's facts to what a review is made from."""

from attrs import asdict

from minepot.engine.review.record import Entrant, MatchRecord, RoundLog, kick

from .facts import MatchEnded


def record_of(ended: MatchEnded, rounds: RoundLog) -> MatchRecord:
    placings = ended.placings
    return MatchRecord(
        number=ended.number,
        reason=ended.reason,
        stopped_by=ended.by.name if ended.by else None,
        layout=ended.layout,
        players=tuple(
            [Entrant(p.seat.id, p.seat.name, p.seat.bot, p.rank, p.score, p.first_round) for p in placings]
        ),
        rounds=rounds,
        kicks=tuple([kick(each.seat.id, **asdict(each.kick)) for each in placings if each.kick]),
    )
