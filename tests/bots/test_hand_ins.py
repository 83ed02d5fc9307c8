"""A class as it is downloaded, and each entry's private copy."""

import os
import tempfile
from random import Random

import pytest

from minepot.bots.entries import folders
from minepot.bots.entries.copies import PrivateCopy
from minepot.bots.entries.hand_ins import hand_in_at, list_class
from tests.support.entries import PLAY, write_files, zipped
from tests.support.sockets import posix_only

MOODLE = {
    "Ida Lee_11_assignsubmission_file/mine.py": PLAY,
    "Ida Lee_11_assignsubmission_onlinetext/onlinetext.html": "",
    "Ida Lee_12_assignsubmission_file_/work.zip": zipped({"a/work.py": PLAY, "a/old.py": PLAY}),
    "Ida Lee_12_assignsubmission_onlinetext_/onlinetext.html": "",
    "李 雷_13_assignsubmission_file_my_bot.py": PLAY,
    "李 雷_13_assignsubmission_file_helper.py": "",
    "Text Only_14_assignsubmission_onlinetext/onlinetext.html": "",
}
FROM_MOODLE = {
    "Ida Lee (11)": "mine.py onlinetext.html",
    "Ida Lee (12)": "old.py work.py",
    "Text Only": "it holds no bot.py and no bot.toml: add one",
    "李 雷": "helper.py my_bot.py",
}
CANVAS = {
    "leeida_11_501_bot-2.py": PLAY,
    "leeida_11_502_my_helper-1.py": "",
    "leeida_11_503_level-1.txt": "",
    "leeida_LATE_12_504_ida-1.zip": zipped({"ida.py": PLAY, "old.py": PLAY}),
    "jose\u0301_15_507_bot.py": PLAY,  # with the accent apart, as macOS writes it
    "jose\u0301_15_508_helper-0f8fad5b-d9cb-469f-a165-70867728950e.py": "",
    "jose\u0301_15_509_table-1.csv.gz": "",
    "oneilbo_13_505_bot.py": PLAY,
    "oneilbo_13_506_bot-1.py": "",
    "onlytext_LATE_14_text.html": "",
}
FROM_CANVAS = {
    "leeida (11)": "bot.py level-1.txt level.txt my_helper.py",
    "leeida (12)": "ida.py old.py",
    "jose\u0301": "bot.py helper.py table-1.csv.gz table.csv.gz",
    "oneilbo": "bot-1.py bot.py",
    "onlytext": "text.html is not a .py file: save the code as text.py",
}


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    (tmp_path / "copies").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "copies"))
    return tmp_path / "copies"


def in_copy(hand_in):
    """Return the names in the folder that it would run in, or why it cannot run."""
    try:
        return " ".join(sorted(item.name for item in PrivateCopy(hand_in, None).prepare().folder.iterdir()))
    except ValueError as error:
        return str(error)


def listed(path, warn=print):
    return {hand_in.name: in_copy(hand_in) for hand_in in list_class(path, warn)}


@pytest.mark.parametrize(("files", "students"), [(MOODLE, FROM_MOODLE), (CANVAS, FROM_CANVAS)])
@pytest.mark.parametrize("form", ["zip", "zip/all.zip", "unzipped", "wrapped/all.zip", "wrapped", "inside"])
def test_a_download_gives_one_entry_for_each_student_however_it_lies(tmp_path, files, students, form):
    wrapped = {f"week 3/{name}": content for name, content in files.items()}
    from_a_mac = zipped(wrapped | {"__MACOSX/a": "", ".DS_Store": ""})
    write_files(tmp_path, {"zip/all.zip": zipped(files), "wrapped/all.zip": from_a_mac})
    write_files(tmp_path / "unzipped", files)
    write_files(tmp_path / "inside", wrapped)
    assert listed(tmp_path / form) == students
    assert {name: in_copy(hand_in_at(tmp_path / form / name)) for name in students} == students


@pytest.mark.parametrize(("files", "students"), [(MOODLE, FROM_MOODLE), (CANVAS, FROM_CANVAS)])
def test_a_stray_file_hides_no_download_and_data_files_make_none(tmp_path, files, students):
    own = {"cy/src/bot.py": PLAY, "cy/run_1_2024_a.txt": "", "cy/run_2_2024_a.txt": ""}
    write_files(tmp_path / "class", {"all.zip": zipped(files | {"late.py": PLAY}), **own})
    warnings = []
    assert listed(tmp_path / "class", warnings.append) == students | {"cy": "bot.py"}
    assert warnings[-1].startswith("skipped late.py in all.zip")


@pytest.mark.parametrize(("files", "students"), [(MOODLE, FROM_MOODLE), (CANVAS, FROM_CANVAS)])
@pytest.mark.parametrize("unzipped_in", [".", "all"])
def test_a_download_that_was_also_unzipped_counts_once(tmp_path, files, students, unzipped_in):
    write_files(tmp_path / "class", {"all.zip": zipped(files), "all (1).zip": zipped(files)})
    write_files(tmp_path / "class" / unzipped_in, files)
    assert listed(tmp_path / "class") == students


def test_a_student_whose_files_differ_between_downloads_is_named(tmp_path):
    first = {"ann_1_100_bot.py": PLAY, "bob_2_101_bot.py": PLAY}
    later = {"ann_1_100_bot.py": PLAY, "bob_LATE_2_102_bot-1.py": f"{PLAY}# better"}
    write_files(tmp_path / "class", {"a.zip": zipped(first), "b.zip": zipped(later)})
    warnings = []
    assert list(listed(tmp_path / "class", warnings.append)) == ["ann", "bob (2)", "bob (2) 2"]
    assert warnings[-1].startswith("bob is entered twice, as b.zip has other files")


