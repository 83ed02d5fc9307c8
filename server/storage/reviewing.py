"""From a finished match's records to what a review is made from."""

from collections.abc import Iterable

from minepot.engine.review.record import Entrant, Incident, MatchRecord, RoundLog

from .records import FinishedMatch, KickRecord, RoundRecord


def round_log(rounds: Iterable[RoundRecord]) -> RoundLog:
    log = RoundLog()
    for scored in rounds:
        log.add(scored.number, scored.picks, scored.offline, scored.departed)
    return log


def match_record(match: FinishedMatch, rounds: RoundLog) -> MatchRecord:
    players = match.players
    return MatchRecord(
        number=match.number,
        reason=match.reason,
        stopped_by=match.stopped_by,
        layout=match.layout,
        players=tuple([Entrant(each.id, each.name, each.bot, each.rank, each.score) for each in players]),
        rounds=rounds,
        kicks=tuple([_kick(each.id, each.kick) for each in players if each.kick]),
    )


def _kick(player: int, kick: KickRecord) -> Incident:
    return Incident(kick.round, player, "banned" if kick.banned else "kicked", kick.by)
