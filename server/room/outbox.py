"""A room's outgoing events, in order, each with its audience; and when the batched ones go out."""

from collections.abc import Collection

from minepot.protocol.events import LISTED_PLAYERS, Event, TotalsChanged, You

from . import visibility
from .batches import Delivery, PicksBatch, RosterBatch, UndecidedBatch
from .match import Result
from .seats import Seat
from .state import RoomState

# A batch costs one write for each seat, so the wait grows with the room: the cost a second stays level.
# The ends are inside the protocol's 100 ms, 1 s and 2 s, because a busy server fires timers late.
_BATCH_MS_PER_SEAT = 0.85
_SHORTEST_BATCH_MS = 85
_SHORTEST_UNDECIDED_MS = 900
_LONGEST_BATCH_MS = 1_800


class Outbox:
    def __init__(self, state: RoomState) -> None:
        self.batch_due_ms: int | None = None  # of `roster` and `picks`
        self.undecided_due_ms: int | None = None
        self._state = state
        self._deliveries: list[Delivery] = []
        self._listed: Collection[Seat] = ()  # as of the last change
        self._roster = RosterBatch(state)
        self._picks = PicksBatch(state)
        self._undecided = UndecidedBatch(state)

    def take(self) -> list[Delivery]:
        deliveries, self._deliveries = self._deliveries, []
        return deliveries

    def to_seat(self, seat: Seat, event: Event) -> None:
        self._deliveries.append(Delivery(event, (seat,)))

    def to_all(self, event: Event) -> None:
        self._deliveries.append(Delivery(event, tuple(self._state.seats.online)))

    def show_self_to(self, seat: Seat) -> None:
        self.to_seat(seat, You(visibility.player(self._state, seat)))

    def standings_to_all(self, result: Result) -> None:
        yous = {seat: visibility.own_standing(self._state, result, seat) for seat in self._state.seats.online}
        self._deliveries.append(Delivery(visibility.standings(self._state, result), yous.keys(), yous))

    def announce_totals(self) -> None:
        self.flush()
        self.to_all(TotalsChanged())

    def catch_up(self, seat: Seat, now_ms: int) -> None:
        for event in visibility.catch_up(self._state, seat, now_ms):
            self.to_seat(seat, event)
        self._roster.caught_up(seat)
        self._picks.caught_up(seat)

    def seat_changed(self, seat: Seat | None, now_ms: int) -> None:
        """Note that a seat came, went or changed. None stands for many."""
        was_listed, self._listed = seat in self._listed, self._state.seats.listed
        listed = seat is None or was_listed or seat in self._listed
        self._roster.note(listed=listed)
        match = self._state.match
        if listed and match and match.round.picks and len(self._state.seats) >= LISTED_PLAYERS:
            self._picks.note_calls()  # a caller may have moved into the listed players, or out
        self._schedule(now_ms)

    def pick_changed(self, seat: Seat, cell: int, now_ms: int) -> None:
        """Note that a seat's pick came into play, or went out of it."""
        self._picks.note_cell(cell)
        if seat in self._state.seats.listed:
            self._picks.note_calls()
        self._schedule(now_ms)

    def show_picks_to(self, picker: Seat) -> None:
        """A small room shows them with the confirmation of the pick, and a big one in the next batch."""
        self._picks.owe_everything(picker)
        if len(self._state.seats) <= LISTED_PLAYERS:
            self._deliveries += self._picks.owed_to((picker,))

    def flush_for(self, seat: Seat) -> None:
        """Send one seat what is waiting. The batches go on waiting for the others."""
        for batch in (self._roster, self._picks, self._undecided):
            self._deliveries += batch.owed_to((seat,))

    def flush(self) -> None:
        self._deliveries += self._roster.owed_to(self._state.seats.online)
        if match := self._state.match:
            self._deliveries += self._picks.owed_to(match.round.picks)
        self._roster.clear()
        self._picks.clear()
        self.batch_due_ms = None

    def flush_undecided(self) -> None:
        self._deliveries += self._undecided.owed_to(self._state.seats.online)
        self.undecided_due_ms = None

    def end_round(self) -> None:
        """What was waiting about the round is dropped, since its end says it all."""
        self._picks.clear()
        self._undecided.clear()
        self.undecided_due_ms = None
        self.flush()

    def _schedule(self, now_ms: int) -> None:
        wait_ms = min(int(len(self._state.seats) * _BATCH_MS_PER_SEAT), _LONGEST_BATCH_MS)
        self.batch_due_ms = _sooner(self.batch_due_ms, now_ms + max(wait_ms, _SHORTEST_BATCH_MS))
        if self._undecided.note():
            due_ms = now_ms + max(wait_ms, _SHORTEST_UNDECIDED_MS)
            self.undecided_due_ms = _sooner(self.undecided_due_ms, due_ms)


def _sooner(planned_ms: int | None, due_ms: int) -> int:
    return due_ms if planned_ms is None or due_ms < planned_ms else planned_ms
