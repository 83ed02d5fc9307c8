"""The one place that assembles a server: for `serve`, for Create Room and for the in-memory harness."""

import time
from collections.abc import Callable, Iterable
from functools import partial

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress

from minepot.protocol.events import Bye
from minepot.runtime.clock import Clock
from minepot.runtime.jobs import Jobs

from .config import CurrentConfig, ServerConfig
from .counts import Counts
from .fairness.job_queue import JobQueue
from .fairness.quotas import QuotaCounter
from .fairness.review_cache import ReviewCache
from .fairness.scheduler import FairScheduler
from .fairness.shares import Shares
from .fairness.sponsor import RoomSponsor
from .live.rooms import Observer, Rooms
from .net.connection import Connection
from .net.pool import ConnectionPool
from .net.site import Site
from .room.evening import Calendar
from .room.room import Room
from .sessions.admission import Admission
from .sessions.bans import Bans
from .sessions.host_key import HostKey
from .sessions.passwords import Passwords
from .storage.store import Store


@frozen(kw_only=True)
class Service:
    """This is a whole server that is not yet on any network."""

    clock: Clock
    config: CurrentConfig
    counts: Counts
    connections: ConnectionPool
    rooms: Rooms
    shares: Shares
    scheduler: FairScheduler
    job_queue: JobQueue
    quotas: QuotaCounter
    review_cache: ReviewCache
    bans: Bans
    host_key: HostKey
    passwords: Passwords
    store: Store | None

    def buildProtocol(self, address: IAddress | None) -> Connection:
        return self.connections.buildProtocol(address)

    def prepare_for(self, config: ServerConfig) -> Deferred[None]:
        """Do the slow part of `reconfigure` beforehand, away from the reactor."""
        return self.passwords.prepare(room.password for room in config.rooms.values() if room.password)

    def reconfigure(self, config: ServerConfig) -> None:
        """Nobody is dropped. A standing room takes new settings and bots at its next lobby."""
        self.config.now = config
        self.rooms.follow_config()

    def shut_down(self) -> Deferred[None]:
        """Say `bye` to everyone. The result fires when all connections have closed. Stop listening first."""
        bye = Bye("shutdown", "The server is shutting down.")
        if self.store:
            for live in self.rooms.values():
                if live.state.match and not live.closed:
                    self.store.keep_open_round(live.state)
        self.rooms.halt(bye)
        if self.store:
            self.store.flush()  # which lets go the events that were waiting for it
        self.scheduler.stop()
        return self.connections.shut_down(bye)


def assemble(
    clock: Clock,
    config: ServerConfig,
    workers: Jobs,
    *,
    store: Store | None = None,
    observers: Iterable[Observer] = (),
    site: Site | None = None,
    stopwatch: Callable[[], float] | None = None,
    host_key: str | None = None,
    calendar: Calendar | None = None,
) -> Service:
    """`site` turns the web on. `stopwatch` times each address's work; by default the clock does.

    `calendar` gives the Unix time, by which evenings end. By default it is the store's or, without
    one, it follows the clock from today's date.
    """
    calendar = calendar or (store.calendar if store else _calendar_following(clock))
    current, counts = CurrentConfig(config), Counts()
    scheduler = FairScheduler(clock, stopwatch or clock.seconds)
    job_queue = JobQueue(clock, workers)
    shares, review_cache = Shares(current, scheduler, job_queue), ReviewCache()
    quotas = QuotaCounter(shares)
    sponsor_of = partial(RoomSponsor, clock, shares, review_cache, workers.repeatable)
    passwords = Passwords(shares, for_tests=workers.repeatable)
    rooms = Rooms(
        current, counts, sponsor_of, store, quotas, list(observers), calendar, passwords.operators_hash
    )
    bans = Bans(store.restored_bans, store.keep_bans) if store else Bans((), lambda bans: None)
    if store:
        for label in store.take_labels():
            rooms.shelf.put(label)
        for state in store.take_restored_rooms():
            quotas.adopt(state)
            rooms.restore(state)
        if store.stops_matches:
            rooms.run_in_each(Room.stop_match)
    rooms.follow_config()
    key = HostKey(host_key)
    admission = Admission(clock, current, counts, shares, rooms, quotas, bans, key, passwords)
    return Service(
        clock=clock,
        config=current,
        counts=counts,
        connections=ConnectionPool(admission, site),
        rooms=rooms,
        shares=shares,
        scheduler=scheduler,
        job_queue=job_queue,
        quotas=quotas,
        review_cache=review_cache,
        bans=bans,
        host_key=key,
        passwords=passwords,
        store=store,
    )


def _calendar_following(clock: Clock) -> Calendar:
    offset = round(time.time() - clock.seconds())
    return lambda: offset + clock.seconds()
