"""Entries as they are handed in."""

import tempfile
from pathlib import Path
from random import Random
from zipfile import ZIP_BZIP2, ZipInfo

import pytest
from attrs import evolve

from minepot.bots.entries import zips
from minepot.bots.entries.finding import entry_name, is_attempt, main_file, nicknames
from minepot.bots.entries.loading import find_strategy, load_strategy
from minepot.protocol.names import clean_nickname, name_key
from tests.support.entries import write_files, zipped
from tests.support.sockets import posix_only

CODE = "def play(): return 42"


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    """Write the files, and return the entry that the first belongs to."""
    (tmp_path / "unpacked").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "unpacked"))

    def write(files):
        write_files(tmp_path, files)
        return tmp_path / Path(next(iter(files))).parts[0]

    return write


@pytest.mark.parametrize(
    "files",
    [
        {"ann.py": f"\ufeff\r\n{CODE}\r\n"},
        {"ann/ann.py": CODE, "ann/helper.py": ""},
        {"ann/ann/BOT.PY": CODE, "ann/__MACOSX/ann/._bot.py": b"\0", "ann/.DS_Store": b"\0"},
        {"ann/bot.py": CODE, "ann/old/bot.py": ""},
        {"ann/mine.py": f"import os\r{CODE}\r", "ann/other.py": ""},
        {"ann/final (2).py": f"\ufeff{CODE}", "ann/test.py": "from final import play"},
        {"ann/bot.py": "class Bot:\n    def play(self): pass", "ann/src/main.py": CODE},
        {
            "ann/bot.py": "from inner import play as old\nplay = lambda: 42",
            "ann/inner.py": "def play(): pass",
        },
        {
            "ann/bot.py": "from inner import answer as play",
            "ann/inner.py": "def play(): 0\ndef answer(): return 42",
        },
        {"ann/work/bot.py": CODE, "ann/venv/bot.py": ""},
        {"ann.zip": zipped({"bot.py": CODE})},
        {"ann.ZIP": zipped({"week 3/ann/bot.py": CODE, "__MACOSX/week 3/ann/bot.py": ""})},
        {"ann.zip": zipped({"ann\\bot.py": CODE})},
        {"ann.py.zip": zipped({"ann.py": CODE})},
        {"ann/upload.zip": zipped({"bot.py": CODE}), "ann/comments.txt": ""},
    ],
)
def test_an_entry_is_found_and_named_however_it_is_wrapped(hand_in, files):
    source = find_strategy(str(hand_in(files)))
    assert (source.name, load_strategy(source)()) == ("ann", 42)


@pytest.mark.parametrize(
    ("files", "remedy"),
    [
        ({"ann.js": ""}, "ann.js needs a folder with a bot.toml"),
        ({"ann/main.go": ""}, "main.go needs a folder with a bot.toml"),
        ({"ann/a.py": CODE, "ann/b.py": CODE}, "a.py and b.py both define play: rename the one to run"),
        ({"ann/my_bot.py": "", "ann/a.py": ""}, "my_bot.py does not define play"),
        ({"ann/main.py": "def play(:"}, "SyntaxError"),
        ({"ann/a/bot.py": CODE, "ann/b/b.py": CODE}, "a/bot.py and b/b.py: keep one"),
        ({"ann.py.txt": CODE}, r"ends in \.txt: rename it to ann.py"),
        ({"ann/bot.toml.txt": "", "ann/bot.js": ""}, "rename it to bot.toml"),
        ({"ann.ipynb": ""}, "save the code as ann.py"),
        ({"ann.tar.gz": ""}, "unpack it"),
        ({"ann/notes.txt": ""}, "holds no bot.py"),
        ({"ann/a/bot.py": CODE, "ann/b/bot.py": CODE}, "a/bot.py and b/bot.py: keep one"),
        ({"ann.py": CODE.encode("utf-16")}, "Save the file as UTF-8"),
        ({"ann.py": "def choose(): pass"}, r"add def play\(view, rng\)"),
        ({"ann.py": "import sys\nsys.exit(0)"}, r"cannot load .* exits as it is loaded.*ann\.py:2"),
        ({"ann.py": "import no_such"}, "pipx inject minepot no_such.*uv tool install.*--with no_such"),
        ({"ann/bot.toml": "command = " + "[" * 600 + "]" * 600}, "bot.toml: it is nested too deeply"),
        ({"ann/bot.toml": "a." * 20_000 + "a = 1"}, "bot.toml: it is nested too deeply"),
        ({"ann/bot.toml": 'command = "node bot.js"'}, "needs a list of words"),
        ({"ann/bot.toml": "command = []"}, "needs a list of words"),
        ({"ann/bot.toml": "command = [node]"}, "line 1"),
        ({"ann/bot.toml": 'command = ["node"]'.encode("utf-16")}, "not UTF-8"),
        ({"ann/bot.toml": r'command = ["a\u0000"]'}, "needs a list of words"),
        ({"ann/bot.toml": 'command = ["node bot.js"]'}, "Quote each word by itself"),
        ({"ann.zip": "no zip"}, "is not a zip: make it again"),
        ({"ann.zip": zipped({"bot.py": CODE}, ZIP_BZIP2)}, "unusual compression"),
        ({"ann.zip": zipped({"ann.zip": zipped({"bot.py": CODE})})}, "hand in a single .zip"),
    ],
)
def test_an_attempt_is_told_the_cause_and_the_remedy(hand_in, files, remedy):
    entry = hand_in(files)
    assert (is_attempt(entry), entry_name(entry)) == (True, "ann")
    with pytest.raises(ValueError, match=remedy):
        load_strategy(str(entry))


