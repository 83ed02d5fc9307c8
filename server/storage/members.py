"""A room's members, to records and back."""

import sqlite3

from attrs import asdict, astuple

from ..room.members import Member, Total
from ..room.state import RoomState
from .database import version_of
from .records import MemberRecord, load


def record_of(member: Member) -> MemberRecord:
    return MemberRecord(
        id=member.id,
        name=member.name,
        key_hashes=tuple(member.key_hashes),
        bot=member.bot,
        strategy=member.strategy,
        address=member.address,
        owner=member.owner,
        has_played=member.has_played,
        name_locked=member.name_locked,
        expected=member.expected,
        erased=member.erased,
        evening=astuple(member.evening),
        season=astuple(member.season),
        seats=tuple([seat.id for seat in member.seats]),
        past_seats=tuple(member.past_seats),
    )


def restore_members(database: sqlite3.Connection, state: RoomState) -> None:
    """Call this once the room has its seats and its match. A record may still name seats that have gone."""
    if version_of(database) >= 4:
        rows = database.execute("SELECT record FROM members WHERE room = ?", (state.name,))
        stored = [load(data, MemberRecord) for (data,) in rows]
        for record in sorted(stored, key=lambda each: max(each.id, *each.seats, *each.past_seats, 0)):
            state.members.add(_member(record, state))
        state.members.take_changed()
    for seat in state.seats:
        if member := state.members.with_seat_id(seat.id):
            state.seats.set_owner(seat, member.owner)
            state.refresh_total(seat)
        elif earlier := seat.total - (seat.score if state.match and seat.role == "player" else 0):
            member = state.members.remember_seat(seat)  # before format 4, only a seat had a total
            member.evening.points = member.season.points = earlier


def _member(record: MemberRecord, state: RoomState) -> Member:
    fields = asdict(record) | {
        "key_hashes": list(record.key_hashes),
        "evening": Total(*record.evening),
        "season": Total(*record.season),
        "seats": [seat for seat_id in record.seats if (seat := state.seats.with_id(seat_id))],
        "past_seats": list(record.past_seats),
    }
    return Member(**fields)
