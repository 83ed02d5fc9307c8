"""How seats are taken, go offline, are renamed and are freed. Each change returns its facts."""

from collections.abc import Iterable

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname

from ..addresses import address_group
from ..credentials import hash_token
from . import visibility
from .absences import Absences
from .facts import Fact, SeatChange, SeatChanged, SeatRemoved, Who
from .outbox import Outbox
from .play import Play
from .seats import Kick, Seat
from .state import RoomState


class Seating:
    def __init__(self, state: RoomState, outbox: Outbox, play: Play, absences: Absences) -> None:
        self._state = state
        self._outbox = outbox
        self._play = play
        self._absences = absences

    def start_expiries(self, seats: Iterable[Seat], now_ms: int) -> None:
        for seat in seats:
            if not (seat.connected or seat.departed or self._is_playing(seat)):
                self._absences.start_expiry(seat, now_ms)

    def wake(self, now_ms: int) -> None:
        for seat in self._state.seats:
            if not seat.departed:
                self._absences.note_offline(seat, now_ms)
        self.start_expiries(self._state.seats, now_ms)
        self._absences.note_empty(now_ms)

    def add_guest(self, join: requests.Join, token: str, address: str | None) -> Seat:
        """Add a seat, which is offline until `connect`."""
        name = None if join.name is None else clean_nickname(join.name)
        seat_id = self._next_id()
        seat = Seat(
            id=seat_id,
            name=self._state.seats.free_name(name or f"{'Bot' if join.bot else 'Player'} {seat_id}"),
            role="spectator" if join.spectator else self._newcomers_role(),
            bot=bool(join.bot),
            token_hash=hash_token(token),
            owner=address,
            grace=bool(join.grace),
            presenter=bool(join.spectator and join.presenter),
            progress=bool(join.spectator and join.progress),
        )
        self._state.seats.add(seat)
        return seat

    def add_bot(self, strategy: str, owner: str | None, now_ms: int) -> list[Fact]:
        seat_id = self._next_id()
        name = self._state.seats.free_name(f"{strategy.capitalize()} {seat_id}")
        seat = Seat(
            id=seat_id, name=name, role=self._newcomers_role(), bot=True, strategy=strategy, owner=owner
        )
        self._state.seats.add(seat)
        return self.connect(seat, "joined", "", None, now_ms)

    def connect(
        self, seat: Seat, how: SeatChange, token: str, address: str | None, now_ms: int
    ) -> list[Fact]:
        """Put a connection on a seat, in place of any that it has, and bring it up to date."""
        seat.address = address
        self._absences.forget(seat)
        if not seat.connected:
            self._state.seats.connect(seat)
            self._play.seat_came_online(seat, now_ms)
        if not seat.in_server:
            self._absences.note_occupied()
        self._outbox.seat_changed(seat, now_ms)
        welcome = events.Welcome(requests.VERSION, self._state.name, token, visibility.player(seat))
        self._outbox.to_seat(seat, welcome)
        self._outbox.catch_up(seat, now_ms)
        return [SeatChanged(Who.of(seat), how)]

    def disconnect(self, seat: Seat, now_ms: int) -> list[Fact]:
        self._absences.note_offline(seat, now_ms)
        self._take_offline(seat, now_ms)
        self.start_expiries([seat], now_ms)
        self._outbox.seat_changed(seat, now_ms)
        return [SeatChanged(Who.of(seat), "disconnected")]

    def rename(self, seat: Seat, name: str, now_ms: int) -> list[Fact]:
        self._play.require_lobby()
        self._state.seats.rename(seat, clean_nickname(name))
        self._outbox.to_seat(seat, events.You(visibility.player(seat)))
        self._outbox.seat_changed(seat, now_ms)
        return [SeatChanged(Who.of(seat), "renamed")]

    def leave(self, seat: Seat, now_ms: int) -> list[Fact]:
        self._outbox.to_seat(seat, events.Bye("left", "You left the room."))
        return self.free(seat, "left", now_ms)

    def kick(self, seat: Seat, by: Who | None, bye: events.Bye, now_ms: int, *, banned: bool) -> list[Fact]:
        by_name = by.name if by else None
        if (match := self._state.match) and seat.role == "player":
            seat.kick = Kick(match.round.number, by_name, banned)
        self._outbox.to_all(events.Kicked(seat.id, seat.name, by_name, banned))
        self._outbox.to_seat(seat, bye)
        return [SeatChanged(Who.of(seat), "kicked", by, banned), *self._remove(seat, now_ms)]

    def free(self, seat: Seat, why: SeatChange, now_ms: int) -> list[Fact]:
        return [SeatChanged(Who.of(seat), why), *self._remove(seat, now_ms)]

    def find(self, seat_id: int) -> Seat:
        seat = self._state.seats.with_id(seat_id)
        if seat is None or seat.departed:
            raise Refusal("bad_player", f"Nobody here has the id {seat_id}.")
        return seat

    def neighbours(self, seat: Seat) -> list[Seat]:
        """Find the other seats that share this one's address."""
        if seat.address is None:
            return []
        group = address_group(seat.address)
        others = [other for other in self._state.seats if other is not seat and not other.departed]
        return [other for other in others if other.address and address_group(other.address) == group]

    def _remove(self, seat: Seat, now_ms: int) -> list[Fact]:
        self._absences.forget(seat)
        if seat.connected:
            self._take_offline(seat, now_ms)
        seat.departed = True
        stays_listed = self._is_playing(seat)
        if not stays_listed:
            self._state.seats.remove(seat)
        self._outbox.seat_changed(seat, now_ms)
        return [] if stays_listed else [SeatRemoved(Who.of(seat))]

    def _take_offline(self, seat: Seat, now_ms: int) -> None:
        self._state.seats.disconnect(seat)
        self._play.seat_went_offline(seat, now_ms)
        if not seat.in_server and self._state.seats.remote_count == 0:
            self._absences.note_empty(now_ms)

    def _is_playing(self, seat: Seat) -> bool:
        return self._state.match is not None and seat.role == "player"

    def _newcomers_role(self) -> events.Role:
        return "waiting" if self._state.match else "player"

    def _next_id(self) -> int:
        self._state.last_seat_id += 1
        return self._state.last_seat_id
