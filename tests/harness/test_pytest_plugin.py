import re
import subprocess
import sys
from pathlib import Path

from minepot.harness.children import run_server

DOCS = (Path(__file__).parents[2] / "docs" / "scripts.md").read_text(encoding="utf-8")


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
        "test_docs.py": next(
            code for code in re.findall(r"```python\n(.*?)```", DOCS, re.S) if "def test_" in code
        ),
    }
    output = pytest_in(tmp_path, files)
    assert "2 failed, 2 passed" in output
    assert "wrong.match:2: expect ann score 1\n  expected: ann score 1\n  found:    ann score 0" in output
    assert "typo.match:1: unknown word 'jions'; did you mean 'joins'?" in output
    assert "runner.py" not in output


def test_an_unrelated_run_imports_none_of_the_game_and_leaves_other_tools_files_alone(tmp_path):
    test = """
import sys

def test_imports():
    loaded = {name for name in sys.modules if name.startswith(("minepot.", "twisted", "cattrs", "orjson"))}
    assert loaded == {"minepot.harness", "minepot.harness.pytest_plugin"}
"""
    foreign = "obj_pool/TEST0: START\nthread joins the pool at $(N)\n"
    assert re.search(r"^1 passed in", pytest_in(tmp_path, {"test_it.py": test, "out0.match": foreign}), re.M)
    assert "1 failed" in pytest_in(tmp_path, {}, "out0.match")


def test_scripts_run_against_a_live_server_or_are_skipped_where_they_cannot(tmp_path):
    files = {
        "good.match": "小明 joins\nexpect 小明 host",
        "board.match": "board\n  o*\n  ..\nann joins",  # it would pass in memory
        "seeded.match": "seed 1\nann joins",
    }
    with run_server("--password", "sesame") as (_, address):
        output = pytest_in(tmp_path, files, f"--minepot-server={address}", "--minepot-password=sesame", "-rs")
    assert "1 failed, 1 passed, 1 skipped" in output
    assert "--allow-fixed-boards" in output
    assert "seeded.match:1: a live server cannot be seeded" in output
