"""What a fact changes in the database.

A change is a line of JSON: its kind, a room's name, a key and a record. It is made on the reactor's thread,
and holds nothing of the running room, so the writer can take its time. `changes.sql` applies each kind.
"""

from ..room import facts
from ..room.state import RoomState
from . import snapshot
from .records import Ban, dump
from .snapshot import Moment

Change = bytes


def of_fact(state: RoomState, fact: facts.Fact, now: Moment) -> list[Change]:
    match fact:
        case facts.RoundScored():
            slot = fact.round if fact.calls else 0
            return [_change("round", state.name, slot, snapshot.scored_round(fact, state.match))]
        case facts.SeatChanged(change="joined" | "kicked"):  # for the last id, and the bans
            return [_settings(state), _seat(state, fact.seat.id)]
        case facts.SeatChanged() if fact.change != "disconnected":  # a restart has everyone offline
            return [_seat(state, fact.seat.id)]
        case (
            facts.Configured() | facts.AccessChanged() | facts.HostAppointed() | facts.StandingConfigChanged()
        ):
            return [_settings(state)]
        case facts.PauseChanged():
            return open_round(state, now)
        case facts.MatchStarted():
            return _phase(state, now)
        case facts.MatchEnded():
            return [_finished("match", state, fact, now), *_phase(state, now)]
        case facts.RoomClosed():
            return no_room(state.name)
    return []


def whole_room(state: RoomState, now: Moment) -> list[Change]:
    """Replace all that is stored of a room, after some of its changes were missed."""
    paused = state.match and state.match.pause
    return [*no_room(state.name), *_phase(state, now), *(open_round(state, now) if paused else [])]


def no_room(name: str) -> list[Change]:
    return [_change("no room", name)]


def open_round(state: RoomState, now: Moment) -> list[Change]:
    match = state.match
    return [_change("open round", state.name, record=snapshot.open_round(match, now))] if match else []


def leaderboard(state: RoomState, fact: facts.MatchEnded, now: Moment) -> Change:
    return _finished("leaderboard", state, fact, now)


def of_bans(old: set[Ban], new: set[Ban]) -> list[Change]:
    lifted = [_change("no ban", key=ban.network) for ban in old - new]
    return lifted + [_change("ban", key=ban.network, record=ban) for ban in new - old]


def alive(now: Moment) -> Change:
    return _change("server", key="alive_at", record=now.unix_ms // 1000)


def _phase(state: RoomState, now: Moment) -> list[Change]:
    phase = _change("phase", state.name, record=snapshot.phase(state, now.ms))
    return [_settings(state), phase, *[_seat(state, seat.id) for seat in state.seats]]


def _settings(state: RoomState) -> Change:
    return _change("room", state.name, record=snapshot.room(state))


def _seat(state: RoomState, seat_id: int) -> Change:
    if seat := state.seats.with_id(seat_id):
        return _change("seat", state.name, seat_id, snapshot.seat(seat))
    return _change("no seat", state.name, seat_id)


def _finished(kind: str, state: RoomState, fact: facts.MatchEnded, now: Moment) -> Change:
    match = snapshot.finished_match(fact, now.unix_ms // 1000)
    return _change(kind, state.name, snapshot.holder(state), match)


def _change(kind: str, room: str = "", key: int | str = "", record: object = None) -> Change:
    return b"[%b,%b,%b,%b]" % (dump(kind), dump(room), dump(key), dump(record))