@posix_only
@pytest.mark.parametrize("command", ['["./run.sh"]', '["sh", "run.sh"]'])
def test_a_script_with_windows_line_ends_is_told_so(hand_in, command):
    entry = hand_in({"ann/bot.toml": f"command = {command}", "ann/run.sh": "#!/bin/sh\r\nexec true\r\n"})
    (entry / "run.sh").chmod(0o700)
    with pytest.raises(ValueError, match=r"run\.sh has Windows line ends"):
        load_strategy(str(entry))


def test_a_zip_has_limits_of_size_and_count(hand_in, tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "ZIP", evolve(zips.ZIP, mb=1))
    unlisted_folders = {f"{number}/a/b/c": "" for number in range(501)}
    for files in ({"bot.py": " " * 1_100_000}, dict.fromkeys(map(str, range(2_001)), ""), unlisted_folders):
        with pytest.raises(ValueError, match="is over 1 MB or 2,000 files and folders"):
            main_file(hand_in({"ann.zip": zipped(files)}))
    assert list(tmp_path.glob("unpacked/*/*")) == []


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "..\\out.py", "C:/out.py"])
def test_a_zip_that_points_outside_itself_is_refused(hand_in, tmp_path, name):
    with pytest.raises(ValueError, match="lies outside it"):
        main_file(hand_in({"ann.zip": zipped({"bot.py": CODE, name: ""})}))
    assert list(tmp_path.rglob("*.py")) == []


@posix_only
def test_a_link_or_an_absolute_name_in_a_zip_stays_inside_it(hand_in, tmp_path):
    link = ZipInfo("link")
    link.external_attr = 0o120777 << 16
    files = {"bot.py": CODE, link: str(tmp_path), str(tmp_path / "out.py"): ""}
    folder = main_file(hand_in({"ann.zip": zipped(files)})).parent
    assert (folder / "link").read_text() == str(tmp_path)
    assert not (tmp_path / "out.py").exists()


def test_a_damaged_zip_is_found_or_refused(hand_in):
    rng, whole, refused = Random(1), zipped({"ann/bot.py": CODE, "ann/é.txt": "1" * 99}), 0
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        try:
            assert main_file(hand_in({"ann.zip": bytes(damaged)})).read_text() == CODE
        except ValueError as error:
            refused += bool(str(error))
    assert 0 < refused < 300


@pytest.mark.parametrize(
    ("given", "folder"), [("ann", "ann"), ("ann/bot.py", "ann"), ("ann/bot.py:play", ".")]
)
def test_a_strategy_is_called_once_in_one_folder(hand_in, tmp_path, monkeypatch, given, folder):
    code = "def play():\n    print(file=open('calls', 'a'), flush=True)\n    open('weights.txt')"
    hand_in({"ann/bot.py": code, ("weights.txt" if folder == "ann" else "ann/weights.txt"): ""})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"weights\.txt"):
        load_strategy(given)()
    assert {file.parent: file.read_text() for file in tmp_path.rglob("calls")} == {tmp_path / folder: "\n"}
    assert Path.cwd() == tmp_path


def test_entries_of_one_file_name_each_pickle_their_own_class(hand_in):
    code = "from pickle import *\nclass Own: name = {!r}\ndef play(): return loads(dumps(Own())).name"
    ann, bob = (load_strategy(str(hand_in({f"{name}/bot.py": code.format(name)}))) for name in ("ann", "bob"))
    assert [ann(), bob(), ann()] == ["ann", "bob", "ann"]


def test_long_names_show_where_they_differ():
    names = [f"Alexandria Montgomery-{end}_submission" for end in ("Smith_1001", "Jones_1002")]
    names += ["computer-science-group-1", "computer-science-group-2", "ann", "Ann"]
    assert nicknames(names) == [
        *("Alexan…Smith_100", "Alexan…Jones_100"),
        *("comput…e-group-1", "comput…e-group-2"),
        *("ann", "Ann 2"),
    ]


def test_nicknames_are_distinct_and_the_server_changes_none():
    rng = Random(1)
    parts = ["a", "A", " ", " 2", "…", "王", "e\u0301", "\u200d", "👩‍🔬", "long-shared-start"]
    for _ in range(300):
        names = ["x" + "".join(rng.choices(parts, k=rng.randint(0, 5))) for _ in range(12)]
        fitted = nicknames(names)
        assert len(set(map(name_key, fitted))) == len(names)
        assert list(map(clean_nickname, fitted)) == fitted
