"""Each address's share of the server: its time, workers, sockets, unsent bytes, rooms, bots and seats.

There is one `Share` for each address group. It limits two kinds of thing in two ways.

What is held (sockets, unsent bytes, rooms, bots and seats) is counted. Whoever is about to take one more asks
an `at_..._limit` method first, and refuses the request if the answer is yes.

What is used up (time and workers) is never refused, because an idle server can spare it. Work goes through
`take_turn`, where the scheduler makes a heavy address wait for lighter ones. Jobs for the workers go
through `run_job`, where the job queue does the same.

This machine's own clients, and the server's own work, are counted but exempt: they are never refused, and
wait only for workers. A client that came through a proxy is not this machine's, whatever address it names.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, Literal
from weakref import WeakValueDictionary

from minepot.runtime.jobs import MakeJob

from ..addresses import Forwarded, address_group, is_loopback
from ..config import CurrentConfig
from .job_queue import JobQueue
from .scheduler import FairScheduler, Usage, Work

Held = Literal["socket", "session", "unsent_bytes", "room", "bot"]

# These follow `connections_per_address`, so that an operator has one number to raise.
SOCKETS_PER_CONNECTION = 8  # a browser fetches a page on six at once
TLS_SOCKETS_PER_CONNECTION = 6  # each holds up to 60 KB
SEATS_PER_CONNECTION = 4
MEMBERS_PER_CONNECTION = 16  # without a seat, in the rooms that are in memory
UNSENT_BYTES_PER_CONNECTION = 64 * 1024

KERNEL_BUFFER_BYTES = 64 * 1024  # for sending on one socket; left alone, Linux grows it to megabytes


class Share:
    def __init__(
        self, address: str | None, config: CurrentConfig, scheduler: FairScheduler, jobs: JobQueue
    ) -> None:
        self.held: Counter[Held] = Counter()
        self.seats: dict[tuple[str, int], None] = {}  # by room and id, oldest first
        self.absent_members = OrderedDict[tuple[str, int], None]()  # likewise, but passers-by first
        self._own = address is None  # the server's
        self._loopback = _is_this_machine(address)
        self._config = config
        self._scheduler = scheduler
        self._usage = Usage()
        self._jobs = jobs
        self._worker_usage = Usage()

    @property
    def exempt(self) -> bool:
        return self._own or (self._loopback and self._config.now.exempts_loopback)

    # Time

    @property
    def is_waiting(self) -> bool:
        return self._scheduler.has_waiting(self._usage)

    def take_turn(self, work: Work, *, for_others: bool = False) -> None:
        """Do the work now or, if this address has been heavy, when the lighter ones have been served."""
        if self.exempt:
            work()
        else:
            self._scheduler.take(self._usage, work, for_others=for_others)

    def spend(self, work: Work) -> None:
        self._scheduler.spend(self._usage, work)

    def run_job(self, make_job: MakeJob[Any], receiver: Callable[[Any], None]) -> None:
        """An exempt share's jobs queue too, or its long ones could take every worker."""
        self._jobs.run(self._worker_usage, make_job, lambda result: self.take_turn(partial(receiver, result)))

    # Everything else

    def at_socket_limit(self, in_all: int, *, encrypted: bool) -> bool:
        """An address may hold half of the server's sockets, and always a few more than it has sessions."""
        each = TLS_SOCKETS_PER_CONNECTION if encrypted else SOCKETS_PER_CONNECTION
        with_resumes = self._connections() + self._connections() // 8 + 1
        return self._reaches(
            self.held["socket"], max(with_resumes, min(each * self._connections(), in_all // 2))
        )

    def at_session_limit(self) -> bool:
        return self._reaches(self.held["session"], self._connections())

    @property
    def seat_limit(self) -> int:
        return SEATS_PER_CONNECTION * self._connections()

    def at_seat_limit(self) -> bool:
        return self._reaches(len(self.seats), self.seat_limit)

    def surplus_members(self, newcomers: int) -> list[tuple[str, int]]:
        """Return the absent members who must be forgotten before so many more can come."""
        surplus = len(self.absent_members) + newcomers - MEMBERS_PER_CONNECTION * self._connections()
        return [] if self.exempt else list(islice(self.absent_members, max(surplus, 0)))

    def at_room_limit(self) -> bool:
        return self._reaches(self.held["room"], self._config.now.limits.rooms_per_address)

    def at_bot_limit(self) -> bool:
        return self._reaches(self.held["bot"], self._config.now.limits.bots_per_address)

    def is_over_unsent_limit(self, unsent_bytes: int) -> bool:
        """Say whether the address leaves too much unread, and a connection with this much is a cause."""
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

    def __init__(self, config: CurrentConfig, scheduler: FairScheduler, jobs: JobQueue) -> None:
        self._new_share = partial(Share, config=config, scheduler=scheduler, jobs=jobs)
        self._by_group: WeakValueDictionary[tuple[str | None, bool], Share] = WeakValueDictionary()

    def of(self, address: str | None) -> Share:
        group = address and address_group(address), _is_this_machine(address)
        share = self._by_group.get(group)
        if share is None:
            share = self._by_group[group] = self._new_share(address)
        return share


def _is_this_machine(address: str | None) -> bool:
    return address is not None and is_loopback(address) and not isinstance(address, Forwarded)
