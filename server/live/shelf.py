"""The kept rooms: those with members that nobody is in. A room is taken off the shelf when someone joins it.

With a store, only a room's label stays in memory. Past a limit, the address that has the most kept rooms
loses one: first a room in which no match was ever played, and then the one that would end soonest.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from attrs import Factory, define, evolve

from ..config import CurrentConfig
from ..room.evening import Calendar, Label, kept_until
from ..room.seats import Seats
from ..room.state import Lobby, RoomState


class RoomReader(Protocol):
    def load_room(self, name: str) -> RoomState: ...


@define
class Shelf:
    _config: CurrentConfig
    _calendar: Calendar
    _exempt: Callable[[str | None], bool]
    _discard: Callable[[str], None]  # is called with the name of each room that is forgotten
    _store: RoomReader | None
    _labels: dict[str, Label] = Factory(dict)
    _by_holder: dict[str | None, dict[str, Label]] = Factory(dict)
    _states: dict[str, RoomState] = Factory(dict)  # where there is no store
    _sweep_from: float = 0  # a date

    def __iter__(self) -> Iterator[str]:
        return iter([name for name in list(self._labels) if self.label(name)])

    def label(self, name: str) -> Label | None:
        """Return a kept room's label, unless the room's time is up."""
        label = self._labels.get(name)
        if label and label.until <= self._calendar():
            self._forget(label)
            return None
        return label

    def put(self, label: Label, state: RoomState | None = None) -> None:
        self._labels[label.name] = self._by_holder.setdefault(label.holder, {})[label.name] = label
        if state and self._store is None:
            self._states[label.name] = state
        self._sweep()
        self.label(label.name)  # its time may have run out while the server was down
        limits, own = self._config.now.limits, self._by_holder.get(label.holder, {})
        if len(own) > limits.kept_rooms_per_address and not self._exempt(label.creator):
            self._forget(_first_to_go(own.values()))
        if len(self._labels) > limits.kept_rooms:
            self._forget(_first_to_go(max(self._by_holder.values(), key=len).values()))

    def peek(self, name: str) -> RoomState:
        """Read a kept room, and leave it on the shelf."""
        return self._store.load_room(name) if self._store else self._states[name]

    def take(self, name: str) -> RoomState:
        state = self.peek(name)
        self._remove(self._labels[name])
        state.shelved = False
        return state

    def _sweep(self) -> None:
        """Rooms that nobody asks for again are forgotten here, at most once an hour."""
        if self._calendar() >= self._sweep_from:
            self._sweep_from = self._calendar() + 3600
            for name in list(self._labels):
                self.label(name)

    def _forget(self, label: Label) -> None:
        self._remove(label)
        self._discard(label.name)

    def _remove(self, label: Label) -> None:
        del self._labels[label.name], self._by_holder[label.holder][label.name]
        if not self._by_holder[label.holder]:
            del self._by_holder[label.holder]
        self._states.pop(label.name, None)


def what_is_left(state: RoomState, fresh: RoomState | None, date: float, for_good: bool) -> RoomState | None:
    """Return what a room leaves when it closes. `fresh` is a standing room as the operator would open it.

    A standing room keeps its members even when it returns to the operator's settings.
    """
    if not for_good and kept_until(state) > date:
        left = _emptied(state)
        if not fresh:
            left.standing, left.shelved = None, True
        return left
    if not fresh:
        return None
    if state.members.has_keys:
        fresh = evolve(fresh, members=_emptied(state).members, opened_ms=state.opened_ms)
        fresh.last_used, fresh.last_person = state.last_used, state.last_person
    # Ids and numbers are never used twice under one name.
    fresh.last_seat_id, fresh.last_match_number = state.last_seat_id, state.last_match_number
    return fresh


def _emptied(state: RoomState) -> RoomState:
    """Return the room without its seats. The two share their members."""
    for seat in state.seats:
        state.members.detach(seat)
    empty = evolve(state, seats=Seats(), phase=Lobby(), draining=False, stored_match=None)
    empty.closed = state.closed and bool(state.members.owners)  # or nobody could open it again
    if state.standing:
        empty.standing = evolve(state.standing, bots=())  # so that they are seated anew
        empty.seats.set_hosted(state.standing.hosted)
    return empty


def _first_to_go(labels: Iterable[Label]) -> Label:
    return min(labels, key=lambda label: (label.played, label.until))