@pytest.mark.parametrize("files", [MOODLE, CANVAS])
def test_no_student_plays_for_a_whole_download_that_lies_too_deep(tmp_path, files):
    beside_marks = {f"all/{name}": content for name, content in files.items()} | {"marks.csv": ""}
    deep = {"week 3/all.zip": zipped(files), "week 4.zip": zipped(beside_marks)}
    found = listed(write_files(tmp_path / "class", deep))
    assert [why.partition(":")[0] for why in found.values()] == ["it holds a whole class's download"] * 2


def test_a_zipped_class_is_that_class(tmp_path):
    files = {"class/ann.py": PLAY, "class/bob/main.py": PLAY, "class/_all.py": ""}
    write_files(tmp_path, {**files, "class.zip": zipped(files)})
    both = {"ann": "_all.py ann.py", "bob": "_all.py main.py"}
    assert listed(tmp_path / "class.zip") == listed(tmp_path / "class") == both


def test_a_copy_has_the_shared_modules_and_nothing_else_of_the_class(tmp_path):
    files = "_all.py _lib/__init__.py _late/cy.py _marks.csv bob/.git/HEAD bob/.venv/a bob/run_1_2024_a.txt"
    write_files(tmp_path / "class", dict.fromkeys(files.split(), "") | {"ann.py": PLAY, "bob/bot.py": PLAY})
    ann, bob = "_all.py _lib ann.py", "_all.py _lib bot.py run_1_2024_a.txt"
    assert listed(tmp_path / "class") == {"ann": ann, "bob": bob}
    assert in_copy(hand_in_at(tmp_path / "class/bob/bot.py")) == bob


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ({"a/" * 1_100 + "bot.py": PLAY}, "it has folders over 30 deep"),
        ({"work.zip": zipped({"a/" * 1_100 + "bot.py": PLAY})}, "work.zip has folders over 30 deep"),
        (
            {f"{number}/a/b/c/d": "" for number in range(4_001)},
            "it is over 200 MB or 20,000 files and folders",
        ),
        ({"../../out.py": PLAY}, "it holds"),
        ({"a": "", "a/b": ""}, "it cannot be unpacked"),
        ({"x" * 300: ""}, "it cannot be unpacked"),
    ],
)
def test_one_hand_in_of_a_download_cannot_stop_another(tmp_path, bad, why):
    files = {f"Bad_1_assignsubmission_file/{name}": content for name, content in bad.items()}
    write_files(tmp_path, {"all.zip": zipped(files | {"Good_2_assignsubmission_file/bot.py": PLAY})})
    found = listed(tmp_path / "all.zip")
    assert (found["Bad"][: len(why)], found["Good"]) == (why, "bot.py")


def test_a_zip_that_poses_as_a_download_takes_no_name_and_stops_nobody(tmp_path):
    crowd = zipped({f"x_{number}_100_bot.py": PLAY for number in range(300)})
    write_files(
        tmp_path / "class", {"ann.py": PLAY, "bob.zip": zipped({"ann_1_100_a.py": PLAY}), "cy.zip": crowd}
    )
    warnings = []
    assert listed(tmp_path / "class", warnings.append) == {
        "ann": "ann.py",
        "ann (1)": "a.py",
        "cy": "its 300 hand-ins would make over 200 entries: split it",
    }
    assert warnings == ["bob.zip is a class's download, with 1 hand-in"]


def test_a_damaged_download_is_listed_or_refused(tmp_path):
    rng, whole, counts = Random(1), zipped(MOODLE), set()
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        counts.add(len(listed(write_files(tmp_path / "class", {"all.zip": bytes(damaged)}))))
    assert min(counts) == 1  # the zip itself, which sits out
    assert len(FROM_MOODLE) in counts


@posix_only
def test_no_link_brings_a_file_in_or_lets_a_change_out(tmp_path):
    home = write_files(
        tmp_path / "class", {f"{name}/bot.py": PLAY for name in ("ann", "inside", "hard", "out")}
    )
    (home / "out/peek").symlink_to("../ann/bot.py")
    (home / "loose.py").symlink_to("ann/bot.py")
    (home / "_shared.py").symlink_to("ann/bot.py")
    (home / "inside/same").symlink_to(home / "inside/bot.py")
    (home / "inside/here").symlink_to(".")
    os.mkfifo(home / "inside/pipe")
    (home / "hard/same").hardlink_to(home / "hard/bot.py")
    found = listed(home)
    assert (found["ann"], found["inside"]) == ("bot.py", "bot.py here same")
    assert found["out"].startswith("peek is a link that leads out")
    assert found["loose"].startswith("loose.py is a link that leads out")
    for name in ("inside", "hard"):
        (PrivateCopy(hand_in_at(home / name), None).prepare().folder / "same").write_text("changed")
        assert (home / name / "bot.py").read_text() == PLAY


def test_a_folder_has_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "FOLDER", folders.Bounds(mb=1, items=40))
    files = {
        "big/a": " " * 1_100_000,
        "deep/" + "a/" * 31 + "b": "",
        **{f"many/{n}/a": "" for n in range(21)},
    }
    too_much = "it is over 1 MB or 40 files and folders"
    found = {
        name: why.partition(":")[0] for name, why in listed(write_files(tmp_path / "class", files)).items()
    }
    assert found == {"big": too_much, "deep": "it has folders over 30 deep", "many": too_much}


@posix_only
def test_a_copy_is_removed_whatever_its_entry_left_there(copies, monkeypatch):
    folder = folders.temporary_folder()
    monkeypatch.chdir(folder)
    for _ in range(1_500):
        os.mkdir("abc")  # noqa: PTH102
        os.chdir("abc")
    os.chdir(copies)
    (folder / "abc").chmod(0)
    folders.remove(folder)
    assert list(copies.iterdir()) == []
