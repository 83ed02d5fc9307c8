"""This turns a stored match into the record that a review is made from."""

from collections.abc import Iterable

from attrs import asdict

from minepot.engine.review.record import Entrant, MatchRecord, RoundLog, kick

from .records import FinishedMatch, RoundRecord, Standing


def round_log(rounds: Iterable[RoundRecord]) -> RoundLog:
    log = RoundLog()
    for scored in rounds:
        log.add(scored.number, scored.picks, scored.offline, scored.departed)
    return log


def stored_record(match: FinishedMatch, rounds: Iterable[RoundRecord]) -> MatchRecord:
    players = match.players
    return MatchRecord(
        number=match.number,
        reason=match.reason,
        stopped_by=match.stopped_by,
        layout=match.layout,
        players=tuple(map(_entrant, players)),
        erased=tuple(map(_entrant, match.erased)),
        rounds=round_log(rounds),
        kicks=tuple([kick(each.id, **asdict(each.kick)) for each in players if each.kick]),
    )


def _entrant(p: Standing) -> Entrant:
    return Entrant(p.id, p.name, p.bot, p.rank, p.score, p.first_round, p.strategy, p.time_ms)
