"""From a stored match to what a review is made from."""

from collections.abc import Iterable

from attrs import asdict

from minepot.engine.review.record import Entrant, MatchRecord, RoundLog, kick

from .records import FinishedMatch, RoundRecord


def stored_record(match: FinishedMatch, rounds: Iterable[RoundRecord]) -> MatchRecord:
    players, log = match.players, RoundLog()
    for scored in rounds:
        log.add(scored.number, scored.picks, scored.offline, scored.departed)
    return MatchRecord(
        number=match.number,
        reason=match.reason,
        stopped_by=match.stopped_by,
        layout=match.layout,
        players=tuple([Entrant(each.id, each.name, each.bot, each.rank, each.score) for each in players]),
        rounds=log,
        kicks=tuple([kick(each.id, **asdict(each.kick)) for each in players if each.kick]),
    )
