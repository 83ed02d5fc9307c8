"""When the evening of a room with members ends, and when the room forgets them.

Both are measured by the calendar, which runs on while the server is down or its machine sleeps. The room
notes the date when people come or go, and once a minute while anyone is there, so a crash loses at most that
minute. Bots and the big screen are not people: either may be left on all week.
"""

from collections.abc import Callable
from typing import NamedTuple

from minepot.protocol.requests import Span

from ..addresses import address_group
from .facts import Fact, RoomUsed, TotalsReset
from .seating import Seating
from .state import RoomState

EVENING_GAP_S = 6 * 3600
KEPT_S = 90 * 24 * 3600
_NOTE_EVERY_S = 60

Calendar = Callable[[], float]  # gives the Unix time


class Label(NamedTuple):
    """What a server needs to know of a kept room without reading it."""

    name: str
    creator: str | None  # an address
    played: bool
    until: float

    @classmethod
    def of(cls, state: RoomState) -> "Label":
        return cls(state.name, state.creator, state.last_match_number > 0, kept_until(state))

    @property
    def holder(self) -> str | None:
        return self.creator and address_group(self.creator)


class Evening:
    def __init__(self, state: RoomState, seating: Seating, calendar: Calendar) -> None:
        self.deadline_ms: int | None = None  # when `update` is next needed
        self._state = state
        self._seating = seating
        self._calendar = calendar
        self._noted = (False, False)  # whether anyone was there, and whether a person was

    def begin(self) -> None:
        """A member has come. If that is a bot or the big screen, the evening's six hours start at once."""
        if self._state.last_person is None:
            self._state.last_person = self._calendar()
            self._noted = (False, False)

    def take_overdue(self) -> Span | None:
        """Return the evening or the season if its time is up, and stop timing it. Call `end` next."""
        state, date = self._state, self._calendar()
        if state.last_used is not None and date >= state.last_used + KEPT_S:
            state.last_used = state.last_person = None
            return "season"
        if evening_has_ended(state, date):
            state.last_person = None
            return "evening"
        return None

    def end(self, span: Span, now_ms: int) -> list[Fact]:
        self._seating.reset_totals(span, now_ms)
        is_occupied = self._state.seats.remote_count > 0
        self._state.members.end_evening(seats_stay=is_occupied, regulars_stay=span == "evening")
        return [TotalsReset(span, None)]

    @property
    def has_stray_totals(self) -> bool:
        """Bots have played between two evenings."""
        state = self._state
        return state.members.has_keys and state.last_person is None and bool(state.totals.table("evening"))

    def update(self, now_ms: int) -> list[Fact]:
        state, date = self._state, self._calendar()
        present = (state.seats.remote_count > 0, state.seats.person_count > 0)
        is_due = present[0] and (state.last_used is None or date >= state.last_used + _NOTE_EVERY_S)
        facts: list[Fact] = []
        if is_due or present != self._noted:
            state.last_used = date
            if present[1] or self._noted[1]:
                state.last_person = date
            self._noted = present
            facts.append(RoomUsed())
        ends = [] if state.last_person is None else [state.last_person + EVENING_GAP_S]
        if state.last_used is not None:
            ends.append(state.last_used + (_NOTE_EVERY_S if present[0] else KEPT_S))
        self.deadline_ms = now_ms + max(round((min(ends) - date) * 1000), 1) if ends else None
        return facts


def evening_has_ended(state: RoomState, date: float) -> bool:
    return state.last_person is not None and date >= state.last_person + EVENING_GAP_S


def kept_until(state: RoomState) -> float:
    """Return the date until which the room keeps its settings, password and bans while it is empty."""
    if not state.members.has_keys or state.last_used is None:
        return 0
    if state.members.owners:
        return state.last_used + KEPT_S
    return 0 if state.last_person is None else state.last_person + EVENING_GAP_S
