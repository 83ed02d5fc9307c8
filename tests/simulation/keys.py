"""The keys that clients join with. All hold one word, so that a single search finds any of them."""

from minepot.server.credentials import hash_token

_MARK = "Xyzzy"
HOST_KEY = f"{_MARK}-of-the-host"
WRONG_HOST_KEY = f"{_MARK}-of-another-host"
KEYS = [f"{_MARK}-of-the-member-number-{number}" for number in range(8)]
_HASHES = [hash_token(key).encode() for key in KEYS]


def check_holds_no_key(data, where, *, nor_a_hash=True):
    assert _MARK.encode() not in data, f"secrecy: a key is in {where}"
    assert not (nor_a_hash and any(each in data for each in _HASHES)), f"secrecy: a key's hash is in {where}"
