"""A key is the secret by which a server knows a player again. There is one for each nickname on each server.

A key is never replaced, since the totals and the rooms that hang on it could not be had back.
"""

import secrets
from collections.abc import Callable
from typing import Any

from minepot.protocol import Address
from minepot.protocol.names import name_key
from minepot.runtime.home import data_folder

from .user_files import DamagedFile, JsonFile

Keys = dict[str, dict[str, str]]  # by server, and then by nickname

_THIS_COMPUTER = ("127.0.0.1", "::1", "localhost")


def new_key() -> str:
    return secrets.token_urlsafe(24)


def keep_key(server: Address, nickname: str, key: str, on_damaged: Callable[[DamagedFile], None]) -> str:
    """Return the nickname's key, which is `key` unless it has one already. This may raise `OSError`."""
    file = JsonFile(data_folder() / "keys.json", 1, _parse, lambda keys: {"servers": keys}, on_damaged)
    host = server.host.lower().removesuffix(".")
    where = Address("localhost" if host in _THIS_COMPUTER else host, server.port).host_and_port
    who = name_key(nickname)

    def add(keys: Keys) -> Keys:
        keys.setdefault(where, {}).setdefault(who, key)
        return keys

    return file.load().get(where, {}).get(who) or file.update(add)[where][who]


def _parse(fields: dict[str, Any]) -> Keys:
    keys: Keys = fields.get("servers", {})
    if not all(isinstance(key, str) for by_name in keys.values() for key in by_name.values()):
        raise ValueError("a key is not text")
    return keys
