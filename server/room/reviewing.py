"""This turns a finished match's facts into the record that a review is made from."""

from attrs import asdict, evolve

from minepot.engine.review.record import Entrant, MatchRecord, RoundLog, kick

from .facts import MatchEnded, Placing, PlayerErased, PlayerRenamed
from .match import rank
from .seats import ERASED_NAME


def record_of(ended: MatchEnded, rounds: RoundLog) -> MatchRecord:
    placings = ended.placings
    return MatchRecord(
        number=ended.number,
        reason=ended.reason,
        stopped_by=ended.by.name if ended.by else None,
        layout=ended.layout,
        players=tuple(map(_entrant, placings)),
        rounds=rounds,
        erased=tuple(map(_entrant, ended.erased)),
        kicks=tuple([kick(each.seat.id, **asdict(each.kick)) for each in placings if each.kick]),
    )


def amended(match: MatchRecord, fact: PlayerErased | PlayerRenamed) -> MatchRecord:
    """Return the record as it stands after the host has erased or renamed someone."""
    old, new = (fact.name, ERASED_NAME) if isinstance(fact, PlayerErased) else (fact.seat.name, fact.name)
    players = [each._replace(name=new) if each.id in fact.seat_ids else each for each in match.players]
    erased = [each for each in players if isinstance(fact, PlayerErased) and each.id in fact.seat_ids]
    ranks = rank([each for each in players if each not in erased])
    return evolve(
        match,
        stopped_by=new if match.stopped_by == old else match.stopped_by,
        players=tuple([each._replace(rank=place) for each, place in ranks.items()]),
        erased=(*match.erased, *erased),
        kicks=tuple([each._replace(by=new) if each.by == old else each for each in match.kicks]),
    )


def _entrant(placing: Placing) -> Entrant:
    who = placing.seat
    return Entrant(
        who.id,
        who.name,
        who.bot,
        placing.rank,
        placing.score,
        placing.first_round,
        who.strategy,
        placing.time_ms,
    )
