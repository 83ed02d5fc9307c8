"""The server: its rooms, its connections, and who is let into which room."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable

from attrs import Factory, define
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import ServerFactory

from minepot.bots.odds import OddsRunner
from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import MAIN_ROOM, clean_nickname, clean_room_name
from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from . import credentials
from .address_limits import AddressLimits
from .config import ServerConfig
from .connection import Connection
from .live_room import LiveRoom, seat_is_gone
from .room.facts import Fact, RoomClosed
from .room.setup import Setup
from .room.state import RoomState

LISTED_ROOMS = 200
LIVENESS_CHECK_S = (
    0.5  # at the most often; one pass over all connections is far cheaper than a timer for each
)
SHUTDOWN_GRACE_S = 1

Observer = Callable[[RoomState, list[Fact]], None]


@define
class Tally:
    picks: int = 0
    faults: int = 0
    refusals: Counter[str] = Factory(Counter)
    byes: Counter[str] = Factory(Counter)


class Server(ServerFactory):
    """A Twisted factory. `observers` hear each room's facts before its players hear the events."""

    noisy = False

    def __init__(
        self,
        clock: Clock,
        config: ServerConfig,
        odds_runner: OddsRunner,
        observers: Iterable[Observer] = (),
    ) -> None:
        self.clock = clock
        self.config = config
        self.odds_runner = odds_runner
        self.observers = list(observers)
        self.tally = Tally()
        self.address_limits = AddressLimits(config.limits)
        self.bot_count = 0
        self.connections: dict[Connection, None] = {}
        self.rooms: dict[str, LiveRoom] = {}
        self._liveness_timer = Timer(clock)
        self._all_closed: Deferred[None] | None = None
        self._open_room(MAIN_ROOM)

    # Connections

    def buildProtocol(self, addr: IAddress | None) -> Connection:
        return Connection(self)

    def connection_opened(self, connection: Connection) -> None:
        self.connections[connection] = None
        if len(self.connections) > self.config.limits.connections:
            connection.say_bye("server_full", "This server has all the connections that it can take.")
        elif not self._liveness_timer.active:
            self._liveness_timer.set(LIVENESS_CHECK_S, self._check_liveness)

    def connection_closed(self, connection: Connection) -> None:
        del self.connections[connection]
        if not self.connections:
            self._liveness_timer.cancel()
            if self._all_closed and not self._all_closed.called:
                self._all_closed.callback(None)

    def _check_liveness(self) -> None:
        now, limits = self.clock.seconds(), self.config.limits
        newcomers_due = now + min(limits.join_ms, limits.silence_ms) / 1000
        due = min([newcomers_due, *[each.check_liveness(now) for each in list(self.connections)]])
        self._liveness_timer.set(max(due - now, LIVENESS_CHECK_S), self._check_liveness)

    def shut_down(self) -> Deferred[None]:
        """Say `bye` to everyone. Fires when all connections have closed. Stop listening first."""
        bye = events.Bye("shutdown", "The server is shutting down.")
        for room in self.rooms.values():
            room.close(bye)
        for connection in list(self.connections):
            connection.dismiss(bye)
        if not self.connections:
            return succeed(None)
        self._all_closed = self._all_closed or Deferred()
        self._liveness_timer.set(SHUTDOWN_GRACE_S, self._abort_connections)
        return self._all_closed

    def _abort_connections(self) -> None:
        for connection in list(self.connections):
            connection.transport.abortConnection()

    # Rooms

    def restore(self, states: list[RoomState]) -> None:
        """Take over stored rooms, before anyone has joined."""
        for state in states:
            self.rooms[state.name] = LiveRoom(self, state)
            self.rooms[state.name].wake()

    def publish(self, state: RoomState, facts: list[Fact]) -> None:
        for observe in self.observers:
            observe(state, facts)

    def admit(self, connection: Connection, join: requests.Join) -> None:
        name = MAIN_ROOM if join.room is None else clean_room_name(join.room)
        if connection.routed_room not in (None, name):
            raise Refusal("bad_room", "Behind a proxy, send join as the first line of a new connection.")
        if name in self.rooms:
            self.rooms[name].advance()  # its time may be up
        room = self.rooms.get(name)
        if join.token is not None:
            if room is None:
                raise seat_is_gone()
            room.resume(connection, join.token)
            return
        self._check_server_password(join.password)
        if room is None:
            room = self._create_room(name, join, connection.origin)
        elif not self.config.password:  # a request has one password, even for a room locked before it was set
            _check_room_password(room.state, join.password)
        room.join(connection, join)

    def list_rooms(self, request: requests.ListRooms) -> events.Rooms:
        self._check_server_password(request.password)
        states = (room.state for room in self.rooms.values())
        fullest = heapq.nlargest(LISTED_ROOMS, states, key=lambda state: state.seats.connected_players)
        return events.Rooms(tuple(map(_summary, fullest)), total=len(self.rooms))

    def close_room(self, room: LiveRoom, message: str) -> None:
        old = room.state
        room.close(events.Bye("shutdown", message))
        del self.rooms[old.name]
        self.address_limits.rooms.release(room.creator_origin)
        if old.name == MAIN_ROOM:
            new = self._open_room(MAIN_ROOM).state
            new.last_seat_id, new.last_match_number = old.last_seat_id, old.last_match_number
        self.publish(old, [RoomClosed()])

    def _create_room(self, name: str, join: requests.Join, origin: str | None) -> LiveRoom:
        if join.name is not None:
            clean_nickname(join.name)  # a join that will be refused must not leave a room behind
        if len(self.rooms) >= self.config.limits.rooms:
            raise Refusal("server_full", "This server has all the rooms that it can take. Join one of them.")
        if not self.address_limits.rooms.take(origin):
            raise Refusal("server_full", "Your address has opened all the rooms that this server allows it.")
        lock = None if self.config.password else join.password
        room = self._open_room(name, credentials.hash_password(lock) if lock else None)
        room.creator_origin = origin
        return room

    def _open_room(self, name: str, password_hash: str | None = None) -> LiveRoom:
        self.rooms[name] = LiveRoom(self, RoomState(name, Setup(self.config.settings), password_hash))
        return self.rooms[name]

    def _check_server_password(self, given: str | None) -> None:
        if self.config.password and not credentials.same_password(given or "", self.config.password):
            raise _bad_password("server", given)


def _check_room_password(state: RoomState, given: str | None) -> None:
    if state.password_hash and not credentials.matches_hash(given or "", state.password_hash):
        raise _bad_password("room", given)


def _bad_password(what: str, given: str | None) -> Refusal:
    cause = f"Wrong password for this {what}." if given else f"This {what} needs a password."
    return Refusal("bad_password", f"{cause} Ask whoever runs it.")


def _summary(state: RoomState) -> events.RoomSummary:
    playing, locked = state.match is not None, state.password_hash is not None
    return events.RoomSummary(state.name, state.seats.connected_players, playing, locked)
