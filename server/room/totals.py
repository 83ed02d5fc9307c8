"""The evening's and the season's totals.

A match is added to its players' totals when it ends, however it ends. A seat's own `total` runs ahead of
that during a match: it is the member's evening so far, plus the seat's score.
"""

from collections.abc import Iterable, Mapping

from minepot.protocol.events import TotalsRow
from minepot.protocol.requests import Span

from .match import share_ranks
from .members import Member, Members, Total
from .seats import Seat


class Totals:
    """The tables are sorted when they are first asked for. Call `changed` after any change to their order."""

    def __init__(self, members: Members) -> None:
        self._members = members
        self._tables: dict[Span, list[tuple[int, Member]]] = {}

    def changed(self) -> None:
        self._tables.clear()

    def count_match(self, ranks: Mapping[Seat, int], *, was_scored: bool) -> None:
        """A match that ends before any pick is scored counts for nothing."""
        for seat, rank in ranks.items():
            member = self._members.note_played(seat)
            if was_scored:
                played = Total(seat.score, 1, int(rank == 1))
                member.evening.add(played)
                member.season.add(played)
        self.changed()

    def count_late_wins(self, winners: Iterable[Seat]) -> None:
        """These have won the last match after all, because those above them were erased."""
        for seat in winners:
            if member := self._members.with_seat_id(seat.id):
                for total in (member.evening, member.season):
                    total.wins = min(total.wins + 1, total.matches)  # there may have been a reset since
                self._members.note(member)
        self.changed()

    def reset(self, span: Span) -> None:
        """A new season starts with a new evening."""
        for member in self._members:
            member.evening = Total()
            if span == "season":
                member.season = Total()
            self._members.note(member)
        self.changed()

    def table(self, span: Span) -> list[tuple[int, Member]]:
        """Return each rank and member, best first. Equal points share a rank."""
        if span not in self._tables:
            totals = {member: _total(member, span) for member in self._members}
            listed = [member for member, total in totals.items() if total.matches or total.points]
            listed.sort(key=lambda member: (-totals[member].points, -totals[member].wins, member.id))
            ranks = share_ranks(listed, lambda member: totals[member].points)
            self._tables[span] = [(rank, member) for member, rank in ranks.items()]
        return self._tables[span]

    def rows(self, span: Span, offset: int = 0, limit: int | None = None) -> tuple[TotalsRow, ...]:
        page = self.table(span)[offset : None if limit is None else offset + limit]
        return tuple([_row(rank, member, _total(member, span)) for rank, member in page])


def _total(member: Member, span: Span) -> Total:
    return member.evening if span == "evening" else member.season


def _row(rank: int, member: Member, total: Total) -> TotalsRow:
    seat = member.playing_seat
    latest = seat.id if seat else max(member.past_seats, default=None)
    return TotalsRow(
        member.name,
        total.points,
        total.matches,
        total.wins,
        rank,
        latest,
        member.bot or None,
        member.strategy,
    )
