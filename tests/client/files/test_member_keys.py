import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from minepot.client.files.member_keys import keep_key, new_key
from minepot.client.files.user_files import NewerFileError
from minepot.protocol import Address
from tests.support.sockets import posix_only


@pytest.fixture
def file(private_home):
    return private_home / "keys.json"


def key_of(name, address="example.org", on_damaged=pytest.fail):
    return keep_key(Address.parse(address), name, new_key(), on_damaged)


def test_a_nickname_has_one_key_on_a_server_however_either_is_spelt():
    assert key_of("Ann") == key_of("ANN", "http://Example.org:18766/den")
    assert key_of("Ann", "localhost") == key_of("Ann", "127.0.0.1")
    others = [key_of("Bob"), key_of("Ann", "example.org:1"), key_of("Ann", "example.com")]
    assert len({key_of("Ann"), *others}) == 4


def test_windows_that_ask_at_once_agree_and_lose_nothing(monkeypatch):
    monkeypatch.setattr("minepot.client.files.user_files._LOCK_TIMEOUT_S", 60)
    names = ["Ann", "Bob", "Cy"] * 2
    with ThreadPoolExecutor(len(names)) as windows:
        assert list(windows.map(key_of, names)) == [key_of(name) for name in names]


@posix_only
def test_the_file_is_private_and_has_a_version(file):
    key = key_of("Ann")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert json.loads(file.read_text()) == {"version": 1, "servers": {"example.org:18766": {"ann": key}}}


@pytest.mark.parametrize("servers", [[], {"a": []}, {"a": {"ann": 1}}])
def test_a_damaged_file_is_kept_aside(file, servers):
    file.write_text(text := json.dumps({"version": 1, "servers": servers}))
    damaged = []
    assert key_of("Ann", on_damaged=damaged.append) == key_of("Ann")
    assert damaged[0].moved_to.read_text() == text


def test_a_newer_file_is_left_alone(file):
    file.write_text('{"version": 2}')
    with pytest.raises(NewerFileError):
        key_of("Ann")
    assert file.read_text() == '{"version": 2}'
