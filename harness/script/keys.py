"""The `join` that a script's client sends, with the secrets that it shows."""

from hashlib import sha256

from minepot.protocol import requests

from .stages import Stage
from .steps import Join


def join_request(name: str, join: Join, stage: Stage) -> requests.Join:
    key = join.key
    if key is None and (join.has_key or join.with_host_key):
        key = _key_of(join.key_of or name, stage)
    return requests.Join(
        requests.VERSION,
        name if join.nickname is None else join.nickname,
        stage.address.room,
        stage.password if join.password is None else join.password,
        bot=join.bot or None,
        spectator=join.spectator or None,
        grace=join.grace or None,
        presenter=join.presenter or None,
        key=key,
        host_key=stage.host_key if join.with_host_key else None,
        if_free=join.if_free or None,
    )


def _key_of(name: str, stage: Stage) -> str:
    """It is the same in every run, so that a retry is the same member.

    The server's secrets are mixed in, or anyone who read a script could be the owner that it made.
    """
    return sha256(repr((name, stage.host_key, stage.password)).encode()).hexdigest()
