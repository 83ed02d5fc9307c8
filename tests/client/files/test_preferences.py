import json

import pytest

from minepot.client.files.preferences import Preferences, PreferenceStore
from minepot.client.files.user_files import DamagedFile
from minepot.engine import Level


@pytest.fixture
def file(private_home):
    return private_home / "preferences.json"


def test_two_windows_keep_each_other_s_changes():
    one, other = PreferenceStore(pytest.fail), PreferenceStore(pytest.fail)
    one.change(level=Level(5, 6, 7), theme="light")
    assert other.take_name("  小明\t") == "小明"
    assert other.take_name(" ") is None
    assert PreferenceStore(pytest.fail).current == Preferences("小明", theme="light", level=Level(5, 6, 7))


def test_recent_addresses_are_the_latest_few():
    store = PreferenceStore(pytest.fail)
    for address in "abcdc":
        store.remember_address(address)
    assert PreferenceStore(pytest.fail).current.recent == ("c", "d", "b")


def test_a_file_saved_by_notepad_is_read(file):
    file.write_text('{\r\n\t"version": 1,\r\n\t"language": "zh", "later": 1\r\n}\r\n', encoding="utf-8-sig")
    assert PreferenceStore(pytest.fail).current == Preferences(language="zh")


@pytest.mark.parametrize(
    "fields",
    [{"name": 3}, {"theme": "pink"}, {"recent": "host"}, {"recent": [1]}, {"level": 3}, {"no_guess": "no"}]
    + [{"level": {"rows": rows, "cols": 9, "mines": 9}} for rows in (9.5, 900, "9")],
)
def test_a_bad_value_sets_the_file_aside(file, fields):
    file.write_text(text := json.dumps({"version": 1, **fields}))
    troubles = []
    assert PreferenceStore(troubles.append).current == Preferences()
    assert [type(trouble) for trouble in troubles] == [DamagedFile]
    assert troubles[0].moved_to.read_text() == text


def test_changes_last_the_run_where_they_cannot_be_saved(file, monkeypatch):
    file.touch()
    monkeypatch.setenv("MINEPOT_HOME", str(file))
    troubles = []
    store = PreferenceStore(troubles.append)
    store.change(name="Ann")
    assert store.current.name == "Ann"
    assert isinstance(troubles[-1], OSError)
