"""No command's output can take the place of stored data."""

import shutil
from pathlib import Path

import pytest

from minepot.client.files.preferences import PreferenceStore
from minepot.runtime.home import config_folder
from minepot.runtime.output_files import ProtectedFile, write_output
from minepot.server.storage.backup import back_up
from tests.support.operating import Admin, operated
from tests.support.sockets import minepot
from tests.support.storage import StoredWorld

SCRIPT = Path(__file__).parents[2] / "examples" / "match-ends-when-stopped.match"


@pytest.fixture
def data(tmp_path):
    StoredWorld(tmp_path / "data").store.close()
    back_up(tmp_path / "data", tmp_path / "backup.html")
    return tmp_path / "data"


def test_stored_data_is_refused_by_any_of_its_names(data, tmp_path):
    PreferenceStore(pytest.fail).change(name="Ann")
    (tmp_path / "link").symlink_to(data / "matches.sound")
    (tmp_path / "hard").hardlink_to(data / "minepot.db")
    (data / "host-key.json").symlink_to(tmp_path / "kept elsewhere")
    (tmp_path / "moved").mkdir()
    shutil.copy(data / "minepot.db", tmp_path / "moved")
    names = ["data/minepot.db", "data/minepot.db-wal", "data/../data/admin.json", "link", "hard"]
    for name in [*names, "backup.html", "backup.html-journal", "moved/host.key", "data/host-key.json"]:
        with pytest.raises(ProtectedFile):
            write_output(tmp_path / name, "report")
    with pytest.raises(ProtectedFile):
        write_output(config_folder() / "preferences.json", "report")


def test_a_report_replaces_an_earlier_one_even_beside_a_backup(data, tmp_path):
    (tmp_path / "backup.html").rename(tmp_path / "minepot.db")
    for text in ("an earlier report", "安\n"):
        write_output(tmp_path / "report.txt", text)
    assert (tmp_path / "report.txt").read_bytes() == "安\n".encode()
    write_output(tmp_path / "report.txt-journal", "a report is no database")


@pytest.mark.parametrize(
    "words",
    [
        ("history", "--data", "data", "--out"),
        ("review", SCRIPT, "--out"),
        ("script", SCRIPT, "--junit"),
    ],
    ids=lambda words: words[0],
)
def test_no_command_replaces_a_backup(data, tmp_path, words):
    before = (tmp_path / "backup.html").read_bytes()
    result = minepot(*words, "backup.html", cwd=tmp_path)
    assert (result.returncode, "it is a database" in result.stderr) == (2, True)
    assert (tmp_path / "backup.html").read_bytes() == before


def test_admin_spares_its_own_servers_files(data):
    with operated(data) as server:
        assert "it is a database" in server.admin.refusal("who", "--out", data / "minepot.db")
        assert "data folder" in server.admin.refusal("who", "--out", data / "admin.json")
        assert server.admin.rows("rooms")
    assert "part of a database" in Admin(data).refusal("backup", data / "minepot.db-wal")
