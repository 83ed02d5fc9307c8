"""The store puts each room's facts on the disk before its players hear of them.

The reactor never waits for the disk. It turns facts into changes and adds them to the `Backlog`. A thread
beside it commits all that has gathered, from every room, with one sync, and the next batch gathers meanwhile.
A room holds back its events until its changes are committed. A pick is no fact, so it starts no such wait.

If a commit fails, or has not ended after `PATIENCE_S`, matches go on without the disk: no room waits, and the
backlog is tried again every `RETRY_S`. What is stored of a match is then "spoiled", since players see more of
its board than a restart would bring back. So before any room is let go, a flag is raised outside the
database, and it is lowered once the writer has caught up. A server that starts with the flag raised stops all
the matches that it restores. So does one that has been down for longer than `LONGEST_INTERRUPTION_S`.

Closing makes one last try, and `unsaved` then says what is lost.
"""

import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import inf
from pathlib import Path

from minepot.protocol.codes import Refusal
from minepot.runtime.clock import Clock
from minepot.runtime.timer import Timer

from ..room.evening import Label
from ..room.facts import Fact, RoomClosed
from ..room.state import RoomState
from . import changes, database, restore
from .backlog import Backlog, Waiter
from .records import Ban
from .snapshot import Moment
from .thread import DiskThread, InlineThread
from .writer import Retention, Writer

__all__ = ["Retention", "Store"]

RETRY_S = 2
PATIENCE_S = 10
LONGEST_INTERRUPTION_S = 600
HEARTBEAT_S = 10  # the most by which the stored time of last being alive is early

log = logging.getLogger(__name__)


