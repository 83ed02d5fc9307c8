"""The host key is kept in the data folder, and the host link carries it.

The key follows a `#`, because a browser never sends that part of a link, so no proxy can log it.
"""

import logging
import time
from pathlib import Path

from attrs import field, frozen
from twisted.internet.threads import deferToThread

from ..credentials import new_token
from ..running import RunningServer
from ..storage.database import BAD_RECORD, StorageError
from ..storage.private_file import write_privately
from ..storage.records import dump, load

KEY_FILE = "host-key.json"
VERSION = 1

log = logging.getLogger(__name__)


@frozen
class StoredKey:
    version: int
    key: str = field(repr=False)
    since: float  # of several servers' keys, the newest is the one to share

    @classmethod
    def new(cls, key: str | None = None) -> "StoredKey":
        return cls(VERSION, key or new_token(), time.time())


class HostLinks:
    """This gives the server its folder's key, or raises `StorageError`. With none, a key lasts one run."""

    def __init__(self, running: RunningServer, folder: Path | None) -> None:
        self._running = running
        self._file = folder / KEY_FILE if folder else None
        self._use(_read_or_make(self._file) if self._file else StoredKey.new())

    def link(self, room: str) -> str | None:
        """Return the room's host link, or None if it has no host. With no page, the link is an address."""
        links, standing = self._running.links_to_share(), self._running.service.config.now.rooms.get(room)
        if standing and not standing.hosted:
            return None
        if not links:
            return f"{self._running.listener.addresses_to_share()[0]}/{room}#key={self.stored.key}"
        return f"{links[0]}{room}?screen=host#key={self.stored.key}"

    async def replace(self, key: str | None) -> None:
        """Take that key or a new one, or raise ValueError. A key that is not stored would come undone."""
        assert self._file
        stored = StoredKey.new(key)
        try:
            await deferToThread(write_privately, self._file, dump(stored))
        except OSError as error:
            raise ValueError(f"The key is unchanged. Cannot write {self._file}: {error.strerror}.") from None
        self._use(stored)

    def _use(self, stored: StoredKey) -> None:
        self.stored = stored
        self._running.service.host_key.secret = stored.key


def _read_or_make(file: Path) -> StoredKey:
    remedy = "Remove it to get a new host key."
    try:
        stored = load(file.read_bytes(), StoredKey)
    except FileNotFoundError:
        stored = StoredKey.new()
        try:
            write_privately(file, dump(stored))
        except OSError as error:  # a full disk must not keep the game from starting
            log.error("the host key lasts only until a restart: %s: %s", file, error.strerror)
    except OSError as error:
        raise StorageError(f"Cannot read {file}: {error.strerror}. {remedy}") from None
    except BAD_RECORD:
        raise StorageError(f"{file} is damaged. {remedy}") from None
    if stored.version != VERSION or not stored.key:
        raise StorageError(f"{file} is from a newer Minepot, or holds no key. {remedy}")
    return stored
