"""Who is in a room: their order, their names, and which of them hosts."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count

from attrs import define, frozen

from minepot.protocol.events import LISTED_PLAYERS, Role
from minepot.protocol.names import MAX_NICKNAME, cut_name, name_key

ERASED_NAME = "(erased)"

_LOW_NUMBERS = range(2, 33)


@frozen
class Kick:
    round: int
    by: str | None  # the host's name, or None for the operator
    banned: bool


@define(eq=False, kw_only=True)
class Seat:
    id: int
    name: str
    role: Role
    bot: bool = False
    strategy: str | None = None  # set for a bot inside the server
    token_hash: str | None = None
    address: str | None = None
    origin: str | None = None  # the address that took the seat or added the bot
    is_owner: bool = False  # its member owns the room
    grace: bool = False  # a lost connection is forgiven for longer: see `absences`
    presenter: bool = False  # a spectator who can host
    progress: bool = False  # a spectator who is told how many have picked
    connected: bool = False  # also while it blinks
    idle: bool = False
    missed_rounds: int = 0  # in a row
    first_round: int = 1  # of the running or last match
    departed: bool = False  # left or kicked, and only still here as a player of the running match
    kick: Kick | None = None  # how it was put out of the running match
    erased: bool = False  # out of the room, and only still known to the running match
    drops_in: bool = False  # while it waits: it plays from the next round, not the next match
    score: int = 0
    time_ms: int | None = None  # taken over its picks, in a match with a tiebreak
    total: int = 0

    @property
    def is_spectator(self) -> bool:
        return self.role == "spectator"

    @property
    def in_server(self) -> bool:
        return self.strategy is not None

    @property
    def can_host(self) -> bool:
        return self.is_owner or self.presenter or not (self.is_spectator or self.in_server)

    @property
    def is_person(self) -> bool:
        return not (self.bot or self.presenter)


def _list_order(seat: Seat) -> tuple[bool, bool, int]:
    return seat.is_spectator, seat.bot and not seat.is_spectator, seat.id


def _host_order(seat: Seat) -> tuple[bool, bool, int]:
    return not seat.is_owner, seat.bot and not seat.presenter, seat.id


class Seats:
    """Each question is answered from an index, so that its cost does not grow with the room."""

    def __init__(self) -> None:
        self.online: dict[Seat, None] = {}  # an ordered set
        self.ready_count = 0  # online, and no spectator
        self.remote_count = 0  # online, and none of the server's own bots
        self.person_count = 0  # online, and neither a bot nor the big screen
        self.idle_count = 0  # online, and idle
        self.progress_count = 0  # online, and told how many have picked
        self.house_bots: dict[Seat, None] = {}
        self.appointed: Seat | None = None  # the operator's or the last host's choice of host
        self.hosted = True
        self._by_id: dict[int, Seat] = {}
        self._by_token_hash: dict[str, Seat] = {}
        self._name_keys: Counter[str] = Counter()  # counted, as older releases stored look-alikes
        self._in_list_order: list[Seat] = []
        self._in_line: list[Seat] = []  # those that can host and have not departed, in host order
        self._could_host: list[Seat] = []  # those of them that are online
        self._listed: dict[Seat, None] | None = None

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Seat]:
        """Go through the seats in join order."""
        return iter(self._by_id.values())

    @property
    def host(self) -> Seat | None:
        if self.appointed and self.appointed.connected:
            return self.appointed
        return self._could_host[0] if self.hosted and self._could_host else None

    @property
    def first_in_line(self) -> Seat | None:
        """Return the seat that is the host, or would be if every seat came back."""
        return self.appointed or (self._in_line[0] if self.hosted and self._in_line else None)

    @property
    def has_guests(self) -> bool:
        return len(self._by_id) > len(self.house_bots)

    def is_ahead(self, seat: Seat, host: Seat) -> bool:
        """Say whether the seat would take the host's role by coming back."""
        return seat is self.appointed or (seat.can_host and _host_order(seat) < _host_order(host))

    @property
    def listed(self) -> dict[Seat, None]:
        """Return the first page of the list, as an ordered set: the only seats that a broadcast names."""
        if self._listed is None:
            self._listed = dict.fromkeys(self.page(0, LISTED_PLAYERS))
        return self._listed

    def with_id(self, seat_id: int) -> Seat | None:
        return self._by_id.get(seat_id)

    def with_token_hash(self, token_hash: str) -> Seat | None:
        seat = self._by_token_hash.get(token_hash)
        return None if seat is None or seat.departed else seat

    def page(self, offset: int, limit: int) -> list[Seat]:
        """Return a slice of the list: the host, other people, bots, then spectators, each in join order."""
        host, seats = self.host, self._in_list_order
        if host is None:
            return seats[offset : offset + limit]
        host_at = bisect_left(seats, _list_order(host), key=_list_order)
        return [
            host if place == 0 else seats[place - 1 if place <= host_at else place]
            for place in range(offset, min(offset + limit, len(seats)))
        ]

    def appoint(self, seat: Seat | None) -> None:
        self.appointed, self._listed = seat, None

    def set_hosted(self, hosted: bool) -> None:
        self.hosted, self._listed = hosted, None

    def add(self, seat: Seat) -> None:
        """Add an offline seat, under the name that it has."""
        self._by_id[seat.id] = seat
        if seat.token_hash:
            self._by_token_hash[seat.token_hash] = seat
        if seat.in_server:
            self.house_bots[seat] = None
        self._name_keys[name_key(seat.name)] += 1
        self._insert(self._in_list_order, seat, _list_order)
        self._enter_line(seat)

    def set_departed(self, seat: Seat, departed: bool) -> None:
        """The seat must be offline."""
        self._leave_line(seat)
        seat.departed = departed
        self._enter_line(seat)
        if departed and seat is self.appointed:
            self.appointed = None

    def set_owner(self, seat: Seat, is_owner: bool) -> None:
        self._leave_line(seat)
        seat.is_owner = is_owner
        self._enter_line(seat)
        if seat is self.appointed and not seat.can_host:
            self.appointed = None

    def set_token_hash(self, seat: Seat, token_hash: str) -> None:
        if seat.token_hash:
            del self._by_token_hash[seat.token_hash]
        seat.token_hash = token_hash
        self._by_token_hash[token_hash] = seat

    def remove(self, seat: Seat) -> None:
        """Remove a seat that has departed."""
        del self._by_id[seat.id]
        if seat.token_hash:
            del self._by_token_hash[seat.token_hash]
        self.house_bots.pop(seat, None)
        self._release_name(seat)
        self._delete(self._in_list_order, seat, _list_order)

    def rename(self, seat: Seat, name: str) -> None:
        self._release_name(seat)
        seat.name = name
        self._name_keys[name_key(seat.name)] += 1

    def connect(self, seat: Seat) -> None:
        seat.connected = True
        self.online[seat] = None
        self._count(seat, 1)
        if seat.can_host:
            self._insert(self._could_host, seat, _host_order)

    def disconnect(self, seat: Seat) -> None:
        seat.connected = False
        del self.online[seat]
        self._count(seat, -1)
        if seat.can_host:
            self._delete(self._could_host, seat, _host_order)

    def set_idle(self, seat: Seat, idle: bool) -> None:
        if seat.connected:
            self.idle_count += idle - seat.idle
        seat.idle, seat.missed_rounds = idle, 0

    def _count(self, seat: Seat, change: int) -> None:
        if not seat.is_spectator:
            self.ready_count += change
        if not seat.in_server:
            self.remote_count += change
        if seat.is_person:
            self.person_count += change
        if seat.idle:
            self.idle_count += change
        if seat.progress:
            self.progress_count += change

    def _release_name(self, seat: Seat) -> None:
        key = name_key(seat.name)
        self._name_keys[key] -= 1
        if not self._name_keys[key]:
            del self._name_keys[key]

    def free_name(self, wanted: str, own: Iterable[Seat], is_reserved: Callable[[str], bool]) -> str:
        """Return the name, with a number added if it is reserved, or taken by someone else's seat."""
        shared = Counter(name_key(seat.name) for seat in own)
        # Past the low numbers, jump to one that is surely near free: a crowd may all ask for one name.
        numbers = chain(_LOW_NUMBERS, count(max(_LOW_NUMBERS.stop, len(self._by_id) + 1)))
        name = wanted
        while self._name_keys[key := name_key(name)] > shared[key] or is_reserved(name):
            suffix = f" {next(numbers)}"
            name = cut_name(wanted, MAX_NICKNAME - len(suffix)) + suffix
        return name

    def _enter_line(self, seat: Seat) -> None:
        if seat.can_host and not seat.departed:
            self._insert(self._in_line, seat, _host_order)
            if seat.connected:
                self._insert(self._could_host, seat, _host_order)

    def _leave_line(self, seat: Seat) -> None:
        if seat.can_host and not seat.departed:
            self._delete(self._in_line, seat, _host_order)
            if seat.connected:
                self._delete(self._could_host, seat, _host_order)

    def _insert(self, ordered: list[Seat], seat: Seat, order: Callable[[Seat], tuple[int, ...]]) -> None:
        insort(ordered, seat, key=order)
        self._listed = None

    def _delete(self, ordered: list[Seat], seat: Seat, order: Callable[[Seat], tuple[int, ...]]) -> None:
        del ordered[bisect_left(ordered, order(seat), key=order)]
        self._listed = None
