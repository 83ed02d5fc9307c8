"""A server in memory, with its data on a real disk."""

import shutil

from minepot.server.storage.store import Retention, Store
from tests.support.memory import World


class StoredWorld(World):
    def __init__(self, folder, retention=None, **config):
        self.folder = folder
        self.retention = retention or Retention()
        super().__init__(**config)

    def open_store(self):
        return Store(self.folder, self.clock, self.retention)

    def after_a_crash(self, **config):
        """A new server on a copy of the files as they are now, with nothing closed or flushed."""
        copy = shutil.copytree(self.folder, self.folder.with_name(self.folder.name + "+"))
        return StoredWorld(copy, self.retention, **config)

    def break_disk(self, broken=True):
        self.store._db.execute(f"PRAGMA query_only = {broken}")
