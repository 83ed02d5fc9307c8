"""What each address has of the server: time, sockets, unsent bytes, workers, rooms, bots and seats."""

from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import Any, Literal
from weakref import WeakValueDictionary

from minepot.bots.odds import OddsReceiver
from minepot.protocol.events import Rows
from minepot.runtime.call import Call
from minepot.runtime.clock import Clock, DelayedCall

from ..addresses import is_loopback, origin_of
from ..config import CurrentConfig
from ..live.occupant import Result, Workers
from ..live.shelf import Item, Shelf
from ..room.state import RoomState
from .turns import Turns, Usage, Work

# A socket is `silent` until its first bytes show it to carry a `session`, or only to be `passing`.
Held = Literal["silent", "session", "passing", "unsent_bytes", "room", "bot"]
_Receiver = Callable[[Any], None]
_Start = Callable[[_Receiver], None]

ODDS_JOBS_PER_ADDRESS = 2  # at a time, reviews included, so that half of the workers are left for others

# These follow `connections_per_address`, so that an operator has one number to raise.
SOCKETS_PER_CONNECTION = 8  # a browser fetches a page on six at once
TLS_SOCKETS_PER_CONNECTION = 3  # each holds about 90 KB
SEATS_PER_CONNECTION = 4
UNSENT_BYTES_PER_CONNECTION = 64 * 1024


