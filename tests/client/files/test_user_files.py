import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from minepot.client.files.user_files import JsonFile, NewerFileError
from minepot.runtime.home import config_folder, data_folder


@pytest.fixture
def reports():
    return []


@pytest.fixture
def counter(tmp_path, reports):
    path = tmp_path / "counter.json"
    return JsonFile(path, 1, lambda fields: int(fields.get("n", 0)), lambda n: {"n": n}, reports.append)


def test_the_folders_can_be_moved(monkeypatch, tmp_path):
    monkeypatch.setenv("MINEPOT_HOME", str(tmp_path))
    assert data_folder() == config_folder() == tmp_path
    monkeypatch.setenv("MINEPOT_HOME", "")
    assert data_folder().name == config_folder().name == "minepot"


def test_reading_a_missing_file_creates_nothing(counter, tmp_path):
    assert counter.load() == 0
    assert not list(tmp_path.iterdir())


def test_a_file_saved_by_a_windows_editor_is_read(counter):
    counter.path.write_bytes(b'\xef\xbb\xbf{"version": 1,\r\n"n": 4}\r\n')
    assert counter.update(lambda n: n + 1) == 5
    assert json.loads(counter.path.read_text()) == {"version": 1, "n": 5}


DAMAGE = [b"", b'{"version": 1, "n', b"\xff\xfe", b"[]", b"null", b"{}", b'{"version": 1, "n": "x"}']


def test_every_damaged_file_is_kept_and_reported(counter, reports):
    for content in [*DAMAGE, b"[" * 100_000]:
        counter.path.write_bytes(content)
        assert counter.update(lambda n: n + 1) == 1
        assert reports[-1].moved_to.name in str(reports[-1])
    assert [report.moved_to.read_bytes() for report in reports[:-1]] == DAMAGE


def test_a_newer_file_is_left_alone(counter):
    counter.path.write_text('{"version": 2}')
    with pytest.raises(NewerFileError, match="upgrade"):
        counter.update(lambda n: n + 1)
    assert counter.path.read_text() == '{"version": 2}'


def test_a_failed_write_keeps_the_old_content(counter, monkeypatch):
    def disk_full(descriptor):
        raise OSError("disk full")

    counter.update(lambda n: 7)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="disk full"):
        counter.update(lambda n: 8)
    assert counter.load() == 7


def test_simultaneous_updates_are_all_kept(counter, monkeypatch):
    monkeypatch.setattr("minepot.client.files.user_files._LOCK_TIMEOUT_S", 60)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(counter.update, [lambda n: n + 1] * 9))
    assert counter.load() == 9
