"""A plan says what a load test is to do, and how it divides among worker processes."""

import math
import re
import secrets
from itertools import pairwise
from pathlib import Path

from attrs import evolve, field, frozen

from minepot.protocol.address import Address
from minepot.protocol.names import MAIN_ROOM
from minepot.protocol.settings import Settings

from .meter import STALL_S

SPARE_FILES = 64  # what a worker, or our own server, needs besides its players' sockets
BOTS_PER_WORKER = 500  # fewer are not worth another process
JOINS_PER_SECOND = 250  # of the default ramp

_ROOM_PREFIX_LENGTH = 24  # leaves space for a number within a room name's 32


class CannotRun(Exception):
    """The test could not begin. The message names the cause and the remedy."""


@frozen
class Churn:
    """Churn is how many players come and go each second: a number of them, or a percentage of all."""

    amount: float = 0
    percent: bool = False

    @classmethod
    def parse(cls, text: str) -> "Churn":
        found = re.fullmatch(r"([0-9]{1,9}\.?[0-9]*|\.[0-9]+)\s*(%?)", text.strip())
        if not found:
            raise ValueError(f"{text!r} is not a rate: write players a second, like 5 or 0.5, or like 2%")
        return cls(float(found[1]), bool(found[2]))

    def per_second(self, bots: int) -> float:
        return self.amount * bots / 100 if self.percent else self.amount


@frozen(kw_only=True)
class Plan:
    address: Address | None = None  # None starts a server for the test
    password: str | None = field(default=None, repr=False)
    tls_ca: Path | None = None
    rooms: int
    players: int  # in each room
    settings: Settings
    think_ms: int
    ramp_ms: int
    duration_ms: int  # after the ramp
    churn_per_s: float = 0
    processes: int = 1
    max_p99_ms: float | None = None  # of a pick
    max_join_p99_ms: float | None = None
    max_reveal_p99_ms: float | None = None
    min_picks_per_s: float | None = None
    max_stall_ms: float = 0
    run_id: str = field(factory=lambda: secrets.token_hex(3))  # keeps clear of other tests' rooms

    @property
    def bots(self) -> int:
        return self.rooms * self.players

    @property
    def stall_s(self) -> float:
        """A wait of this length is a stall. A lower limit lowers it, or that limit would go unchecked."""
        return min(self.max_stall_ms / 1000, STALL_S) or STALL_S

    def address_of(self, seat: int) -> Address:
        """Seats are numbered through all the rooms, from 0."""
        assert self.address
        named = self.address.room != MAIN_ROOM
        if named and self.rooms == 1:
            return self.address
        prefix = self.address.room[:_ROOM_PREFIX_LENGTH] if named else f"load-{self.run_id}"
        return evolve(self.address, room=f"{prefix}-{seat // self.players + 1}")

    def seats_by_worker(self) -> list[range]:
        """A worker's seats are consecutive, so that it decodes a room's broadcast once."""
        workers = min(self.processes, self.bots)
        return [range(*ends) for ends in pairwise(self.bots * n // workers for n in range(workers + 1))]

    def reading_times_s(self) -> list[float]:
        """There is about one a second, with one exactly at the end of the ramp and one at the end."""
        return [*_steps_s(0, self.ramp_ms), *_steps_s(self.ramp_ms, self.duration_ms)]

    def check_open_files(self, limit: int) -> None:
        remedy = f"the open-file limit of {limit:,}. Raise it (ulimit -n), or"
        if self.address is None and self.bots + SPARE_FILES > limit:
            raise CannotRun(f"A server for {self.bots:,} bots needs more than {remedy} use fewer bots.")
        if (most := max(map(len, self.seats_by_worker()))) + SPARE_FILES > limit:
            raise CannotRun(f"{most:,} bots in a process need more than {remedy} give more --processes.")


def default_ramp_ms(bots: int) -> int:
    return math.ceil(bots / JOINS_PER_SECOND) * 1000


def default_processes(bots: int, spare_cores: int, open_files: int) -> int:
    for_speed = min(math.ceil(bots / BOTS_PER_WORKER), spare_cores)
    return max(for_speed, math.ceil(bots / max(open_files - SPARE_FILES, 1)))


def _steps_s(start_ms: int, length_ms: int) -> list[float]:
    steps = math.ceil(length_ms / 1000)
    return [(start_ms + length_ms * step / steps) / 1000 for step in range(1, steps + 1)]
