"""Who is in a room: their order, their names, and which of them hosts."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import chain, count

from attrs import define

from minepot.protocol.events import LISTED_PLAYERS, Role
from minepot.protocol.names import MAX_NICKNAME

_LOW_NUMBERS = range(2, 33)


@define(eq=False, kw_only=True)
class Seat:
    id: int
    name: str
    role: Role
    bot: bool = False
    strategy: str | None = None  # set for a bot inside the server
    token_hash: str | None = None
    address: str | None = None
    connected: bool = False
    departed: bool = False  # left or kicked, and only still here as a player of the running match
    score: int = 0
    total: int = 0

    @property
    def is_spectator(self) -> bool:
        return self.role == "spectator"

    @property
    def in_server(self) -> bool:
        return self.strategy is not None


def _list_order(seat: Seat) -> tuple[bool, bool, int]:
    return seat.is_spectator, seat.bot and not seat.is_spectator, seat.id


class Seats:
    """Each question is answered from an index, so that its cost does not grow with the room."""

    def __init__(self) -> None:
        self.connected: dict[Seat, None] = {}  # an ordered set
        self.connected_players = 0  # all but spectators
        self.connections = 0  # all but the server's own bots
        self._by_id: dict[int, Seat] = {}
        self._by_token_hash: dict[str, Seat] = {}
        self._folded_names: set[str] = set()
        self._in_list_order: list[Seat] = []
        self._could_host: list[Seat] = []  # in list order too: people before bots
        self._listed: dict[Seat, None] | None = None

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Seat]:
        """In join order."""
        return iter(self._by_id.values())

    @property
    def host(self) -> Seat | None:
        return self._could_host[0] if self._could_host else None

    @property
    def listed(self) -> dict[Seat, None]:
        """The first page of the list, as an ordered set: the only seats that a broadcast names."""
        if self._listed is None:
            self._listed = dict.fromkeys(self.page(0, LISTED_PLAYERS))
        return self._listed

    def with_id(self, seat_id: int) -> Seat | None:
        return self._by_id.get(seat_id)

    def with_token_hash(self, token_hash: str) -> Seat | None:
        seat = self._by_token_hash.get(token_hash)
        return None if seat is None or seat.departed else seat

    def page(self, offset: int, limit: int) -> list[Seat]:
        """A slice of the list: the host, other people, bots, then spectators, each in join order."""
        host, seats = self.host, self._in_list_order
        if host is None:
            return seats[offset : offset + limit]
        host_at = bisect_left(seats, _list_order(host), key=_list_order)
        return [
            host if place == 0 else seats[place - 1 if place <= host_at else place]
            for place in range(offset, min(offset + limit, len(seats)))
        ]

    def add(self, seat: Seat) -> None:
        """Add an offline seat, numbering its name if that is taken."""
        self._by_id[seat.id] = seat
        if seat.token_hash:
            self._by_token_hash[seat.token_hash] = seat
        self._take_name(seat, seat.name)
        self._insert(self._in_list_order, seat)

    def remove(self, seat: Seat) -> None:
        """Remove an offline seat."""
        del self._by_id[seat.id]
        if seat.token_hash:
            del self._by_token_hash[seat.token_hash]
        self._folded_names.remove(seat.name.casefold())
        self._delete(self._in_list_order, seat)

    def rename(self, seat: Seat, name: str) -> None:
        self._folded_names.remove(seat.name.casefold())
        self._take_name(seat, name)

    def connect(self, seat: Seat) -> None:
        seat.connected = True
        self.connected[seat] = None
        self.connected_players += not seat.is_spectator
        self.connections += not seat.in_server
        if not (seat.is_spectator or seat.in_server):
            self._insert(self._could_host, seat)

    def disconnect(self, seat: Seat) -> None:
        seat.connected = False
        del self.connected[seat]
        self.connected_players -= not seat.is_spectator
        self.connections -= not seat.in_server
        if not (seat.is_spectator or seat.in_server):
            self._delete(self._could_host, seat)

    def _take_name(self, seat: Seat, wanted: str) -> None:
        # Past the low numbers, jump to one that is surely near free: a crowd may all ask for one name.
        numbers = chain(_LOW_NUMBERS, count(max(_LOW_NUMBERS.stop, len(self._folded_names) + 1)))
        name = wanted
        while name.casefold() in self._folded_names:
            suffix = f" {next(numbers)}"
            name = wanted[: MAX_NICKNAME - len(suffix)].rstrip() + suffix
        seat.name = name
        self._folded_names.add(name.casefold())

    def _insert(self, ordered: list[Seat], seat: Seat) -> None:
        insort(ordered, seat, key=_list_order)
        self._listed = None

    def _delete(self, ordered: list[Seat], seat: Seat) -> None:
        del ordered[bisect_left(ordered, _list_order(seat), key=_list_order)]
        self._listed = None
