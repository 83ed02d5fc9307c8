"""What the database lacks, until the writer takes it.

Changes wait in order, up to `MOST_QUEUED_BYTES`, which only a disk that fails for long can reach. Past that,
a room is just noted as behind. It is later written whole, from its present state, a few rooms in a batch so
that the reactor does not stall. Its matches keep their leaderboards, but lose their rounds.
"""

from collections.abc import Callable, Iterable
from itertools import islice

from attrs import Factory, define

from ..room.facts import Fact, MatchEnded, PlayerErased, PlayerRenamed, RoomClosed
from ..room.state import RoomState
from . import changes
from .changes import Change
from .records import Ban
from .snapshot import Moment

MOST_QUEUED_BYTES = 16_000_000
MOST_LEADERBOARD_BYTES = 4_000_000  # on top of that
CATCH_UP_ROOMS = 25
_NAMED_ROOMS = 10

Waiter = Callable[[], None]


@define
class Batch:
    changes: list[Change] = Factory(list)
    size: int = 0
    rooms: dict[str, None] = Factory(dict)  # an ordered set
    matches: int = 0
    has_bans: bool = False
    waiters: list[Waiter] = Factory(list)

    def add(self, more: list[Change]) -> None:
        self.changes += more
        self.size += sum(map(len, more))


@define
class _Behind:
    state: RoomState | None  # None once it has closed
    waiters: list[Waiter] = Factory(list)


class Backlog:
    """One batch at a time is `taken`. If its write fails it is put back, in front of what has come since."""

    def __init__(self, stored_rooms: Iterable[str], stored_bans: Iterable[Ban]) -> None:
        self._taken, self._next = Batch(), Batch()
        self._behind: dict[str, _Behind] = {}
        self._known_rooms = set(stored_rooms)  # stored, or queued to be
        self._bans = set(stored_bans)

    def __bool__(self) -> bool:
        return bool(self._next.changes or self._next.waiters or self._behind)

    @property
    def has_missed_changes(self) -> bool:
        return bool(self._behind)

    def holds(self, room: str) -> bool:
        return room in self._next.rooms or room in self._taken.rooms or room in self._behind

    def describe(self) -> str:
        batch, owed = self._next, []
        if rooms := list(batch.rooms | self._behind):
            more = f" and {len(rooms) - _NAMED_ROOMS:,} more" if len(rooms) > _NAMED_ROOMS else ""
            owed.append(f"the latest changes in {', '.join(rooms[:_NAMED_ROOMS])}{more}")
        if batch.matches:
            owed.append(f"the results of finished matches ({batch.matches:,})")
        if batch.has_bans:
            owed.append("the latest changes to the bans")
        return "; ".join(owed)

    def add_facts(self, state: RoomState, facts: list[Fact], now: Moment) -> bool:
        """Return whether they change anything that is stored."""
        if state.name in self._behind or self._size > MOST_QUEUED_BYTES:
            self._fall_behind(state, facts, now)
            return True
        more = [change for fact in facts for change in changes.of_fact(state, fact, now)]
        if more:
            self._next.matches += sum([isinstance(fact, MatchEnded) for fact in facts])
            self._add(state.name, more, stays=not isinstance(facts[-1], RoomClosed))
        return bool(more)

    def add_open_round(self, state: RoomState, now: Moment) -> None:
        """The server is stopping, so this is the room's last change."""
        if state.name in self._behind:
            self._catch_up(state.name, now)
        self._add(state.name, changes.open_round(state, now), stays=True)

    def set_bans(self, bans: Iterable[Ban]) -> None:
        old, self._bans = self._bans, set(bans)
        self._next.add(changes.of_bans(old, self._bans))
        self._next.has_bans = True

    def add_waiter(self, waiter: Waiter, room: str = "") -> None:
        (self._behind.get(room) or self._next).waiters.append(waiter)

    def take(self, now: Moment) -> Batch:
        for name in list(islice(self._behind, CATCH_UP_ROOMS)):
            if self._size <= MOST_QUEUED_BYTES:
                self._catch_up(name, now)
        self._taken, self._next = self._next, Batch()
        return self._taken

    def written(self) -> list[Waiter]:
        taken, self._taken = self._taken, Batch()
        return taken.waiters

    def put_back(self) -> None:
        batch, later = self._taken, self._next
        batch.add(later.changes)
        batch.rooms |= later.rooms
        batch.matches += later.matches
        batch.has_bans |= later.has_bans
        batch.waiters += later.waiters
        self._taken, self._next = Batch(), batch

    def take_all_waiters(self) -> list[Waiter]:
        holders: list[Batch | _Behind] = [self._taken, self._next, *self._behind.values()]
        waiters = [waiter for each in holders for waiter in each.waiters]
        for each in holders:
            each.waiters = []
        return waiters

    @property
    def _size(self) -> int:
        return self._taken.size + self._next.size

    def _add(self, room: str, more: list[Change], *, stays: bool) -> None:
        self._next.add(more)
        self._next.rooms[room] = None
        if stays:
            self._known_rooms.add(room)
        else:
            self._known_rooms.discard(room)

    def _fall_behind(self, state: RoomState, facts: list[Fact], now: Moment) -> None:
        for fact in facts:
            if self._size > MOST_QUEUED_BYTES + MOST_LEADERBOARD_BYTES:
                break
            if isinstance(fact, MatchEnded):
                self._next.add([changes.finished("leaderboard", state, fact, now)])
                self._next.matches += 1
            elif isinstance(fact, PlayerErased | PlayerRenamed):
                self._next.add(changes.amendments(state, fact))
        behind = self._behind.setdefault(state.name, _Behind(state))
        behind.state = None if isinstance(facts[-1], RoomClosed) else state
        if behind.state is None and state.name not in self._known_rooms:  # or closed rooms could pile up
            self._next.waiters += self._behind.pop(state.name).waiters

    def _catch_up(self, name: str, now: Moment) -> None:
        behind = self._behind.pop(name)
        more = changes.whole_room(behind.state, now) if behind.state else changes.no_room(name)
        self._add(name, more, stays=behind.state is not None)
        self._next.waiters += behind.waiters
