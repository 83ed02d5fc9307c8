"""How seats are taken, go offline, are renamed and are freed. Each change returns its facts."""

from collections.abc import Iterable

from minepot.protocol import events, requests
from minepot.protocol.codes import Detail, Refusal
from minepot.protocol.names import clean_nickname

from ..addresses import address_group
from ..credentials import hash_token
from . import visibility
from .absences import Absences
from .facts import Fact, SeatChange, SeatChanged, SeatRemoved, Who
from .members import Member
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

    def seat_guest(self, join: requests.Join, token: str, address: str | None) -> tuple[Seat, SeatChange]:
        """Find the seat that the join's key takes over, or else add one. It is not connected yet."""
        members = self._state.members
        name = None if join.name is None else clean_nickname(join.name)
        key_hash = None if join.key is None else hash_token(join.key)
        member = members.with_key_hash(key_hash)
        if member and not join.spectator and (seat := member.playing_seat):
            self._take_over(seat, join, token)
            members.attach(member, seat, address)
            return seat, "resumed"
        seat = self._add_guest(join, name, member, token, address)
        if key_hash and member is None:
            members.add(member := Member(id=seat.id, name=seat.name, bot=seat.bot, key_hashes=[key_hash]))
        if member:
            members.attach(member, seat, address)
            self._state.refresh_total(seat)
            if not seat.is_spectator:
                members.rename(member, seat.name)
        return seat, "joined"

    def reclaim(self, join: requests.Join, token: str) -> Seat:
        """Find the seat of the join's token. `token` is the seat's from now on, and may be the same one."""
        seat = self._state.seats.with_token_hash(hash_token(join.token or ""))
        if seat is None:
            raise seat_is_gone()
        if join.if_free:
            self._require_free(seat)
        if join.grace is not None:
            seat.grace = join.grace
        self._state.seats.set_token_hash(seat, hash_token(token))
        return seat

    def _require_free(self, seat: Seat) -> None:
        if seat.connected and not self._absences.is_blinking(seat):
            raise Refusal("seat_in_use", f"{seat.name} is here on another connection.")

    def _take_over(self, seat: Seat, join: requests.Join, token: str) -> None:
        if join.if_free:
            self._require_free(seat)
        if seat.departed:
            self._state.seats.set_departed(seat, False)
        self._state.seats.set_token_hash(seat, hash_token(token))
        seat.grace = bool(join.grace)

    def _add_guest(
        self, join: requests.Join, name: str | None, member: Member | None, token: str, address: str | None
    ) -> Seat:
        seat_id = self._next_id()
        if member and (member.name_locked or (not join.spectator and (member.has_played or name is None))):
            name = member.name
        seat = Seat(
            id=seat_id,
            name=self._state.free_name(name or f"{'Bot' if join.bot else 'Player'} {seat_id}", member),
            role="spectator" if join.spectator else self._newcomers_role(),
            bot=bool(join.bot),
            token_hash=hash_token(token),
            origin=address,
            is_owner=bool(member and member.owner),
            grace=bool(join.grace),
            presenter=bool(join.spectator and join.presenter),
            progress=bool(join.spectator and join.progress),
        )
        self._state.seats.add(seat)
        return seat

    def set_owner(self, member: Member, owner: bool, now_ms: int, joining: Seat | None = None) -> None:
        """The seat that is `joining` learns of it from its welcome."""
        self._state.members.set_owner(member, owner)
        for seat in member.seats:
            if seat.is_owner != owner:
                self._state.seats.set_owner(seat, owner)
                if seat is not joining:
                    self._outbox.show_self_to(seat)
        self._outbox.seat_changed(None, now_ms)

    def reset_totals(self, span: requests.Span, now_ms: int) -> None:
        state = self._state
        state.totals.reset(span)
        for seat in [*state.seats, *(state.result.ranks if state.result else ())]:
            seat.total = seat.score if self._is_playing(seat) else 0
        for seat in state.seats.online:
            self._outbox.show_self_to(seat)
        self._outbox.seat_changed(None, now_ms)
        self._outbox.announce_totals()

    def add_bot(self, strategy: str, origin: str | None, now_ms: int) -> list[Fact]:
        seat_id = self._next_id()
        name = self._state.free_name(f"{strategy.capitalize()} {seat_id}")
        seat = Seat(
            id=seat_id, name=name, role=self._newcomers_role(), bot=True, strategy=strategy, origin=origin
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
        self._decide_entry(seat)
        if not seat.in_server:
            self._absences.note_occupied()
        self._outbox.seat_changed(seat, now_ms)
        welcome = events.Welcome(
            requests.VERSION, self._state.name, token, visibility.player(self._state, seat)
        )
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
        self._state.require_lobby()
        member = self._state.members.with_seat_id(seat.id)
        if member and member.name_locked:
            raise Refusal("bad_name", "The host chose your name, and it stays for this evening.", "by_host")
        self.set_name(seat, self._state.free_name(clean_nickname(name), member, seat), now_ms)
        if member and not seat.is_spectator:
            self._state.members.rename(member, seat.name)
        return [SeatChanged(Who.of(seat), "renamed")]

    def set_name(self, seat: Seat, name: str, now_ms: int) -> None:
        self._state.seats.rename(seat, name)
        self._outbox.show_self_to(seat)
        self._outbox.seat_changed(seat, now_ms)

    def leave(self, seat: Seat, now_ms: int) -> list[Fact]:
        self._outbox.to_seat(seat, events.Bye("left", "You left the room."))
        if (member := self._state.members.with_seat_id(seat.id)) and len(member.seats) == 1:
            member.expected = False
            self._state.members.note(member)
        return self.free(seat, "left", now_ms)

    def kick(self, seat: Seat, by: Who | None, bye: events.Bye, now_ms: int, *, banned: bool) -> list[Fact]:
        if (match := self._state.match) and seat.role == "player":
            seat.kick = Kick(match.round.number, by.name if by else None, banned)
        self._state.members.remember_seat(seat).expected = False
        self._outbox.to_seat(seat, bye)
        return [SeatChanged(Who.of(seat), "kicked", by, banned), *self._remove(seat, now_ms)]

    def unlist(self, seat: Seat, now_ms: int) -> list[Fact]:
        """Take a seat that has departed out of the room."""
        self._state.seats.remove(seat)
        self._state.members.detach(seat)
        self._outbox.seat_changed(seat, now_ms)
        return [SeatRemoved(Who.of(seat))]

    def free(self, seat: Seat, why: SeatChange, now_ms: int) -> list[Fact]:
        return [SeatChanged(Who.of(seat), why), *self._remove(seat, now_ms)]

    def find(self, seat_id: int) -> Seat:
        seat = self._state.seats.with_id(seat_id)
        if seat is None or seat.departed:
            raise Refusal("bad_player", f"Nobody here has the id {seat_id}.")
        return seat

    def neighbours(self, seat: Seat) -> list[Seat]:
        """Find the other seats that share this one's address. A big screen is nobody's seat."""
        if seat.address is None:
            return []
        group = address_group(seat.address)
        people = (other for other in self._state.seats if not (other.presenter or other.progress))
        others = [other for other in people if not (other is seat or other.departed)]
        return [other for other in others if other.address and address_group(other.address) == group]

    def _decide_entry(self, seat: Seat) -> None:
        """Decide whether a waiting seat plays from the next round. One kicked from this match does not."""
        if (match := self._state.match) and seat.role == "waiting":
            # A seat with grace that was only away at the start needs no `drop_in`.
            was_away = seat.grace and seat.id <= match.last_seat_id
            member = self._state.members.with_seat_id(seat.id)
            was_kicked = member is not None and any(each.kick for each in member.seats)
            seat.drops_in = (was_away or self._state.setup.settings.drop_in) and not was_kicked

    def _remove(self, seat: Seat, now_ms: int) -> list[Fact]:
        self._absences.forget(seat)
        if seat.connected:
            self._take_offline(seat, now_ms)
        self._state.seats.set_departed(seat, True)
        if not self._is_playing(seat):
            return self.unlist(seat, now_ms)
        self._state.members.of(seat)  # so that the host can still erase them
        self._outbox.seat_changed(seat, now_ms)
        return []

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


def seat_is_gone(detail: Detail | None = None) -> Refusal:
    return Refusal("bad_token", "That seat is gone. Join again without the token.", detail)