class Store:
    """Opening raises `StorageError`, and writes nothing to a database until all of it has been read.

    `calendar` gives Unix time, which goes on while the server is down.
    """

    def __init__(
        self,
        folder: Path,
        clock: Clock,
        retention: Retention | None = None,
        thread: DiskThread | InlineThread | None = None,
        calendar: Callable[[], float] = time.time,
    ) -> None:
        self.failures = 0
        self.failing = False  # from a failure until all is stored again
        self._clock, self.calendar, self._thread = clock, calendar, thread or InlineThread()
        with ExitStack() as opened:
            opened.callback(database.lock_folder(folder).release)
            database.create_if_missing(folder, syncs=self._thread.syncs)
            with database.reading(folder) as stored:
                database.check_integrity(stored)
                self._restored, self._labels = restore.restore_rooms(stored, self._now())
                self.restored_bans = restore.restore_bans(stored)
                alive_at = restore.alive_at(stored)
            self._writer = Writer(folder, retention or Retention(), syncs=self._thread.syncs)
            opened.callback(self._close_writer)
            self._reader = database.open_for_reading(folder)
            opened.callback(self._reader.close)
            self._opened = opened.pop_all()
        names = [state.name for state in self._restored] + [label.name for label in self._labels]
        self._backlog = Backlog(names, self.restored_bans)
        self.restored_count = len(self._restored)
        down_s = 0 if alive_at is None else calendar() - alive_at  # since anyone was in a room
        self.stops_matches = self._writer.found_spoiled or down_s > LONGEST_INTERRUPTION_S
        self._rooms_wait = True  # for their changes; not while the disk fails
        self._writing = self._closed = False
        self._rested_at = -inf
        self._rooms_in_use: set[str] = set()
        self._asleep = {state.name for state in self._restored if state.match}  # until someone is back
        self._shelved: dict[str, RoomState] = {}  # kept rooms, until the database has all of them
        self._next_commit, self._patience, self._heartbeat = Timer(clock), Timer(clock), Timer(clock)

    @property
    def unsaved(self) -> str:
        """After `close`, this names what the database lacks. It is empty if that is nothing."""
        return self._backlog.describe()

    def take_restored_rooms(self) -> list[RoomState]:
        """If `stops_matches`, stop theirs before the clock next turns. The first commit says that is done."""
        rooms, self._restored = self._restored, []
        self._rooms_in_use.update(state.name for state in rooms if state.match)
        if self.stops_matches or self._rooms_in_use:
            self._commit_soon()
        return rooms

    def take_labels(self) -> list[Label]:
        labels, self._labels = self._labels, []
        return labels

    def load_room(self, name: str) -> RoomState:
        """Read a kept room. A failure is a `Refusal`, so that nobody opens a new room in its place."""
        try:
            state = self._shelved.get(name) or restore.restore_room(self._reader, name, self._now())
        except (sqlite3.Error, *database.BAD_RECORD) as error:
            log.error("%s: could not be read from storage: %s", name, error)
            state = None
        if state is None:
            raise Refusal("server_full", "The server cannot read this room from its disk. Try again later.")
        return state

    def keep(self, state: RoomState, facts: list[Fact], then: Waiter | None = None) -> bool:
        """Store the facts, all or none. True means that their events must wait until `then` is called."""
        if (state.match or state.seats.remote_count) and not isinstance(facts[-1], RoomClosed):
            self._rooms_in_use.add(state.name)
        else:
            self._rooms_in_use.discard(state.name)
            if not self._rooms_in_use:
                self._heartbeat.cancel()
        if state.seats.online:
            self._asleep.discard(state.name)
        if state.shelved:
            self._shelved[state.name] = state
        elif self._shelved:
            self._shelved.pop(state.name, None)
        if not self._backlog.add_facts(state, facts, self._now()):
            return False
        self._commit_soon()
        if then is None or not self._rooms_wait:
            return False
        self._backlog.add_waiter(then, state.name)
        return True

    def keep_open_round(self, state: RoomState) -> None:
        """Call this as the server stops, for each room with a running match."""
        if state.name not in self._asleep:  # or its clocks have not run since they were stored
            self._backlog.add_open_round(state, self._now())

    def keep_bans(self, bans: list[Ban]) -> None:
        self._backlog.set_bans(bans)
        self._commit_soon()

    def when_stored(self, then: Waiter) -> None:
        """Call `then` once all that has been kept so far is on the disk, or the disk has failed."""
        if self._rooms_wait and (self._backlog or self._writing):
            self._backlog.add_waiter(then)
            self._commit_soon()
        else:
            then()

    def flush(self) -> None:
        """Write all that is owed and let every room go. This blocks, so it is for a server that stops."""
        self._thread.finish()
        failures = self.failures
        while (self._backlog or self.failing) and self.failures == failures and not self._closed:
            self._commit()
            self._thread.finish()

    def close(self) -> None:
        if not self._closed:
            self.flush()
            if self._rooms_in_use:
                self._commit()  # for the time
                self._thread.finish()
            self.crash()

    def crash(self) -> None:
        """End as a killed server does: nothing that is owed gets written."""
        self._closed = True
        for timer in (self._next_commit, self._patience, self._heartbeat):
            timer.cancel()
        self._opened.close()

    def _close_writer(self) -> None:
        self._thread.run(self._writer.close, lambda error: None)  # the last checkpoint
        self._thread.finish()

    def _now(self) -> Moment:
        return Moment(round(self._clock.seconds() * 1000), round(self.calendar() * 1000))

    # Committing

    def _commit_soon(self) -> None:
        if not (self._writing or self._next_commit.active or self._closed):
            self._next_commit.set(self._rested_at - self._clock.seconds(), self._commit)

    def _commit(self) -> None:
        now = self._now()
        batch = self._backlog.take(now)
        # With this batch, the database will hold everything that has been shown without waiting for it.
        settles = self._rooms_wait and not self._backlog.has_missed_changes
        self._writing, self._rested_at = True, self._clock.seconds() + self._thread.rest_s
        self._next_commit.cancel()
        self._patience.set(PATIENCE_S, self._lose_patience)
        if self._rooms_in_use and not self._heartbeat.active:  # perhaps without a fact, as in a pause
            self._heartbeat.set(HEARTBEAT_S, self._commit_soon)
        all_changes = [*batch.changes, changes.alive(now)]
        lowers_flag = settles and self._writer.flag.is_raised  # but not one that is raised during this commit
        write = partial(self._writer.commit, all_changes, matches=batch.matches, lowers_flag=lowers_flag)
        self._thread.run(write, partial(self._committed, settles))

    def _committed(self, settles: bool, error: BaseException | None) -> None:
        self._writing = False
        self._patience.cancel()
        if self._closed:
            return
        if error:
            self._backlog.put_back()
            self._next_commit.set(RETRY_S, self._commit)
            self._fail(str(error))
            return
        if self.failing and settles and self._rooms_wait:
            self.failing = False
            log.info("storage works again, and has caught up")
        self._rooms_wait = True
        waiters = self._backlog.written()
        self._shelved = {name: state for name, state in self._shelved.items() if self._backlog.holds(name)}
        if self._backlog or self.failing or (self._rooms_in_use and not self._heartbeat.active):
            self._commit_soon()
        for waiter in waiters:
            waiter()

    def _lose_patience(self) -> None:
        self._writer.flag.set_without_a_sync(True)  # here, since the thread is stuck
        self._thread.run(partial(self._writer.flag.set, True), lambda error: None)
        self._fail(f"a write has taken over {PATIENCE_S} s")

    def _fail(self, cause: str) -> None:
        if not self.failing:
            log.error("storage failed, so a restart would lose progress; matches go on: %s", cause)
        self.failures += 1
        self.failing, self._rooms_wait = True, False
        for waiter in self._backlog.take_all_waiters():
            waiter()
