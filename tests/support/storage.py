"""A server in memory, with its data on a real disk."""

import shutil

from minepot.server.storage.store import Retention, Store
from minepot.server.storage.thread import InlineThread
from tests.support.memory import World


class SlowThread(InlineThread):
    """While it is `stalled`, each write waits for a call of `finish_one`."""

    def __init__(self):
        self.stalled = False
        self.waiting = []

    def run(self, write, receiver):
        self.waiting.append((write, receiver))
        if not self.stalled:
            self.finish()

    def go_on(self):
        self.stalled = False
        self.finish()

    def finish_one(self):
        super().run(*self.waiting.pop(0))

    def finish(self):
        while self.waiting:
            self.finish_one()


class StoredWorld(World):
    def __init__(self, folder, retention=None, thread=None, began_at=1_800_000_000, **config):
        self.folder = folder
        self.retention = retention or Retention()
        self.thread, self.began_at = thread, began_at
        super().__init__(**config)
        self.clock.advance()

    def open_store(self):
        return Store(self.folder, self.clock, self.retention, self.thread, self.unix_time)

    def unix_time(self):
        return self.began_at + self.clock.seconds()

    def after_a_stop(self, down_s=0, **config):
        self.server.shut_down()
        self.clock.advance()
        self.store.close()
        return type(self)(self.folder, self.retention, began_at=self.unix_time() + down_s, **config)

    def after_a_crash(self, down_s=0, **config):
        """A new server on a copy of the files as they are now, with nothing closed or flushed."""
        copy = shutil.copytree(self.folder, self.folder.with_name(self.folder.name + "+"))
        return type(self)(copy, self.retention, began_at=self.unix_time() + down_s, **config)

    def break_disk(self, broken=True):
        self.store._writer._db.execute(f"PRAGMA query_only = {broken}")
