"""This turns a finished match's facts into the record that a review is made from."""

from attrs import asdict

from minepot.engine.review.record import Entrant, MatchRecord, RoundLog, kick

from .facts import MatchEnded, Placing


def record_of(ended: MatchEnded, rounds: RoundLog) -> MatchRecord:
    placings = ended.placings
    return MatchRecord(
        number=ended.number,
        reason=ended.reason,
        stopped_by=ended.by.name if ended.by else None,
        layout=ended.layout,
        players=tuple(map(_entrant, placings)),
        rounds=rounds,
        kicks=tuple([kick(each.seat.id, **asdict(each.kick)) for each in placings if each.kick]),
    )


def _entrant(placing: Placing) -> Entrant:
    who = placing.seat
    return Entrant(who.id, who.name, who.bot, placing.rank, placing.score, placing.first_round, who.strategy)