class Share:
    """One origin's account. An exempt one is counted, but never waits and is never refused."""

    def __init__(self, address: str | None, config: CurrentConfig, turns: Turns, workers: Workers) -> None:
        self.held: Counter[Held] = Counter()
        self.seats: dict[tuple[str, int], None] = {}  # by room and id, oldest first
        self._own = address is None  # the server's
        self._loopback = address is not None and is_loopback(address)
        self._config = config
        self._turns = turns
        self._usage = Usage()
        self._workers = workers
        self._jobs: deque[tuple[_Start, _Receiver]] = deque()  # at most a room's odds and its review
        self._jobs_running = 0

    @property
    def exempt(self) -> bool:
        return self._own or (self._loopback and self._config.now.limits.exempt_loopback)

    # Time

    @property
    def is_waiting(self) -> bool:
        return self._turns.has_waiting(self._usage)

    def take_turn(self, work: Work, *, for_others: bool = False) -> None:
        """Do the work now or, if this address has been heavy, when the lighter ones have been served."""
        if self.exempt:
            work()
        else:
            self._turns.take(self._usage, work, for_others=for_others)

    def spend(self, work: Work) -> None:
        self._turns.spend(self._usage, work)

    def work_out_odds(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        self._jobs.append((partial(self._workers.run, board, mines), receiver))
        self._start_job()

    def work_out(self, make_job: Callable[[], Callable[[], object]], receiver: _Receiver) -> None:
        self._jobs.append((lambda done: self._workers.call(make_job(), done), receiver))
        self._start_job()

    def _start_job(self) -> None:
        if self._jobs and (self.exempt or self._jobs_running < ODDS_JOBS_PER_ADDRESS):
            start, receiver = self._jobs.popleft()
            self._jobs_running += 1
            start(partial(self._job_done, receiver))

    def _job_done(self, receiver: _Receiver, result: object) -> None:
        self._jobs_running -= 1
        self.take_turn(partial(receiver, result))
        self._start_job()

    # Everything else

    def count(self, what: Held, change: int) -> None:
        self.held[what] += change

    def add_seat(self, room: str, seat_id: int) -> None:
        self.seats[room, seat_id] = None

    def remove_seat(self, room: str, seat_id: int) -> None:
        del self.seats[room, seat_id]

    def has_all_sockets(self, in_all: int, *, encrypted: bool) -> bool:
        """Fetching pages never takes an address past half of what the whole server can hold."""
        each = TLS_SOCKETS_PER_CONNECTION if encrypted else SOCKETS_PER_CONNECTION
        allowed = max(self._connections(), min(each * self._connections(), in_all // 2))
        sockets = self.held["silent"] + self.held["session"] + self.held["passing"]
        return self._reaches(sockets, allowed)

    def has_all_sessions(self, *, with_silent: bool = False) -> bool:
        silent = self.held["silent"] if with_silent else 0
        return self._reaches(self.held["session"] + silent, self._connections())

    def has_all_seats(self) -> bool:
        return self._reaches(len(self.seats), SEATS_PER_CONNECTION * self._connections())

    def has_all_rooms(self) -> bool:
        return self._reaches(self.held["room"], self._config.now.limits.rooms_per_address)

    def has_all_bots(self) -> bool:
        return self._reaches(self.held["bot"], self._config.now.limits.bots_per_address)

    def is_hoarded_by(self, unsent_bytes: int) -> bool:
        """Whether the address leaves too much unread, and a connection with this much is a cause."""
        allowed = max(UNSENT_BYTES_PER_CONNECTION * self._connections(), self._config.now.limits.unsent_bytes)
        return unsent_bytes > UNSENT_BYTES_PER_CONNECTION and self._reaches(
            self.held["unsent_bytes"], allowed
        )

    def _connections(self) -> int:
        return self._config.now.limits.connections_per_address

    def _reaches(self, held: int, limit: int) -> bool:
        return held >= limit and not self.exempt


class Shares:
    """A share lasts as long as a connection, a room or a seat refers to it."""

    def __init__(self, clock: Clock, config: CurrentConfig, turns: Turns, workers: Workers) -> None:
        self._clock = clock
        self._new_share = partial(Share, config=config, turns=turns, workers=workers)
        self.shelf = Shelf()
        self._by_origin: WeakValueDictionary[str | None, Share] = WeakValueDictionary()

    def of(self, address: str | None) -> Share:
        origin = address and origin_of(address)
        share = self._by_origin.get(origin)
        if share is None:
            share = self._by_origin[origin] = self._new_share(address)
        return share

    def budget_for(self, state: RoomState) -> "RoomBudget":
        return RoomBudget(self._clock, self.of, self.shelf, state)


class RoomBudget:
    """A room's clock, workers and memory, on the account of its present sponsor."""

    def __init__(
        self, clock: Clock, share_of: Callable[[str | None], Share], shelf: Shelf, state: RoomState
    ) -> None:
        self.seconds = clock.seconds
        self._clock = clock
        self._share_of = share_of
        self._shelf = shelf
        self._state = state
        self._sponsor = state.sponsor
        self._share = share_of(state.sponsor)

    def callLater(self, delay_s: float, action: Work) -> DelayedCall:
        share = self._current()
        if share.exempt:
            return self._clock.callLater(delay_s, action)
        return _ChargedCall(self._clock, delay_s, partial(self._take_turn, share), action)

    def spend(self, work: Work) -> None:
        self._current().spend(work)

    def run(self, board: Rows, mines: int, receiver: OddsReceiver) -> None:
        self._current().work_out_odds(board, mines, receiver)

    def call(
        self, make_job: Callable[[], Callable[[], Result]], receiver: Callable[[Result | None], None]
    ) -> None:
        self._current().work_out(make_job, receiver)

    def shelve(self, item: Item, size: int) -> None:
        self._shelf.put(item, self._current(), size)

    def unshelve(self, item: Item) -> None:
        self._shelf.remove(item)

    def _take_turn(self, share: Share, work: Work) -> None:
        share.take_turn(work, for_others=share.is_waiting and self._has_other_players())

    def _has_other_players(self) -> bool:
        own = self._sponsor and origin_of(self._sponsor)
        return any(seat.address and origin_of(seat.address) != own for seat in self._state.seats.online)

    def _current(self) -> Share:
        if self._sponsor != self._state.sponsor:
            self._sponsor = self._state.sponsor
            self._share = self._share_of(self._sponsor)
        return self._share


class _ChargedCall(Call):
    """A timer that, once due, takes its turn. It can be cancelled while it waits."""

    __slots__ = ("_timer",)

    def __init__(self, clock: Clock, delay_s: float, take_turn: Callable[[Work], None], action: Work) -> None:
        Call.__init__(self, action)
        self._timer = clock.callLater(delay_s, partial(take_turn, self.fire))

    def cancel(self) -> None:
        Call.cancel(self)
        if self._timer.active():
            self._timer.cancel()
