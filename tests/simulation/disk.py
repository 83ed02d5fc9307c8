"""The real store on a disk that fails, and the check that a restart brings back what was shown."""

import shutil
from contextlib import contextmanager
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from attrs import astuple

from minepot.server.storage import database, records
from minepot.server.storage.database import StorageError
from minepot.server.storage.members import record_of
from minepot.server.storage.store import Retention, Store
from tests.simulation.keys import check_holds_no_key
from tests.support.storage import SlowThread

RETRY_MS = 2_000
_SYNC_EACH_COMMIT = 2  # SQLite's number for `synchronous = FULL`
_IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


class FrailStore(Store):
    def __init__(self, folder, clock, retention):
        self.thread = SlowThread()
        self.thread.syncs = True  # which costs nothing in memory
        super().__init__(folder, clock, retention, self.thread, clock.seconds)

    @property
    def restored(self):
        return [*self._restored, *[self.load_room(label.name) for label in self._labels]]

    def query(self, statement):
        return self._writer._db.execute(statement).fetchall()

    def crash(self):
        self.thread.waiting.clear()
        super().crash()


class Disk:
    """The decoy server has a store too, on a copy, so that its events wait exactly as the real ones do."""

    def __init__(self, ledger, kept_matches):
        self.broken = self.has_failed = False
        self.store = None
        self._stores = []
        self._synced_names = set()  # of the files in the folder
        self._shown = []  # the room, match and round that each client had come to
        self._ledger = ledger
        self._retention = Retention(matches=kept_matches)
        self._folder = None
        self._owed = None  # what the next start must find
        self._ended_count = 0  # of matches, when that was noted
        self._caught_up_by_ms = inf

    @contextmanager
    def mounted(self):
        with TemporaryDirectory(prefix="minepot-simulation-", dir=_IN_MEMORY) as folder:
            self._folder = Path(folder, "data")
            try:
                with patch.object(database, "sync_folder", self._sync_folder):
                    yield
            finally:
                self._crash()

    def _sync_folder(self, folder):
        if folder == self._folder:
            self._synced_names = {file.name for file in folder.iterdir()}

    def fail(self, server):
        self._note_what_is_stored(server)
        self.broken = self.has_failed = True
        self._caught_up_by_ms = inf
        for store in self._stores:
            store.query("PRAGMA query_only = true")

    def mend(self, now_ms):
        if self.broken:
            self.broken, self._caught_up_by_ms = False, now_ms + RETRY_MS
            for store in self._stores:
                store.query("PRAGMA query_only = false")

    def stall(self, server):
        """Writes begin, but do not end."""
        self._note_what_is_stored(server)
        for store in self._stores:
            store.thread.stalled = True

    def note_shown(self, peers):
        views = [peer.view for peer in peers if peer.up_to_date and peer.view.you]
        self._shown = [(view.room, view.match, inf if view.standings else view.round) for view in views]

    def cut_power(self):
        """Call `stall` first. Whatever was not synced is lost: a commit, or a file's new name."""
        if not self.store.failing:
            del self._ledger.ended[self._ended_count :]  # nobody has been told of these
        syncs_commits = self.store.query("PRAGMA synchronous")[0][0] >= _SYNC_EACH_COMMIT
        image = shutil.copytree(self._folder, self._folder.with_name("image"))
        self._crash()
        if not syncs_commits:
            (image / "minepot.db-wal").unlink()
        (flag,) = image.glob("matches.*")
        flag.rename(
            image / ("matches.spoiled" if "matches.spoiled" in self._synced_names else "matches.sound")
        )
        shutil.rmtree(self._folder)
        image.rename(self._folder)

    def check_caught_up(self, now_ms):
        if self.store.failing and not self.broken:
            assert now_ms <= self._caught_up_by_ms, "storage: the disk works, and the store is still behind"

    def crash(self, server):
        self._note_what_is_stored(server)
        self._crash()

    def _crash(self):
        while self._stores:
            self._stores.pop().crash()

    def close(self, server):
        if not (self.broken and self.store.failing):
            self._note_all(server)
        while self._stores:
            self._stores.pop().close()

    def _note_what_is_stored(self, server):
        """While the store is behind, a restart goes back to where the disk failed."""
        if not self.store.failing:
            self._note_all(server)

    def _note_all(self, server):
        rooms = {name: _durable(room.state) for name, room in server.rooms.items()}
        shelf = server.rooms.shelf
        rooms |= {name: _durable(shelf.peek(name)) for name in list(shelf._labels)}
        # A standing room that nobody has used need not be stored: the configuration brings it back.
        unused = {
            name
            for name, room in server.rooms.items()
            if room.state.standing and not (room.state.seats or room.state.members.has_keys)
        }
        self._owed = rooms, unused, server.bans.all()
        self._ended_count = len(self._ledger.ended)

    def open_decoy_store(self, clock):
        """Call this first."""
        copy = self._folder.with_name("decoy")
        shutil.rmtree(copy, ignore_errors=True)
        if self._folder.exists():
            shutil.copytree(self._folder, copy)
        self._stores.append(FrailStore(copy, clock, self._retention))
        return self._stores[-1]

    def open_store(self, clock):
        try:
            self.store = store = FrailStore(self._folder, clock, self._retention)
        except StorageError as error:
            raise AssertionError(f"storage: {error}") from error
        self._stores.append(store)
        for file in self._folder.iterdir():
            check_holds_no_key(file.read_bytes(), file.name, nor_a_hash=False)
        self.broken = self.has_failed = False
        if self._owed:
            self._check_rooms_and_bans(*self._owed)
            self._check_history()
        self._ledger.reopen(store.restored, [ban.network.partition("/")[0] for ban in store.restored_bans])
        return store

    def check_reopened(self, server):
        """A match must not go on from before a reveal that somebody has seen, or after its end."""
        for name, number, round_number in self._shown:
            match = server.rooms[name].state.match if name in server.rooms else None
            assert not (match and match.number == number and match.round.number < round_number), (
                f"storage: the match in {name} is back in a round whose reveal was shown"
            )
        for name, number in self._ledger.ended[self._ended_count :]:
            match = server.rooms[name].state.match if name in server.rooms else None
            assert not (match and match.number == number), f"storage: the solved match in {name} runs again"
        self._ledger.ended.clear()
        self._ended_count = 0

    def _check_rooms_and_bans(self, rooms, unused, bans):
        found = {state.name: _durable(state) for state in self.store.restored}
        missing = rooms.keys() - unused - found.keys()
        assert not missing, f"storage: the rooms {missing} are lost"
        for name, room in found.items():
            assert name in rooms, f"storage: {name} had closed, and is back"
            for what, value in room.items():
                owed = rooms[name][what]
                assert value == owed, f"storage: {name} has {what} as {value} after a restart, not {owed}"
        assert set(self.store.restored_bans) == set(bans), f"storage: the bans {bans} are not back"

    def _check_history(self):
        query = self.store.query
        rows = query("SELECT room, record FROM history ORDER BY id")
        kept = [(room, records.load(record, records.FinishedMatch).number) for room, record in rows]
        ended = self._ledger.ended[: self._ended_count]
        assert len(kept) >= min(len(ended), self._retention.matches), f"storage: the history is only {kept}"
        assert len(kept) <= self._retention.matches, f"shares: the history has grown to {len(kept)} matches"
        if ended:
            assert kept[-1] == ended[-1], f"storage: the history ends with {kept[-1]}, not {ended[-1]}"
        charged = query("SELECT holder, matches, bytes FROM holders WHERE matches OR bytes ORDER BY holder")
        held = query(
            "SELECT holder, count(*), sum(length(record) + length(rounds))"
            " FROM history LEFT JOIN holdings USING (id) GROUP BY holder ORDER BY holder"
        )
        assert charged == held, f"shares: the history is charged as {charged}, and held as {held}"


