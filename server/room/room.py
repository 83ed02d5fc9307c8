"""A room's one door: who comes and goes, what they may ask, and what falls due as time passes."""

from collections import OrderedDict
from random import Random
from typing import assert_never

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname

from ..credentials import hash_token
from . import visibility
from .facts import Configured, Fact, SeatChange, SeatChanged
from .outbox import Delivery, Outbox
from .play import Play
from .seats import Seat
from .state import RoomState

OFFLINE_SEAT_MS = 60_000
EMPTY_ROOM_MS = 60_000


class Room:
    """Call `advance` before every input and at `deadline_ms`; collect what came of it with `take_output`.

    A method that raises `Refusal` has changed nothing.
    """

    def __init__(self, state: RoomState, board_rng: Random, *, allow_layout: bool) -> None:
        self.state = state
        self.abandoned = False
        self._allow_layout = allow_layout
        self._facts: list[Fact] = []
        self._outbox = Outbox(state)
        self._play = Play(state, self._outbox, self._facts, board_rng, on_end=self._start_offline_clocks)
        self._seat_expiry_ms: OrderedDict[Seat, int] = OrderedDict()  # all wait alike, so soonest first
        self._abandon_ms: int | None = None

    def wake(self, now_ms: int) -> None:
        """Take up a room that comes from storage, with every seat offline. Its match waits for the first."""
        self._play.pause(now_ms)
        self._abandon_ms = now_ms + EMPTY_ROOM_MS
        self._start_offline_clocks(list(self.state.seats), now_ms)

    def take_output(self) -> tuple[list[Fact], list[Delivery]]:
        facts = self._facts.copy()
        self._facts.clear()
        return facts, self._outbox.take()

    # Time

    @property
    def deadline_ms(self) -> int | None:
        soonest = next(iter(self._seat_expiry_ms.values())) if self._seat_expiry_ms else None
        for deadline in (self._outbox.batch_due_ms, self._play.deadline_ms, self._abandon_ms):
            if deadline is not None and (soonest is None or deadline < soonest):
                soonest = deadline
        return soonest

    def advance(self, now_ms: int) -> None:
        """Carry out all that is due. A request that arrives exactly on a deadline is too late."""
        if _is_due(self._abandon_ms, now_ms):
            self._abandon(now_ms)
            return
        if _is_due(self._play.deadline_ms, now_ms):
            self._play.meet_deadline(now_ms)
        while self._seat_expiry_ms and next(iter(self._seat_expiry_ms.values())) <= now_ms:
            self._free(next(iter(self._seat_expiry_ms)), "expired", now_ms)
        if _is_due(self._outbox.batch_due_ms, now_ms):
            self._outbox.flush()

    def _start_offline_clocks(self, seats: list[Seat], now_ms: int) -> None:
        for seat in seats:
            if not (seat.connected or seat.departed or self._is_playing(seat)):
                self._seat_expiry_ms[seat] = now_ms + OFFLINE_SEAT_MS

    def _abandon(self, now_ms: int) -> None:
        if self.state.match:
            self._play.stop(now_ms)
        self.abandoned = True

    # Coming and going

    def add_seat(self, join: requests.Join, token: str) -> Seat:
        """A new seat, offline until `connect`."""
        name = None if join.name is None else clean_nickname(join.name)
        return self._add_seat(name, bool(join.bot), bool(join.spectator), token_hash=hash_token(token))

    def add_bot_seat(self, strategy: str) -> Seat:
        return self._add_seat(None, bot=True, spectator=False, strategy=strategy)

    def seat_for_token(self, token: str) -> Seat | None:
        return self.state.seats.with_token_hash(hash_token(token))

    def connect(self, seat: Seat, token: str, address: str | None, now_ms: int, *, new: bool) -> None:
        """Put a connection on a seat, in place of any that it has, and bring it up to date."""
        seat.address = address
        if not seat.connected:
            self._seat_expiry_ms.pop(seat, None)
            self.state.seats.connect(seat)
            self._play.seat_came_online(seat, now_ms)
        if not seat.in_server:
            self._abandon_ms = None
        self._note(seat, "joined" if new else "resumed", now_ms)
        self._outbox.to_seat(
            seat, events.Welcome(requests.VERSION, self.state.name, token, visibility.player(seat))
        )
        self._outbox.catch_up(seat, now_ms)
        self._play.after_arrival(now_ms)

    def disconnect(self, seat: Seat, now_ms: int) -> None:
        self.state.seats.disconnect(seat)
        self._start_offline_clocks([seat], now_ms)
        self._note(seat, "disconnected", now_ms)
        self._after_disconnect(seat, now_ms)

    def _add_seat(
        self,
        name: str | None,
        bot: bool,
        spectator: bool,
        *,
        token_hash: str | None = None,
        strategy: str | None = None,
    ) -> Seat:
        state = self.state
        state.last_seat_id += 1
        kind = strategy.capitalize() if strategy else "Bot" if bot else "Player"
        seat = Seat(
            id=state.last_seat_id,
            name=name or f"{kind} {state.last_seat_id}",
            role="spectator" if spectator else "waiting" if state.match else "player",
            bot=bot,
            strategy=strategy,
            token_hash=token_hash,
        )
        state.seats.add(seat)
        return seat

    def _free(self, seat: Seat, why: SeatChange, now_ms: int, bye: events.Bye | None = None) -> None:
        was_connected = seat.connected
        if was_connected:
            assert bye
            self._outbox.to_seat(seat, bye)
            self.state.seats.disconnect(seat)
        self._seat_expiry_ms.pop(seat, None)
        seat.departed = True
        if not self._is_playing(seat):
            self.state.seats.remove(seat)
        self._note(seat, why, now_ms)
        if was_connected:
            self._after_disconnect(seat, now_ms)

    def _after_disconnect(self, seat: Seat, now_ms: int) -> None:
        self._play.seat_went_offline(seat, now_ms)
        if self.state.seats.connections == 0:
            self._abandon_ms = now_ms + EMPTY_ROOM_MS

    def _is_playing(self, seat: Seat) -> bool:
        return self.state.match is not None and seat.role == "player"

    def _note(self, seat: Seat, change: SeatChange, now_ms: int) -> None:
        self._facts.append(SeatChanged(seat, change))
        self._outbox.seat_changed(seat, now_ms)

    # Requests

    def require_host(self, seat: Seat) -> None:
        host = self.state.seats.host
        if seat is not host:
            raise Refusal("not_host", f"Only the host{f', {host.name},' if host else ''} can do that.")

    def handle(self, seat: Seat, request: requests.SeatRequest, now_ms: int) -> None:
        match request:
            case requests.Pick():
                self._play.pick(seat, request, now_ms)
            case requests.Ping():
                self._outbox.flush_for(seat)
                self._outbox.to_seat(seat, events.Pong(request.id))
            case requests.ListPlayers():
                self._outbox.to_seat(seat, visibility.page(self.state, seat, request))
            case requests.Rename():
                self._rename(seat, request.name, now_ms)
            case requests.Leave():
                self._free(seat, "left", now_ms, events.Bye("left", "You left the room."))
            case requests.Configure():
                self.require_host(seat)
                self._configure(request)
            case requests.Start():
                self.require_host(seat)
                self._play.start(now_ms)
            case requests.Stop():
                self.require_host(seat)
                self._play.stop(now_ms)
            case requests.Kick():
                self.require_host(seat)
                self._kick(seat, request.player, now_ms)
            case requests.GetOdds() | requests.AddBot() | requests.CheckBan() | requests.SetAccess():
                raise Refusal("bad_message", "This server does not know that request.")
            case _:
                assert_never(request)

    def _rename(self, seat: Seat, name: str, now_ms: int) -> None:
        self._play.require_lobby()
        self.state.seats.rename(seat, clean_nickname(name))
        self._outbox.to_seat(seat, events.You(visibility.player(seat)))
        self._note(seat, "renamed", now_ms)

    def _configure(self, request: requests.Configure) -> None:
        self._play.require_lobby()
        self.state.setup = self.state.setup.configured(request, allow_layout=self._allow_layout)
        self._facts.append(Configured())
        self._outbox.to_all(events.NewSettings(self.state.setup.settings))

    def _kick(self, host: Seat, seat_id: int, now_ms: int) -> None:
        seat = self.state.seats.with_id(seat_id)
        if seat is None or seat.departed:
            raise Refusal("bad_player", f"Nobody here has the id {seat_id}.")
        if seat is host:
            raise Refusal("bad_player", "You cannot kick yourself. Leave instead.")
        self._free(seat, "kicked", now_ms, events.Bye("kicked", "The host removed you from the room."))


def _is_due(deadline_ms: int | None, now_ms: int) -> bool:
    return deadline_ms is not None and deadline_ms <= now_ms
