"""Players who join, and pick once a round at a random moment. A subclass of `Seat` speaks to each server."""

import socket
import ssl
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from functools import partial
from random import Random

from attrs import frozen

from benchmarks.server.loop import Loop, connect

JOINS_PER_SECOND = 1_000
JOINS_IN_FLIGHT = 200


@frozen(kw_only=True)
class Game:
    rooms: int
    players: int  # in each room
    side: int  # of the square board, a third of which is mines
    pick_within_s: float
    cells: int | None = None  # picks fall on this many of the hidden cells; None means on any
    round_ms: int = 60_000
    hold_ms: int = 0
    room_prefix: str = "room"
    address: str | None = None  # on loopback, that the players come from
    tls: bool = False

    @property
    def seats(self) -> int:
        return self.rooms * self.players


class Driver:
    def __init__(self, game: Game, seat_kind: type["Seat"], port: int) -> None:
        self.game = game
        self.port = port
        self.loop = Loop()
        self.rng = Random(1)
        self.buffer = memoryview(bytearray(1 << 20))
        self.joined = 0
        self.received_bytes = 0
        self.pick_latencies_s: list[float] = []  # one for each confirmed pick, from when it was due
        self.pick_lags_s: list[float] = []  # the part of those that is the driver's own lateness
        self.picks_overtaken = 0  # by the end of their round, before they were sent
        self.refusals: Counter[str] = Counter()
        self.losses: Counter[str] = Counter()
        self._seat_kind = seat_kind
        self.tables: list[Table] = []
        self._add_tables(game.rooms)

    def add_rooms(self, count: int) -> None:
        """Seat and start more rooms, while the others play on."""
        tables = self._add_tables(count)
        self.join(tables)
        self.start(tables)

    def join(self, tables: list["Table"] | None = None) -> None:
        """Hosts join first, since a room's first player is its host."""
        tables = tables or self.tables
        self._join([table.seats[0] for table in tables])
        self._join([seat for table in tables for seat in table.seats[1:]])

    def start(self, tables: list["Table"] | None = None) -> None:
        """Rooms start over the length of one round, as they would not all start in the same instant."""
        tables = tables or self.tables
        for number, table in enumerate(tables):
            self.loop.later(self.game.pick_within_s * number / len(tables), table.seats[0].start_match)

    def close(self) -> None:
        for table in self.tables:
            for seat in table.seats:
                seat.hang_up()

    def _add_tables(self, count: int) -> list["Table"]:
        numbers = range(len(self.tables), len(self.tables) + count)
        tables = [Table(self, f"{self.game.room_prefix}{number}", self._seat_kind) for number in numbers]
        self.tables += tables
        return tables

    def _join(self, seats: list["Seat"]) -> None:
        began, before = time.monotonic(), self.joined
        for number, seat in enumerate(seats):
            self.loop.run_for(began + number / JOINS_PER_SECOND - time.monotonic())
            self._wait_for_joins(before + number - JOINS_IN_FLIGHT)
            seat.join()
        self._wait_for_joins(before + len(seats))

    def _wait_for_joins(self, count: int) -> None:
        self.loop.run_until(lambda: self.joined >= count, "players to be seated")


class Table:
    """A table is a room. Its host reads the board for all, so the others need not parse large messages."""

    def __init__(self, driver: Driver, name: str, seat_kind: type["Seat"]) -> None:
        self.driver = driver
        self.name = name
        self.turn = (0, 0)  # match, round
        self.rounds_opened = 0
        self.choices: list[int] = []
        self._hidden: set[int] = set()
        self.seats = [seat_kind(self, number) for number in range(driver.game.players)]

    def new_board(self) -> None:
        self._hidden = set(range(self.driver.game.side**2))

    def reveal(self, cells: Iterable[int]) -> None:
        self._hidden.difference_update(cells)

    def open_round(self, turn: tuple[int, int]) -> None:
        self.turn = turn
        self.rounds_opened += 1
        self.choices = sorted(self._hidden)[: self.driver.game.cells]


class Seat(ABC):
    def __init__(self, table: Table, number: int) -> None:
        self.table = table
        self.driver = table.driver
        self.name = f"Player {number}"
        self.is_host = number == 0
        self.connection: socket.socket | None = None
        self.may_pick = True
        self._picked_turn = (0, 0)
        self._pick_was_due: float | None = None

    @abstractmethod
    def join(self) -> None: ...

    @abstractmethod
    def start_match(self) -> None: ...

    @abstractmethod
    def send_pick(self, match: int, round_number: int, row: int, col: int, mine: bool) -> None: ...

    @abstractmethod
    def receive(self, data: bytes) -> None: ...

    def connect(self) -> None:
        self.connection = connect(self.driver.port, self.driver.game.address, self.driver.game.tls)
        self.driver.loop.watch(self.connection, self._read)

    def send(self, data: bytes) -> None:
        try:
            if self.connection:
                self.connection.sendall(data)
        except OSError:
            self.lose("lost")

    def hang_up(self) -> None:
        if self.connection:
            self.driver.loop.close(self.connection)
        self.connection = self._pick_was_due = None

    def lose(self, cause: str) -> None:
        self.driver.losses[cause] += 1
        self.hang_up()

    def plan_pick(self, turn: tuple[int, int]) -> None:
        due = time.monotonic() + self.driver.rng.random() * self.driver.game.pick_within_s
        self.driver.loop.at(due, partial(self._pick, turn, due))

    def pick_confirmed(self) -> None:
        if self._pick_was_due is not None:  # a player who resumes is told again
            self.driver.pick_latencies_s.append(time.monotonic() - self._pick_was_due)
            self._pick_was_due = None

    def _pick(self, turn: tuple[int, int], due: float) -> None:
        table, rng = self.table, self.driver.rng
        if table.turn < turn:  # the host has yet to read this round's board
            self.driver.loop.later(0.005, partial(self._pick, turn, due))
        elif table.turn > turn:
            self.driver.picks_overtaken += 1
        elif turn != self._picked_turn and self.connection and self.may_pick:
            self._picked_turn, self._pick_was_due = turn, due
            row, col = divmod(rng.choice(table.choices), self.driver.game.side)
            self.driver.pick_lags_s.append(time.monotonic() - due)
            self.send_pick(*turn, row, col, rng.random() < 0.5)

    def _read(self) -> None:
        assert self.connection
        driver = self.driver
        try:
            size = self.connection.recv_into(driver.buffer)
        except (BlockingIOError, ssl.SSLWantReadError):
            return
        except OSError:
            size = 0
        if size:
            driver.received_bytes += size
            self.receive(driver.buffer[:size].tobytes())
        else:
            self.lose("lost")
