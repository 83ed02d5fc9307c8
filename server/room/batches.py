"""The three events that wait for more news before they go out. Each knows which seats are behind."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from attrs import evolve

from minepot.protocol.events import Event, Player

from . import visibility
from .seats import Seat
from .state import Picking, RoomState


class Delivery(NamedTuple):
    event: Event
    seats: Collection[Seat]
    yous: Mapping[Seat, Player | None] | None = None  # for `standings`: what differs between the seats


class RosterBatch:
    def __init__(self, state: RoomState) -> None:
        self._state = state
        self._changed = False
        self._listed_changed = False
        self._up_to_date: set[Seat] = set()

    def note(self, *, listed: bool) -> None:
        self._changed = True
        self._listed_changed = self._listed_changed or listed
        self._up_to_date.clear()

    def caught_up(self, seat: Seat) -> None:
        self._up_to_date.add(seat)

    def owed_to(self, seats: Iterable[Seat]) -> list[Delivery]:
        if not self._changed:
            return []
        behind = [seat for seat in seats if seat not in self._up_to_date]
        if not behind:
            return []
        self._up_to_date.update(behind)
        return [Delivery(visibility.roster(self._state, with_players=self._listed_changed), behind)]

    def clear(self) -> None:
        self._changed = self._listed_changed = False


class PicksBatch:
    def __init__(self, state: RoomState) -> None:
        self._state = state
        self._changed_cells: dict[int, None] = {}
        self._calls_changed = False
        self._owed_everything: set[Seat] = set()
        self._up_to_date: set[Seat] = set()

    def note_cell(self, cell: int) -> None:
        self._changed_cells[cell] = None
        self._up_to_date.clear()

    def note_calls(self) -> None:
        self._calls_changed = True
        self._up_to_date.clear()

    def owe_everything(self, picker: Seat) -> None:
        self._owed_everything.add(picker)

    def caught_up(self, seat: Seat) -> None:
        self._up_to_date.add(seat)
        self._owed_everything.discard(seat)

    def owed_to(self, seats: Iterable[Seat]) -> list[Delivery]:
        match = self._state.match
        if match is None or not (self._changed_cells or self._calls_changed):
            return []
        allowed, listed = visibility.may_see_picks(match), self._state.seats.listed
        regulars: list[Seat] = []
        newcomers: list[Seat] = []
        for seat in seats:
            if seat in allowed and seat not in self._up_to_date:
                self._up_to_date.add(seat)
                if seat in self._owed_everything:
                    self._owed_everything.remove(seat)
                    newcomers.append(seat)
                else:
                    regulars.append(seat)
        deliveries = []
        if regulars:
            callers = listed if self._calls_changed else None
            deliveries.append(Delivery(visibility.picks(match, self._changed_cells, callers), regulars))
        if newcomers:
            deliveries.append(Delivery(visibility.picks(match, match.round.tallies, listed), newcomers))
        return deliveries

    def clear(self) -> None:
        self._calls_changed = False
        self._changed_cells.clear()
        self._owed_everything.clear()
        self._up_to_date.clear()


class UndecidedBatch:
    """It is silent until half of a round's players have picked, except to a seat with `progress`."""

    def __init__(self, state: RoomState) -> None:
        self._state = state
        self._begun = False
        self._up_to_date: set[Seat] = set()

    def note(self) -> bool:
        """Note a change, and say whether there is now something to tell."""
        match = self._state.match
        if (
            match
            and match.round.picks
            and 2 * len(match.round.picks) >= match.present_count - match.idle_count
        ):
            self._begun = True
        self._up_to_date.clear()
        return self._begun or (match is not None and self._state.seats.progress_count > 0)

    def owed_to(self, seats: Iterable[Seat]) -> list[Delivery]:
        phase = self._state.phase
        if not isinstance(phase, Picking) or phase.match.everyone_picked:
            return []
        picked = phase.match.round.picks
        told = [seat for seat in seats if self._begun or seat.progress]
        behind = [seat for seat in told if not (seat in picked or seat.in_server or seat in self._up_to_date)]
        if not behind:
            return []
        self._up_to_date.update(behind)
        event = visibility.undecided(self._state, phase.match)
        if not self._state.seats.progress_count:
            return [Delivery(event, behind)]
        return [
            Delivery(event, [seat for seat in behind if not seat.progress]),
            Delivery(evolve(event, picked=len(picked)), [seat for seat in behind if seat.progress]),
        ]

    def clear(self) -> None:
        self._begun = False
        self._up_to_date.clear()
