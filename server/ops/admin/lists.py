"""These functions make the rows of `minepot admin rooms`, `who` and `bans`."""

from datetime import UTC, datetime

from ...live.live_room import LiveRoom
from ...room.seats import Seat
from ...sessions.session import Session
from ...storage.records import Ban
from ..values import short_range
from .messages import Row


def present_seats(live: LiveRoom) -> list[Seat]:
    """Return the seats that nobody has left or been kicked from, the offline ones too."""
    return [seat for seat in live.state.seats if not seat.departed]


def room_row(live: LiveRoom) -> Row:
    state, seats = live.state, live.state.seats
    return {
        "room": state.name,
        "players": seats.ready_count,
        "bots": len([seat for seat in seats.online if seat.bot and not seat.is_spectator]),
        "spectators": len(seats.online) - seats.ready_count,
        "playing": state.match is not None,
        "host": seats.host.name if seats.host else None,
        "locked": state.password_hash is not None,
        "closed": state.closed,
    }


def seat_row(live: LiveRoom, seat: Seat) -> Row:
    """A seat that blinks has no connection, though its room still counts it as connected."""
    transport = _transport(live, seat)
    return {
        "room": live.state.name,
        "id": seat.id,
        "name": seat.name,
        "address": seat.address,
        "role": seat.role,
        "transport": transport,
        "connected": transport is not None,
        "host": seat is live.state.seats.host,
        "bot": seat.bot,
    }


def ban_row(ban: Ban) -> Row:
    return {
        "address": short_range(ban.network),
        "since": iso_time(ban.since),
        "until": iso_time(ban.until) if ban.until else None,
        "reason": ban.reason,
        "room": None,
    }


def host_ban_row(room: str, address: str) -> Row:
    return {"address": address, "since": None, "until": None, "reason": None, "room": room}


def iso_time(unix_time: int) -> str:
    return datetime.fromtimestamp(unix_time, UTC).isoformat()


def _transport(live: LiveRoom, seat: Seat) -> str | None:
    occupant = live.occupants.on(seat)
    if isinstance(occupant, Session):
        return occupant.link.transport_name
    return "server" if seat.in_server else None
