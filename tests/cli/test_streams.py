"""What Windows would do otherwise to arguments and pipes. On other systems these hold by themselves."""

import subprocess
import sys

import pytest

from minepot.harness.children import minepot_command
from tests.support.sockets import minepot, one_line_failure

SCRIPT = "Ann joins\n"


def test_arguments_come_as_typed_and_names_come_out_whole(monkeypatch):
    monkeypatch.setenv("word", "expanded")
    name = "扫雷$$word%word%.match"
    assert name in one_line_failure(minepot("odds", name), 2)


def test_output_that_nobody_reads_ends_quietly(tmp_path):
    (tmp_path / "one.match").write_text(SCRIPT)
    command = minepot_command("script", tmp_path)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "win32", reason="only on Windows, whose shells expand no patterns")
def test_a_pattern_of_scripts_is_expanded(tmp_path):
    for name in ("一.match", "two.match"):
        (tmp_path / name).write_text(SCRIPT)
    printed = minepot("script", tmp_path / "*.match").stdout
    assert "一.match" in printed
    assert "2 passed" in printed
