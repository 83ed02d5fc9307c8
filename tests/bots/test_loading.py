import copy
import io
import re
import sys

import pytest

from minepot.bots import watchdog
from minepot.bots.entries.loading import load_strategy
from minepot.bots.failures import Misuse, describe_failure, failure_details
from minepot.harness import Table
from tests.support.sockets import wait_until


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def play(strategy, name="mine"):
    table = Table()
    table.run("board\n  o*\n  ..\nann joins")
    table.add_bot(name, strategy)
    return table.play_match()


@pytest.mark.parametrize(
    ("helper", "code"),
    [
        ("helper.py", "import helper\ndef play(): return helper.NAME"),
        ("helper.py", "def play():\n    from helper import NAME\n    return NAME"),
        ("helper.py", "import importlib\ndef play(): return importlib.import_module('helper').NAME"),
        ("lib/helper.py", "def play():\n    from lib import helper\n    return helper.NAME"),
        (
            "lib/helper.py",
            "import sys\nsys.path += [__file__[:-6] + 'lib']\ndef play(): return __import__('helper').NAME",
        ),
    ],
)
def test_each_file_keeps_its_own_modules(tmp_path, helper, code):
    for name in ("ann", "bob"):
        write(tmp_path / name / helper, f"NAME = {name!r}")
        write(tmp_path / name / "bot.py", code)
    path_before = list(sys.path)
    ann, bob = load_strategy(f"{tmp_path}/ann/bot.py:play"), load_strategy(str(tmp_path / "bob"))
    assert [ann(), bob(), ann(), bob()] == ["ann", "bob", "ann", "bob"]
    assert not {"helper", "lib", "lib.helper"} & sys.modules.keys()
    assert sys.path == path_before


def test_a_module_keeps_its_state_and_a_class_imports_at_home(tmp_path):
    write(tmp_path / "helper.py", "calls = []")
    code = "class play:\n    def __call__(self):\n        import helper\n        helper.calls += [1]\n"
    instance = load_strategy(str(write(tmp_path / "bot.py", code + "        return len(helper.calls)")))()
    assert [instance(), instance()] == [1, 2]


def test_a_neighbour_does_not_replace_pythons_own_module(tmp_path):
    write(tmp_path / "colorsys.py", "raise SystemExit")
    file = write(tmp_path / "bot.py", "import colorsys\ndef play(): return colorsys.ONE_THIRD")
    assert load_strategy(str(file))() == 1 / 3


@pytest.mark.parametrize(
    ("code", "message", "line"),
    [
        ("def play(view, rng):\n    view.round = 99", "must not change the view", 2),
        ("def play(view, rng):\n    del view.board", "must not change the view", 2),
        ("\nasync def play(view, rng): pass", "not an async def", 2),
        ("\n\ndef play(view): pass", "takes (view, rng)", 3),
        ("from minepot.bots import *\nplay = uses_odds(lambda view, rng: 0)", "(view, rng, odds)", 2),
        ("class play:\n    def __init__(self, size): pass", "made without arguments", 2),
        ("class play:\n    size = 1\n    def __call__(view, rng): pass", "takes (view, rng)", 3),
    ],
)
def test_a_misuse_is_told_at_its_authors_line_with_the_board(tmp_path, code, message, line):
    with pytest.raises(Misuse) as raised:
        play(str(write(tmp_path / "mine.py", code)))
    assert message in describe_failure(raised.value)
    assert describe_failure(raised.value).endswith(f"(at mine.py:{line})")
    details = failure_details(raised.value)
    assert code.split("\n")[line - 1].strip() in details
    assert details.endswith("     A B\n   1 1 .\n   2 . .")


@pytest.mark.parametrize(
    "statement", ["view.you.score = 9", "rng.shuffle(view.board)", "view.tallies[0] = 1"]
)
def test_an_error_inside_a_library_is_told_at_its_authors_line(tmp_path, statement):
    with pytest.raises((TypeError, AttributeError)) as raised:
        play(str(write(tmp_path / "mine.py", f"def play(view, rng):\n    {statement}")))
    assert describe_failure(raised.value).endswith("(at mine.py:2)")
    files = re.findall(r'File ".*?(\w+\.py)"', failure_details(raised.value))
    assert set(files) == {"test_loading.py", "mine.py"}


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_the_view_may_be_changed(duplicate):
    def strategy(view, rng):
        imagined = duplicate(view)
        imagined.round = 99
        return *view.hidden_cells[0], view.round == 1

    assert play(strategy).players[0].score == 15


def test_a_strategy_that_does_not_return_is_named_with_its_line(monkeypatch):
    monkeypatch.setattr(sys, "stderr", said := io.StringIO())  # reading `capsys` can lose a thread's write

    def slow(view, rng):
        monkeypatch.setattr(watchdog, "PATIENCE_S", 0)  # any sooner, it might be named before it has a line
        wait_until(said.getvalue)
        return *view.hidden_cells[0], True

    play(slow, "sloth")
    assert said.getvalue().startswith("minepot: the strategy of sloth has not returned after 0 s (at ")
