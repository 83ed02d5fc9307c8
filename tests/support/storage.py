"""A server in memory, with its data on a real disk."""

import shutil

from minepot.server.storage.store import Retention, Store
from tests.support.memory import World


class StoredWorld(World):
    def __init__(self, folder, retention=None, **config):
        super().__init__(**config)
        self.folder = folder
        self.store = Store(folder, self.clock, retention or Retention())
        self.server.observers.append(self.store.observe)
        self.server.restore(self.store.take_restored_rooms())

    def after_a_crash(self):
        """A new server on a copy of the files as they are now, with nothing closed or flushed."""
        return StoredWorld(shutil.copytree(self.folder, self.folder.with_name(self.folder.name + "+")))

    def break_disk(self, broken=True):
        self.store._db.execute(f"PRAGMA query_only = {broken}")
