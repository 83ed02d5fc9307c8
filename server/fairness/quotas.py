"""Counts rooms, bots, seats and absent members against their addresses' shares, from the rooms' facts.

Those addresses are stored with the rooms, so the same counts are back after a restart.

`Members` limits the absent members of one room. The queue here limits an address's in all rooms together.
"""

from collections.abc import Iterable

from attrs import Factory, frozen

from ..room.facts import Fact, MembersChanged, RoomClosed, SeatChanged, SeatRemoved, Who
from ..room.state import RoomState
from .shares import Share, Shares


@frozen
class _Room:
    creator: Share
    bots: dict[int, Share] = Factory(dict)
    guests: dict[int, Share] = Factory(dict)


class QuotaCounter:
    def __init__(self, shares: Shares) -> None:
        self.bot_count = 0
        self._shares = shares
        self._rooms: dict[str, _Room] = {}
        self._absent_members: dict[str, dict[int, Share]] = {}  # of each room in memory, open or kept

    def is_exempt(self, address: str | None) -> bool:
        return self._shares.of(address).exempt

    def adopt(self, state: RoomState) -> None:
        """Count a room that comes from storage."""
        self._room(state)
        for seat in state.seats:
            self._add(state, Who.of(seat))
        self.count_members(state)

    def count_members(self, state: RoomState) -> None:
        """Count all of a room's absent members afresh."""
        self.release_members(state.name)
        self._recount_members(state, [member.id for member in state.members])

    def release_members(self, name: str) -> None:
        for member_id, share in self._absent_members.pop(name, {}).items():
            del share.absent_members[name, member_id]

    def surplus_members(self, addresses: Iterable[str | None], newcomers: int) -> dict[str, list[int]]:
        """Return, by room, the ids of those who are too many for these addresses' shares."""
        surplus: dict[str, list[int]] = {}
        for share in dict.fromkeys(map(self._shares.of, addresses)):
            for name, member_id in share.surplus_members(newcomers):
                surplus.setdefault(name, []).append(member_id)
        return surplus

    def count(self, state: RoomState, facts: list[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, SeatChanged) and fact.change == "joined":
                self._add(state, fact.seat)
            elif isinstance(fact, SeatRemoved):
                self._remove(state, fact.seat.id)
            elif isinstance(fact, MembersChanged):
                self._room(state)
                self._recount_members(state, fact.ids)
            elif isinstance(fact, RoomClosed):
                room = self._room(state)
                self.release_members(state.name)
                for seat_id in [*room.bots, *room.guests]:
                    self._remove(state, seat_id)
                room.creator.held["room"] -= 1
                del self._rooms[state.name]

    def _room(self, state: RoomState) -> _Room:
        if state.name not in self._rooms:
            self._rooms[state.name] = _Room(self._shares.of(state.creator))
            self._rooms[state.name].creator.held["room"] += 1
        return self._rooms[state.name]

    def _recount_members(self, state: RoomState, member_ids: Iterable[int]) -> None:
        counted = self._absent_members.setdefault(state.name, {})
        for member_id in member_ids:
            if share := counted.pop(member_id, None):
                del share.absent_members[state.name, member_id]
            if (member := state.members.with_id(member_id)) and member.is_absent:
                share = counted[member_id] = self._shares.of(member.address)
                share.absent_members[state.name, member_id] = None
                share.absent_members.move_to_end((state.name, member_id), last=member.is_regular)

    def _add(self, state: RoomState, seat: Who) -> None:
        room, share = self._room(state), self._shares.of(seat.origin)
        if seat.in_server:
            room.bots[seat.id] = share
            share.held["bot"] += 1
            self.bot_count += 1
        else:
            room.guests[seat.id] = share
            share.seats[state.name, seat.id] = None

    def _remove(self, state: RoomState, seat_id: int) -> None:
        room = self._room(state)
        if seat_id in room.bots:
            room.bots.pop(seat_id).held["bot"] -= 1
            self.bot_count -= 1
        else:
            del room.guests.pop(seat_id).seats[state.name, seat_id]
