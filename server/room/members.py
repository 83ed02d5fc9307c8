"""The people whom a room remembers. A seat lasts for minutes, and a member for months.

A member is known by the hash of a key that their client keeps. A player without a key gets an entry too, once
they have played or been kicked, so that the totals list them and the host can still name them. Nobody can
come back to such an entry, so it ends with the evening.

A room takes any number of players, so only the members without a seat are limited. Past the limit, the
address that has the most of them loses one. One address therefore cannot push the others out of a room.
"""

from collections import OrderedDict
from collections.abc import Iterator

from attrs import Factory, define, field

from minepot.protocol.names import name_key

from ..addresses import address_group
from .seats import ERASED_NAME, Seat

KEYS_PER_MEMBER = 8  # a merge adds one; past it the oldest stops working
PAST_SEATS_PER_MEMBER = 100  # how far back in the history an erasure reaches


@define
class Total:
    points: int = 0
    matches: int = 0
    wins: int = 0

    def add(self, other: "Total") -> None:
        self.points += other.points
        self.matches += other.matches
        self.wins += other.wins


@define(eq=False, kw_only=True)
class Member:
    id: int  # that of their first seat
    name: str
    key_hashes: list[str] = field(factory=list, repr=False)
    bot: bool = False
    strategy: str | None = None  # set for a bot inside the server
    address: str | None = None  # of their latest seat, or of whoever added the server's bot
    owner: bool = False
    has_played: bool = False  # a match to its end, which makes their name theirs
    name_locked: bool = False  # the host chose it this evening
    expected: bool = False  # came this evening, and has neither left nor been kicked
    erased: bool = False  # only their address and ids are left, so that the host can still ban them
    evening: Total = Factory(Total)
    season: Total = Factory(Total)
    seats: list[Seat] = Factory(list)
    past_seats: list[int] = Factory(list)  # the ids under which they played or were kicked, oldest first

    @property
    def playing_seat(self) -> Seat | None:
        """Return the seat that their key takes over. One that left the running match can be had back."""
        return next((seat for seat in self.seats if not (seat.is_spectator or seat.kick)), None)

    @property
    def seat_ids(self) -> frozenset[int]:
        return frozenset([*self.past_seats, *[seat.id for seat in self.seats]])

    @property
    def is_absent(self) -> bool:
        """Say whether the limits on members count them."""
        return not (self.seats or self.owner)

    @property
    def is_regular(self) -> bool:
        """Say whether they are remembered after the evening."""
        return self.owner or (self.has_played and bool(self.key_hashes))


