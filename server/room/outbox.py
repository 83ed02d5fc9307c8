"""A room's outgoing events, in order, each with its audience. `roster` and `picks` are batched here."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from minepot.protocol.events import LISTED_PLAYERS, Event, Player

from . import visibility
from .match import Result
from .seats import Seat
from .state import RoomState

# A batch costs one write for each seat, so the wait grows with the room: the cost a second stays level.
# Both ends are inside the protocol's 100 ms and 2 s, because a busy server fires timers late.
_BATCH_MS_PER_SEAT = 0.85
_SHORTEST_BATCH_MS = 85
_LONGEST_BATCH_MS = 1_800


class Delivery(NamedTuple):
    event: Event
    seats: Collection[Seat]
    yous: Mapping[Seat, Player | None] | None = None  # for `standings`: what differs between the seats


class Outbox:
    def __init__(self, state: RoomState) -> None:
        self.batch_due_ms: int | None = None
        self._state = state
        self._deliveries: list[Delivery] = []
        self._listed: Collection[Seat] = ()  # as of the last change

        self._roster_changed = False
        self._listed_changed = False
        self._has_latest_roster: set[Seat] = set()

        self._changed_cells: dict[int, None] = {}
        self._calls_changed = False
        self._owed_all_picks: set[Seat] = set()
        self._has_latest_picks: set[Seat] = set()

    def take(self) -> list[Delivery]:
        deliveries, self._deliveries = self._deliveries, []
        return deliveries

    def to_seat(self, seat: Seat, event: Event) -> None:
        self._deliveries.append(Delivery(event, (seat,)))

    def to_all(self, event: Event) -> None:
        self._deliveries.append(Delivery(event, tuple(self._state.seats.connected)))

    def standings_to_all(self, result: Result) -> None:
        yous = {seat: visibility.own_standing(result, seat) for seat in self._state.seats.connected}
        self._deliveries.append(Delivery(visibility.standings(result), yous.keys(), yous))

    def catch_up(self, seat: Seat, now_ms: int) -> None:
        for event in visibility.catch_up(self._state, seat, now_ms):
            self.to_seat(seat, event)
        self._has_latest_roster.add(seat)
        self._has_latest_picks.add(seat)
        self._owed_all_picks.discard(seat)

    def seat_changed(self, seat: Seat | None, now_ms: int) -> None:
        """Note that a seat came, went or changed. None stands for many."""
        was_listed, self._listed = seat in self._listed, self._state.seats.listed
        self._roster_changed = True
        self._has_latest_roster.clear()
        if seat is None or was_listed or seat in self._listed:
            self._listed_changed = True
            match = self._state.match
            if match and match.round.picks and len(self._state.seats) >= LISTED_PLAYERS:
                self._calls_changed = True  # a caller may have moved into the listed players, or out
                self._has_latest_picks.clear()
        self._schedule(now_ms)

    def pick_changed(self, seat: Seat, cell: int, now_ms: int) -> None:
        """Note that a seat's pick came into play, or went out of it."""
        self._changed_cells[cell] = None
        self._calls_changed |= seat in self._listed
        self._has_latest_picks.clear()
        self._schedule(now_ms)

    def show_picks_to(self, picker: Seat) -> None:
        """In a small room at once, in the packet that confirms the pick. In a big one, in the next batch."""
        self._owed_all_picks.add(picker)
        if len(self._state.seats) <= LISTED_PLAYERS:
            self._send_picks((picker,))

    def flush_for(self, seat: Seat) -> None:
        """Send one seat what is waiting. The batch goes on waiting for the others."""
        self._send_roster((seat,))
        self._send_picks((seat,))

    def flush(self) -> None:
        self._send_roster(self._state.seats.connected)
        self._roster_changed = self._listed_changed = False
        match = self._state.match
        if match:
            self._send_picks(match.round.picks)
        self.drop_picks()
        self.batch_due_ms = None

    def drop_picks(self) -> None:
        self._calls_changed = False
        self._changed_cells.clear()
        self._owed_all_picks.clear()
        self._has_latest_picks.clear()

    def _send_roster(self, seats: Collection[Seat]) -> None:
        if not self._roster_changed:
            return
        if behind := [seat for seat in seats if seat not in self._has_latest_roster]:
            roster = visibility.roster(self._state, with_players=self._listed_changed)
            self._deliveries.append(Delivery(roster, behind))
            self._has_latest_roster.update(behind)

    def _send_picks(self, seats: Iterable[Seat]) -> None:
        match = self._state.match
        if match is None or not (self._changed_cells or self._calls_changed):
            return
        allowed = visibility.may_see_picks(match)
        regulars: list[Seat] = []
        newcomers: list[Seat] = []
        for seat in seats:
            if seat in allowed and seat not in self._has_latest_picks:
                self._has_latest_picks.add(seat)
                (newcomers if seat in self._owed_all_picks else regulars).append(seat)
        if regulars:
            changes = visibility.picks(
                match, self._changed_cells, self._listed if self._calls_changed else None
            )
            self._deliveries.append(Delivery(changes, regulars))
        if newcomers:
            self._owed_all_picks.difference_update(newcomers)
            self._deliveries.append(
                Delivery(visibility.picks(match, match.round.tallies, self._listed), newcomers)
            )

    def _schedule(self, now_ms: int) -> None:
        wait_ms = int(len(self._state.seats) * _BATCH_MS_PER_SEAT)
        due_ms = now_ms + min(max(wait_ms, _SHORTEST_BATCH_MS), _LONGEST_BATCH_MS)
        if self.batch_due_ms is None or due_ms < self.batch_due_ms:
            self.batch_due_ms = due_ms
