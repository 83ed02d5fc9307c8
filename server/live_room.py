"""Runs one `Room` on a clock, and carries its events to connections and bots."""

import logging
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from attrs import evolve

from minepot.bots.builtin import DEFAULT_STRATEGY, STRATEGIES
from minepot.bots.odds import RoomOdds
from minepot.protocol import events, requests
from minepot.protocol.codec import encode, encode_standings_head, encode_standings_tail
from minepot.protocol.codes import Refusal
from minepot.runtime.timer import Timer

from .connection import Connection
from .credentials import new_token
from .house_bots import HouseBot
from .room.outbox import Delivery
from .room.room import Room
from .room.seats import Seat
from .room.state import RoomState

if TYPE_CHECKING:
    from .server import Server

WRITES_PER_TURN = 128  # a bigger fan-out goes on in later turns of the reactor, between other rooms' work

log = logging.getLogger(__name__)


class LiveRoom:
    def __init__(self, server: "Server", state: RoomState) -> None:
        self.state = state
        self.closed = False
        self.creator_origin: str | None = None
        self._server = server
        self._clock = server.clock
        # Unseeded boards come from the system: a generator's state can be inferred from the boards it dealt.
        board_rng = SystemRandom() if server.config.seed is None else self._rng("boards")
        self._room = Room(state, board_rng, allow_layout=server.config.allow_fixed_boards)
        self._connections: dict[Seat, Connection] = {}
        self._bots: dict[Seat, HouseBot] = {}
        self._sleeping_bots: list[Seat] = []  # after a restart, until someone is back to play them
        self._odds = RoomOdds(server.odds_runner)
        self._unflushed: dict[Connection, None] = {}
        self._flush_timer = Timer(server.clock)
        self._deadline_timer = Timer(server.clock)
        self._timer_due_ms: int | None = None

    # Inputs

    def join(self, connection: Connection, join: requests.Join) -> None:
        def step(now_ms: int) -> None:
            token = new_token()
            self._attach(connection, self._room.add_seat(join, token), token, now_ms, new=True)

        self._run(step)

    def resume(self, connection: Connection, token: str) -> None:
        def step(now_ms: int) -> None:
            seat = self._room.seat_for_token(token)
            if seat is None:
                raise seat_is_gone()
            self._dismiss(seat, events.Bye("replaced", "Your seat was resumed on another connection."))
            self._attach(connection, seat, token, now_ms, new=False)

        self._run(step)

    def disconnect(self, seat: Seat) -> None:
        del self._connections[seat]
        self._run(lambda now_ms: self._room.disconnect(seat, now_ms))

    def handle(self, seat: Seat, request: requests.SeatRequest | requests.AddBot) -> None:
        if isinstance(request, requests.AddBot):
            self._run(lambda now_ms: self._add_bot(seat, request, now_ms))
        else:
            self._run(lambda now_ms: self._room.handle(seat, request, now_ms))
            self._server.tally.picks += isinstance(request, requests.Pick)

    def wake(self) -> None:
        """Start a room that comes from storage."""
        self._sleeping_bots = [seat for seat in self.state.seats if seat.in_server and not seat.departed]
        self._run(self._room.wake)

    def advance(self) -> None:
        """Carry out what is due. The room may close."""
        self._run(None)

    def close(self, bye: events.Bye) -> None:
        """Stop as things stand: the room is not told that its players have gone."""
        self.closed = True
        self._deadline_timer.cancel()
        self._flush_timer.cancel()
        for seat in [*self._connections, *self._bots]:
            self._dismiss(seat, bye)

    def _attach(self, connection: Connection, seat: Seat, token: str, now_ms: int, *, new: bool) -> None:
        self._connections[seat] = connection
        connection.place = (self, seat)
        self._room.connect(seat, token, connection.address, now_ms, new=new)
        while self._sleeping_bots:
            self._start_bot(self._sleeping_bots.pop(), now_ms, new=False)

    def _dismiss(self, seat: Seat, bye: events.Bye) -> None:
        if connection := self._connections.pop(seat, None):
            connection.place = None
            connection.dismiss(bye)
        elif bot := self._bots.pop(seat, None):
            bot.stop()
            self._server.bot_count -= 1
            self._server.address_limits.bots.release(bot.owner_origin)

    def _add_bot(self, asker: Seat, request: requests.AddBot, now_ms: int) -> None:
        self._room.require_host(asker)
        strategy = DEFAULT_STRATEGY if request.strategy is None else request.strategy
        if strategy not in STRATEGIES:
            raise Refusal("bad_strategy", f"This server's strategies are: {', '.join(STRATEGIES)}.")
        limits = self._server.config.limits
        if len(self._bots) >= limits.bots_per_room:
            raise Refusal("server_full", f"A room holds at most {limits.bots_per_room} of the server's bots.")
        if self._server.bot_count >= limits.bots:
            raise Refusal("server_full", f"This server runs at most {limits.bots} bots.")
        origin = self._connections[asker].origin
        if not self._server.address_limits.bots.take(origin):
            raise Refusal("server_full", "Your address has added all the bots that this server allows it.")
        seat = self._room.add_bot_seat(strategy)
        self._start_bot(seat, now_ms, new=True)
        self._bots[seat].owner_origin = origin

    def _start_bot(self, seat: Seat, now_ms: int, *, new: bool) -> None:
        self._bots[seat] = HouseBot(seat, self._clock, self._rng(f"bot {seat.id}"), self._odds, self.handle)
        self._server.bot_count += 1
        self._room.connect(seat, "", None, now_ms, new=new)

    def _rng(self, purpose: str) -> Random:
        seed = self._server.config.seed
        return Random(None if seed is None else f"{seed}/{self.state.name}/{purpose}")

    # The cycle: what is due, then the input, then what came of it

    def _run(self, step: Callable[[int], None] | None) -> None:
        now_ms = round(self._clock.seconds() * 1000)
        try:
            if self._timer_due_ms is not None and self._timer_due_ms <= now_ms and not self.closed:
                self._timer_due_ms = None
                self._settle(now_ms)
            if step and not self.closed:
                step(now_ms)
                self._settle(now_ms)
        except Refusal:
            raise
        except Exception:
            # Its state can no longer be trusted. Its players resume, are told `bad_token`, and join afresh.
            log.exception("%s: closed by a fault in the server", self.state.name)
            self._server.tally.faults += 1
            self._server.close_room(self, "This room was closed by a fault in the server.")

    def _settle(self, now_ms: int) -> None:
        room = self._room
        while (deadline_ms := room.deadline_ms) is not None and deadline_ms <= now_ms and not room.abandoned:
            room.advance(now_ms)
        facts, deliveries = room.take_output()
        if facts:  # first, so that nothing is shown before it is stored
            self._server.publish(self.state, facts)
        for delivery in deliveries:
            self._deliver(delivery)
        if room.abandoned:
            self._server.close_room(self, "This room has closed.")
            return
        if self._unflushed and not self._flush_timer.active:
            self._flush_some()
        if deadline_ms != self._timer_due_ms:
            self._wake_at(deadline_ms)

    def _wake_at(self, deadline_ms: int | None) -> None:
        if deadline_ms is None:
            self._deadline_timer.cancel()
        else:
            self._deadline_timer.set(deadline_ms / 1000 - self._clock.seconds(), self.advance)
        self._timer_due_ms = deadline_ms

    def _deliver(self, delivery: Delivery) -> None:
        event, seats, yous = delivery
        if isinstance(event, events.Bye):
            for seat in seats:
                self._dismiss(seat, event)
        elif isinstance(event, events.Standings) and yous is not None:
            head = encode_standings_head(event)
            for seat, you in yous.items():
                self._send(evolve(event, you=you), (seat,), head, encode_standings_tail(you))
        else:
            self._send(event, seats, encode(event))

    def _send(self, event: events.Event, seats: Iterable[Seat], line: bytes, tail: bytes = b"") -> None:
        for seat in seats:
            if connection := self._connections.get(seat):
                connection.output.add(line)
                if tail:
                    connection.output.add(tail)
                self._unflushed[connection] = None
            elif bot := self._bots.get(seat):
                bot.see(event)

    def _flush_some(self) -> None:
        for connection in list(islice(self._unflushed, WRITES_PER_TURN)):
            del self._unflushed[connection]
            connection.flush()
        if self._unflushed:
            self._flush_timer.set(0, self._flush_some)


def seat_is_gone() -> Refusal:
    return Refusal("bad_token", "That seat is gone. Join again without the token.")