class Members:
    """After changing a member's own fields, call `note`, so that they are stored."""

    def __init__(self) -> None:
        self.owners: dict[Member, None] = {}  # an ordered set
        self._by_id: dict[int, Member] = {}
        self._by_key_hash: dict[str, Member] = {}
        self._by_seat_id: dict[int, Member] = {}
        self._by_name_key: dict[str, Member] = {}  # those whose name is theirs
        self._absent: dict[str | None, OrderedDict[Member, None]] = {}  # by address group, first to go first
        self._absent_count = 0
        self._changed: dict[int, None] = {}

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Member]:
        return iter(self._by_id.values())

    @property
    def has_keys(self) -> bool:
        return bool(self._by_key_hash)

    def with_id(self, member_id: int) -> Member | None:
        return self._by_id.get(member_id)

    def with_key_hash(self, key_hash: str | None) -> Member | None:
        return self._by_key_hash.get(key_hash) if key_hash else None

    def with_seat_id(self, seat_id: int) -> Member | None:
        return self._by_seat_id.get(seat_id)

    def with_name(self, name: str) -> Member | None:
        """Find the member for whom the name is reserved."""
        return self._by_name_key.get(name_key(name)) if self._by_name_key else None

    def of(self, seat: Seat) -> Member:
        """Return the seat's member, and make an entry for a seat that has none."""
        if (member := self._by_seat_id.get(seat.id)) is None:
            member = Member(
                id=seat.id,
                name=seat.name,
                bot=seat.bot,
                strategy=seat.strategy,
                address=seat.address or seat.origin,
                seats=[seat],
            )
            self.add(member)
        return member

    def note(self, member: Member) -> None:
        self._changed[member.id] = None

    def take_changed(self) -> tuple[int, ...]:
        """Return the ids of those who have changed, or been forgotten, since the last call."""
        changed = tuple(self._changed)
        self._changed.clear()
        return changed

    def add(self, member: Member) -> None:
        self._by_id[member.id] = member
        self._by_key_hash.update(dict.fromkeys(member.key_hashes, member))
        self._by_seat_id.update(dict.fromkeys(member.seat_ids, member))
        if member.owner:
            self.owners[member] = None
        self._reserve_name(member)
        self._note_absence(member)
        self.note(member)

    def forget(self, member: Member) -> None:
        del self._by_id[member.id]
        for key_hash in member.key_hashes:
            del self._by_key_hash[key_hash]
        for seat_id in member.seat_ids:
            del self._by_seat_id[seat_id]
        self._end_absence(member)
        self._release_name(member)
        self.owners.pop(member, None)
        self.note(member)

    def erase(self, member: Member, seat_ids: frozenset[int]) -> None:
        """They must have no seat. Their key is a newcomer's from here on."""
        self.forget(member)
        left = Member(id=member.id, name=ERASED_NAME, strategy=member.strategy, address=member.address)
        left.erased, left.past_seats = True, sorted(seat_ids)[-PAST_SEATS_PER_MEMBER:]
        self.add(left)

    def attach(self, member: Member, seat: Seat, address: str | None) -> None:
        self._end_absence(member)
        if seat not in member.seats:
            member.seats.append(seat)
        member.address, member.expected = address, True
        self._by_seat_id[seat.id] = member
        self.note(member)

    def detach(self, seat: Seat) -> None:
        """The seat has been removed from the room."""
        if member := self._by_seat_id.get(seat.id):
            member.seats.remove(seat)
            if seat.id not in member.past_seats:
                del self._by_seat_id[seat.id]
            self._note_absence(member)
            self.note(member)

    def remember_seat(self, seat: Seat) -> Member:
        """Let the seat's id name its member even after the seat has gone."""
        member = self.of(seat)
        if seat.id not in member.past_seats:
            member.past_seats.append(seat.id)
            self._trim_past_seats(member)
        self.note(member)
        return member

    def note_played(self, seat: Seat) -> Member:
        member = self.remember_seat(seat)
        if not member.has_played:
            member.has_played = True
            self._reserve_name(member)
        return member

    def rename(self, member: Member, name: str) -> None:
        self._release_name(member)
        member.name = name
        self._reserve_name(member)
        self.note(member)

    def set_owner(self, member: Member, owner: bool) -> None:
        self._end_absence(member)
        member.owner = owner
        if owner:
            self.owners[member] = None
        else:
            self.owners.pop(member, None)
        self._note_absence(member)
        self.note(member)

    def merge(self, new: Member, old: Member) -> None:
        """Give `old` all that `new` has. Both keys go on working: one phone's apps may have one each."""
        self.forget(new)
        self.forget(old)
        old.key_hashes = [*old.key_hashes, *new.key_hashes][-KEYS_PER_MEMBER:]
        old.seats += new.seats
        old.past_seats = sorted([*old.past_seats, *new.past_seats])[-PAST_SEATS_PER_MEMBER:]
        old.address, old.expected, old.owner = new.address, new.expected, old.owner or new.owner
        old.evening.add(new.evening)
        old.season.add(new.season)
        self.add(old)

    def end_evening(self, *, seats_stay: bool, regulars_stay: bool) -> None:
        for member in list(self):
            member.name_locked, member.expected = False, seats_stay and bool(member.seats)
            self.note(member)
            if not (member.expected or (regulars_stay and member.is_regular)):
                self.forget(member)

    def trim(self, most_absent: int) -> bool:
        """Forget absent members until there are at most so many, and say whether any went."""
        too_many = self._absent_count > most_absent
        while self._absent_count > most_absent:
            longest = max(self._absent.values(), key=len)
            self.forget(next(iter(longest)))
        return too_many

    def _trim_past_seats(self, member: Member) -> None:
        if len(member.past_seats) > PAST_SEATS_PER_MEMBER:
            oldest = member.past_seats.pop(0)
            if oldest not in member.seat_ids:
                del self._by_seat_id[oldest]

    def _reserve_name(self, member: Member) -> None:
        if member.has_played and member.key_hashes:
            self._by_name_key.setdefault(name_key(member.name), member)

    def _release_name(self, member: Member) -> None:
        if self.with_name(member.name) is member:
            del self._by_name_key[name_key(member.name)]

    def _note_absence(self, member: Member) -> None:
        if member.is_absent:
            queue = self._absent.setdefault(_group(member), OrderedDict())
            queue[member] = None
            queue.move_to_end(member, last=member.is_regular)
            self._absent_count += 1

    def _end_absence(self, member: Member) -> None:
        if member.is_absent:
            group = _group(member)
            del self._absent[group][member]
            self._absent_count -= 1
            if not self._absent[group]:
                del self._absent[group]


def _group(member: Member) -> str | None:
    return member.address and address_group(member.address)
