"""The open rooms: opening and closing them, keeping the standing ones open, and listing them.

An ordinary room opens when somebody joins its name, and closes once nobody has been in it for a while.

A standing room is one that the operator's configuration names, and `main` always is one. It follows three
rules. It is open from the start. When it closes, as an abandoned room does, a new one opens in its place with
the operator's settings, so that no visitor's changes last for ever. And on a reload it is given the new
`StandingRoomConfig`, of which it applies only what has changed, so that its host's own choices stay.

A room that is taken out of the configuration becomes an ordinary one, or closes if it has no guests.

A room with members closes like any other, but only its seats end. What is left of it goes on the `Shelf`
until someone joins again or, if it is a standing room, opens again at once.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Protocol

from attrs import Factory, define, evolve, field

from minepot.bots.builtin import DEFAULT_STRATEGY, STRATEGIES
from minepot.protocol import events
from minepot.protocol.codec import encode
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.settings import Settings

from ..config import CurrentConfig, ServerConfig, StandingRoom
from ..counts import Counts, log_fault
from ..room.evening import Calendar, Label
from ..room.facts import Fact, MembersChanged, RoomClosed, RoomEmptied, RoundScored
from ..room.room import Room
from ..room.setup import Setup
from ..room.state import HouseRules, RoomState, StandingRoomConfig
from .live_room import LiveRoom
from .needs import Sponsor
from .shelf import RoomReader, Shelf, what_is_left

LISTED_ROOMS = 200

Observer = Callable[[RoomState, list[Fact]], None]


class Store(RoomReader, Protocol):
    def keep(self, state: RoomState, facts: list[Fact], then: Callable[[], None] | None = None) -> bool: ...


class Quotas(Protocol):
    def count(self, state: RoomState, facts: list[Fact]) -> None: ...

    def adopt(self, state: RoomState) -> None: ...

    def count_members(self, state: RoomState) -> None: ...

    def release_members(self, name: str) -> None: ...

    def surplus_members(self, addresses: Iterable[str | None], newcomers: int) -> dict[str, list[int]]: ...

    def is_exempt(self, address: str | None) -> bool: ...


@define(eq=False)
class Rooms(Mapping[str, LiveRoom]):
    """A room's facts go to the store, the quotas and the observers before its players hear the events."""

    _config: CurrentConfig
    counts: Counts
    _sponsor_of: Callable[[RoomState], Sponsor]
    _store: Store | None
    _quotas: Quotas
    observers: list[Observer]
    calendar: Calendar
    _operators_hash: Callable[[str, str | None], str]
    _open: dict[str, LiveRoom] = Factory(dict)
    _standing_names: set[str] = Factory(set)
    _listing: bytes | None = None  # until something in it may have changed
    _drain_notice: events.Notice | None = None
    shelf: Shelf = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.shelf = Shelf(self._config, self.calendar, self._quotas.is_exempt, self._discard, self._store)

    def __getitem__(self, name: str) -> LiveRoom:
        return self._open[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._open)

    def __len__(self) -> int:
        return len(self._open)

    def listing(self) -> bytes:
        """Return the `rooms` event, encoded."""
        if self._listing is None:
            states = [room.state for room in self._open.values()]
            fullest = heapq.nlargest(LISTED_ROOMS, states, key=lambda state: state.seats.ready_count)
            self._listing = encode(events.Rooms(tuple(map(_summary, fullest)), total=len(states)))
        return self._listing

    # Opening

    def create(self, name: str, password_hash: str | None, creator: str | None) -> LiveRoom:
        state = self._new_state(name, self._config.now.settings)
        state.password_hash, state.creator, state.sponsor = password_hash, creator, creator
        return self._start(state)

    def restore(self, state: RoomState) -> None:
        """Take over a stored room, before anyone has joined."""
        if state.name == MAIN_ROOM and state.standing is None and MAIN_ROOM not in self._config.now.rooms:
            # The first database format lacked the operator's settings, so assume that they have not changed.
            state = evolve(state, standing=StandingRoomConfig(self._config.now.settings))
        if state.standing:
            self._standing_names.add(state.name)
        self._start(state).run(Room.wake)

    def reopen(self, name: str) -> LiveRoom | None:
        """Return the room of that name, taking it off the shelf if it is kept there."""
        if name not in self._open and self.shelf.label(name):
            state = self.shelf.take(name)
            self._quotas.adopt(state)
            self._start(state).run(Room.wake)
            self.trim_members([member.address for member in state.members])
        return self._open.get(name)

    def trim_members(self, addresses: Iterable[str | None], newcomers: int = 0) -> None:
        """Forget absent members until these addresses have space in their shares for the newcomers."""
        for name, member_ids in self._quotas.surplus_members(addresses, newcomers).items():
            if live := self._open.get(name):
                live.run(partial(Room.forget_members, member_ids=member_ids))
            elif self.shelf.label(name):  # it is kept in memory
                state = self.shelf.peek(name)
                state.forget_members(member_ids)
                self._quotas.count_members(state)

    def follow_config(self) -> None:
        """Bring the standing rooms in line with the configuration."""
        standing = self._standing()
        former, self._standing_names = self._standing_names - standing.keys(), set(standing)
        for name, live in self._open.items():
            live.state.rules = _house_rules(self._config.now, name)
        for name in standing:
            self._keep_standing(name)
        for name in sorted(former & self._open.keys()):
            self._open[name].run(_release)

    def _standing(self) -> dict[str, StandingRoom]:
        config = self._config.now
        return {MAIN_ROOM: StandingRoom(settings=config.settings), **config.rooms}

    def _keep_standing(self, name: str, state: RoomState | None = None) -> None:
        standing = self._standing()[name]
        if state:
            self._quotas.adopt(state)
            self._start(state)
        elif not self.reopen(name):
            self._start(self._new_state(name, standing.settings))
        old = self._open[name].state.standing
        old_hash = old.password_hash if old else None
        lock = self._operators_hash(standing.password, old_hash) if standing.password else None
        config = StandingRoomConfig(standing.settings, standing.bots, lock, standing.hosted)
        self._open[name].run(lambda room, now_ms: room.set_standing_config(config, now_ms))

    def _new_state(self, name: str, settings: Settings) -> RoomState:
        return RoomState(name, Setup(settings), opened_ms=round(self.calendar() * 1000))

    def _start(self, state: RoomState) -> LiveRoom:
        config = self._config.now
        state.rules = _house_rules(config, state.name)
        live = self._open[state.name] = LiveRoom(state, self._sponsor_of(state), self, config.seed)
        self._listing = None
        if notice := self._drain_notice:
            live.run(lambda room, now_ms: room.set_draining(True, notice, now_ms))
        return live

    # For all rooms at once

    @property
    def draining(self) -> bool:
        return self._drain_notice is not None

    def drain(self, notice: events.Notice) -> None:
        """Start no more matches, in any room."""
        self._drain_notice = notice
        self.run_in_each(lambda room, now_ms: room.set_draining(True, notice, now_ms))

    def cancel_drain(self, notice: events.Notice) -> None:
        self._drain_notice = None
        self.run_in_each(lambda room, now_ms: room.set_draining(False, notice, now_ms))

    def run_in_each(self, step: Callable[[Room, int], None]) -> None:
        for live in list(self._open.values()):
            live.run(step)

    def halt(self, bye: events.Bye) -> None:
        for live in self._open.values():
            live.halt(bye)

    # What a room tells its registry

    def record(self, state: RoomState, facts: list[Fact], stored: Callable[[], None]) -> bool:
        self._publish(state, facts)
        return self._store is not None and self._store.keep(state, facts, stored)

    def room_closed(self, state: RoomState, stored: Callable[[], None], *, for_good: bool) -> bool:
        name = state.name
        del self._open[name]
        # One that stood before a restart may not be in the configuration.
        standing = self._standing().get(name) if name in self._standing_names else None
        # Taken out meanwhile, so that a fault in opening it again cannot open it again without end.
        self._standing_names.discard(name)
        fresh = self._new_state(name, standing.settings) if standing else None
        left = what_is_left(state, fresh, self.calendar(), for_good)
        must_wait = False
        kept = left if left and left.members.has_keys else None
        try:
            if self._store and kept:
                facts: list[Fact] = [MembersChanged(kept.members.take_changed()), RoomEmptied()]
                must_wait = self._store.keep(kept, facts, stored)
            elif self._store:
                must_wait = self._store.keep(state, [RoomClosed()], stored)
        except Exception:
            log_fault(f"{name}: its closing could not be stored")
        self._publish(state, [RoomClosed(kept=kept is not None)])
        if standing:
            self._keep_standing(name, left)
            self._standing_names.add(name)
        elif left:
            if self._store is None:
                self._quotas.count_members(left)
            self.shelf.put(Label.of(left), left)
        return must_wait

    def _discard(self, name: str) -> None:
        self._quotas.release_members(name)
        if self._store:
            self._store.keep(self._new_state(name, self._config.now.settings), [RoomClosed()])

    def _publish(self, state: RoomState, facts: list[Fact]) -> None:
        if not all(isinstance(fact, RoundScored) for fact in facts):  # scores change neither of these
            self._listing = None
            self._quotas.count(state, facts)
        for observe in self.observers:
            try:
                observe(state, facts)
            except Exception:
                log_fault(f"{state.name}: a fault in logging or metrics; the room goes on")


def _house_rules(config: ServerConfig, name: str) -> HouseRules:
    standing = config.rooms.get(name)
    return HouseRules(
        strategies=tuple(STRATEGIES),
        default_strategy=DEFAULT_STRATEGY,
        allow_layout=config.allow_fixed_boards,
        operators_settings=config.given_settings | (standing.given_settings if standing else frozenset()),
        most_absent=config.limits.members_per_room,
        hides_addresses=config.public_url is not None,
    )


def _release(room: Room, now_ms: int) -> None:
    """A room that no longer stands is an ordinary one while it has guests or members. It stays locked."""
    state = room.state
    if state.standing and (state.members.has_keys or state.seats.has_guests):
        room.set_standing_config(evolve(state.standing, bots=(), hosted=True), now_ms)
    else:
        room.close("The operator has closed this room.", now_ms)


def _summary(state: RoomState) -> events.RoomSummary:
    playing, locked = state.match is not None, state.password_hash is not None
    return events.RoomSummary(state.name, state.seats.ready_count, playing, locked, state.closed)