def _durable(state):
    """All of a room that must outlive its server: everything but who is online, the clocks and open picks."""
    match, appointed = state.match, state.seats.appointed
    result = None if match else state.phase.result
    return {
        "setup": (state.setup.settings, state.setup.layout),
        "access": (state.closed, state.password_hash, set(state.banned)),
        "payers": (state.creator, state.sponsor),
        "appointed host": appointed and appointed.id,
        "seats": [
            (s.id, s.name, s.role, s.bot, s.strategy, s.token_hash, s.address, s.origin, s.departed)
            for s in state.seats
        ],
        "owners": [seat.id for seat in state.seats if seat.is_owner],
        "members": {m.id: astuple(record_of(m)) for m in state.members},
        "dates": [date and round(date, 3) for date in (state.last_used, state.last_person)],
        "presence": [(s.grace, s.presenter, s.progress, s.idle, s.first_round) for s in state.seats],
        "scores": [(seat.score, seat.total, seat.time_ms) for seat in state.seats],
        "match": match
        and (match.number, match.round.number, match.board.solution, match.board.visible_rows()),
        "pause": match and match.pause and match.pause.by,
        "result": result and (result.match, result.reason, result.solution, result.stopped_by, result.cause),
        "leaderboard": result and [(seat.id, seat.score, rank) for seat, rank in result.ranks.items()],
    }
