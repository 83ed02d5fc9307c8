import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from minepot.harness.children import run_server

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "scripts.md").read_text(encoding="utf-8"), re.S
)


def pytest_in(folder, files, *arguments):
    for name, text in {"pytest.ini": "", **files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:twisted", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False).stdout


def test_scripts_are_collected_and_fail_with_their_report_alone(tmp_path):
    files = {
        "good.match": '"Ann Lee" joins # first\nexpect "Ann Lee" host',
        "wrong.match": "ann joins\nexpect ann score 1",
        "typo.match": "ann jions",
        "test_docs.py": next(code for code in EXAMPLES if "minepot_table" in code),
    }
    output = pytest_in(tmp_path, files)
    assert "2 failed, 2 passed" in output
    assert "wrong.match:2: expect ann score 1\n  expected: ann score 1\n  found:    ann score 0" in output
    assert "typo.match:1: unknown word 'jions'; did you mean 'joins'?" in output
    assert "runner.py" not in output


FOREIGN = {
    "out0.match": "obj_pool/TEST0: START\nthread joins the pool at $(N)\n",
    "http.match": "send GET /\nexpect 200 OK\nlogin fails bad_password\n",
}


def test_an_unrelated_run_imports_none_of_the_game_and_leaves_other_tools_files_alone(tmp_path):
    test = """
import sys

def test_imports():
    loaded = {name for name in sys.modules if name.startswith(("minepot.", "twisted", "cattrs", "orjson"))}
    assert loaded <= {"minepot.harness", "minepot.harness.pytest_plugin"}
"""
    assert re.search(r"^1 passed in", pytest_in(tmp_path, {"test_it.py": test, **FOREIGN}), re.M)
    assert "1 failed" in pytest_in(tmp_path, {}, "out0.match")


def test_a_file_is_a_script_if_someone_joins_and_half_of_its_lines_are_steps(tmp_path):
    ours = {
        "slip.match": "ann join\nexpect ann host",
        "raw.match": 'ann sends {"type": "ping"}',
        "race.match": "board\n o*\n ..\ntogether\n  ann joins with key may fail banned\n  bob jons",
        "bom.match": "\ufeffann JOINS # first\r\n",
    }
    theirs = {
        "irc.match": "alice joins\nsend PRIVMSG\nexpect 001",
        "a.match": "header present\nexpect 200 OK",
        "api.match": 'client sends {"a": 1}\nexpect 200 OK',
    }
    listed = pytest_in(tmp_path, ours | theirs, "--collect-only")
    assert set(re.findall(r"^(\S+)::", listed, re.M)) == ours.keys()


def test_a_projects_own_minepot_module_is_left_alone(tmp_path):
    """It loads the plugin as an installation does, whose entry point a checkout's may be older than."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    module = project["project"]["entry-points"]["pytest11"]["minepot"]
    shutil.copytree(ROOT / project["tool"]["setuptools"]["package-dir"][module], tmp_path / module)
    files = {"minepot.py": "MINE = 1", "test_it.py": "from minepot import MINE\ndef test_it(): assert MINE"}
    output = pytest_in(tmp_path, {**files, "a.match": "alice joins"}, "-p", "no:minepot", "-p", module)
    assert re.search(r"^1 passed in", output, re.M)
    # In a folder that is not on the path until pytest comes to its tests
    (tmp_path / "tests").mkdir()
    for name in (*files, "a.match"):
        (tmp_path / name).rename(tmp_path / "tests" / name)
    assert re.search(r"^1 passed in", pytest_in(tmp_path, {}, "-p", "no:minepot", "-p", module), re.M)


def test_each_test_gets_a_real_server_of_its_own_or_the_one_that_is_given(tmp_path):
    test = next(code for code in EXAMPLES if "minepot_server" in code)
    twice = test + test.replace("def test_", "def test_again_")
    assert "2 passed" in pytest_in(tmp_path, {"test_it.py": twice})
    given = "def test_it(minepot_server): assert str(minepot_server) == '127.0.0.1:9/den'"
    assert "1 passed" in pytest_in(tmp_path, {"test_it.py": given}, "--minepot-server=127.0.0.1:9/den")


def test_scripts_run_against_a_live_server_or_are_skipped_where_they_cannot(tmp_path):
    files = {
        "good.match": "小明 joins\nexpect 小明 host",
        "board.match": "board\n  o*\n  ..\nann joins",  # it would pass in memory
        "seeded.match": "seed 1\nann joins",
        "crash.match": "ann joins\nserver crashes",
        "notice.match": "ann joins\noperator says hi",
        "owner.match": "ann joins with host key",
    }
    with run_server("--password", "sesame") as (_, address):
        output = pytest_in(tmp_path, files, f"--minepot-server={address}", "--minepot-password=sesame", "-rs")
    assert "1 failed, 1 passed, 4 skipped" in output
    assert "--allow-fixed-boards" in output
    assert "seeded.match:1: a live server cannot be seeded" in output
