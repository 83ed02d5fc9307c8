"""What each seat may do as a host. `Seats` keeps the order in which the role passes.

An owner's seats always have all of a host's rights. So has the host, unless they only stand in: for an owner
who is away, or for someone ahead of them whose seat is still kept. A stand-in can keep the matches going, but
can do nothing that the one who comes back could not undo.
"""

from typing import Literal

from minepot.protocol.codes import Refusal

from .seats import Seat
from .state import RoomState

Authority = Literal["full", "stand_in", "none"]


def authority(state: RoomState, seat: Seat) -> Authority:
    seats = state.seats
    if seat.is_owner:
        return "full"
    if seat is not seats.host:
        return "none"
    if seat is seats.appointed or (seat is seats.first_in_line and not state.members.owners):
        return "full"
    return "stand_in"


def require_host(state: RoomState, seat: Seat) -> None:
    if authority(state, seat) == "none":
        if host := state.seats.host:
            raise Refusal("not_host", f"Only the host, {host.name}, can do that.")
        raise Refusal("not_host", "Only a host can do that, and this room has none.")


def require_full_host(state: RoomState, seat: Seat) -> None:
    require_host(state, seat)
    if authority(state, seat) == "stand_in":
        raise Refusal("not_owner", "You only stand in for the host, so you cannot do that.")
