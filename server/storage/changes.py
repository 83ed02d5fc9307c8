"""What a fact changes in the database.

A change is a line of JSON: its kind, a room's name, a key and a record. It is made on the reactor's thread,
and holds nothing of the running room, so the writer can take its time. `changes.sql` applies each kind.
"""

from ..room import facts
from ..room.state import RoomState
from . import members, snapshot
from .records import Amendment, Ban, dump
from .snapshot import Moment

Change = bytes


def of_fact(state: RoomState, fact: facts.Fact, now: Moment) -> list[Change]:
    match fact:
        case facts.RoundScored():
            slot = fact.round if fact.calls else 0
            return [_change("round", state.name, slot, snapshot.scored_round(fact, state.match))]
        case facts.SeatChanged(change="joined" | "kicked" | "left"):  # for the last id, bans and appointment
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
            return [finished("match", state, fact, now), *_phase(state, now)]
        case facts.RoomClosed():
            return no_room(state.name)
    return _of_fact_about_members(state, fact, now)


def _of_fact_about_members(state: RoomState, fact: facts.Fact, now: Moment) -> list[Change]:
    match fact:
        case facts.MembersChanged():
            return [_member(state, member_id) for member_id in fact.ids]
        case facts.OwnerArrived() | facts.RoomUsed():
            return [_settings(state)]
        case facts.PlayerErased() | facts.PlayerRenamed() if state.match:
            kicked = [seat.id for seat in state.match.players if seat.kick]  # perhaps by that player
            seats = [_seat(state, seat_id) for seat_id in (*fact.seat_ids, *kicked)]
            return [*seats, *(open_round(state, now) if state.match.pause else []), *amendments(state, fact)]
        case facts.PlayerErased() | facts.PlayerRenamed():
            return [*_phase(state, now), *amendments(state, fact)]
        case facts.TotalsReset() if state.match:  # a restart works the seats' totals out again
            return [_settings(state), *[_seat(state, seat.id) for seat in state.seats]]
        case facts.TotalsReset() | facts.RoomEmptied():
            return _phase(state, now)
    return []


def amendments(state: RoomState, fact: facts.PlayerErased | facts.PlayerRenamed) -> list[Change]:
    record = Amendment(state.opened_ms, fact.name if isinstance(fact, facts.PlayerRenamed) else None)
    return [_change("amendment", state.name, seat_id, record) for seat_id in fact.seat_ids if fact.has_played]


def whole_room(state: RoomState, now: Moment) -> list[Change]:
    """Replace all that is stored of a room, after some of its changes were missed."""
    paused = state.match and state.match.pause
    people = [_member(state, member.id) for member in state.members]
    return [*no_room(state.name), *_phase(state, now), *people, *(open_round(state, now) if paused else [])]


def no_room(name: str) -> list[Change]:
    return [_change("no room", name)]


def open_round(state: RoomState, now: Moment) -> list[Change]:
    match = state.match
    return [_change("open round", state.name, record=snapshot.open_round(match, now))] if match else []


def finished(kind: str, state: RoomState, fact: facts.MatchEnded, now: Moment) -> Change:
    """The kind is `match`, or `leaderboard` if its rounds were not stored."""
    match = snapshot.finished_match(fact, now.unix_ms // 1000, state.opened_ms)
    return _change(kind, state.name, snapshot.holder(state), match)


def of_bans(old: set[Ban], new: set[Ban]) -> list[Change]:
    lifted = [_change("no ban", key=ban.network) for ban in old - new]
    return lifted + [_change("ban", key=ban.network, record=ban) for ban in new - old]


def alive(now: Moment) -> Change:
    return _change("server", key="alive_at", record=now.unix_ms // 1000)


def _phase(state: RoomState, now: Moment) -> list[Change]:
    phase = _change("phase", state.name, record=snapshot.phase(state, now.ms))
    seats = [*state.seats, *(state.match.erased.values() if state.match else ())]
    return [_settings(state), phase, *[_seat(state, seat.id) for seat in seats]]


def _settings(state: RoomState) -> Change:
    return _change("room", state.name, record=snapshot.room(state))


def _seat(state: RoomState, seat_id: int) -> Change:
    if seat := state.seats.with_id(seat_id) or (state.match and state.match.erased.get(seat_id)):
        return _change("seat", state.name, seat_id, snapshot.seat(seat))
    return _change("no seat", state.name, seat_id)


def _member(state: RoomState, member_id: int) -> Change:
    if member := state.members.with_id(member_id):
        return _change("member", state.name, member_id, members.record_of(member))
    return _change("no member", state.name, member_id)


def _change(kind: str, room: str = "", key: int | str = "", record: object = None) -> Change:
    return b"[%b,%b,%b,%b]" % (dump(kind), dump(room), dump(key), dump(record))
