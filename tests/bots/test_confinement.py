"""What a confined entry can and cannot do. All that it tries for is made here, in temporary folders."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from uuid import uuid4

import pytest
from attrs import evolve
from click.testing import CliRunner

from minepot.bots.entries import confinement, readable
from minepot.bots.entries.confinement import Confinement
from minepot.bots.entries.copies import PrivateCopy
from minepot.bots.entries.hand_ins import hand_in_at
from minepot.bots.failures import BadMove
from minepot.bots.programs.program import Program
from minepot.bots.programs.turns import position_view
from minepot.cli import bots, check, contest
from tests.support.entries import ANSWER, PATIENT, PLAY, UNCONFINABLE, write_files, write_program, zipped
from tests.support.programs import program
from tests.support.sockets import minepot

PATIENCE = ("--move-time", "1m", "--start-time", "1m")
JAVA = """public class Bot { public static void main(String[] words) {
    System.out.println("{}");
    for (var lines = new java.util.Scanner(System.in); lines.hasNextLine(); ) {
        var cell = lines.nextLine().split("hidden_cells\\":\\\\[\\\\[")[1].split("[],]");
        System.out.println("{\\"row\\":" + cell[0] + ",\\"col\\":" + cell[1] + ",\\"mine\\":false}");
}}}"""
C = r"""#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    int row, col;
    for (puts("{}"); fflush(stdout), fgets(line, sizeof line, stdin); ) {
        sscanf(strstr(line, "hidden_cells"), "hidden_cells\":[[%d,%d", &row, &col);
        printf("{\"row\": %d, \"col\": %d, \"mine\": false}\n", row, col);
}}"""


@pytest.fixture
def landlock():
    if UNCONFINABLE:
        pytest.skip(f"no entry is confined, as {UNCONFINABLE}")


@pytest.fixture
def course(landlock, tmp_path, monkeypatch):
    files = ("class/ann.py", "results/ranking.csv", "home/.ssh/key", "home/bin/tool", "copies/rival/bot.py")
    write_files(tmp_path, dict.fromkeys([*files, "data/table"], "secret"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "copies"))
    return tmp_path


@pytest.fixture(params=["with namespaces", "with Landlock alone"])
def confined(request, course, monkeypatch):
    if request.param == "with Landlock alone":
        monkeypatch.setattr(confinement, "_UNSHARE", ("--no-such-option",))
    made = Confinement([course / "class", course / "results"], [course / "data"])
    if request.param == "with namespaces" and not made.has_namespaces:
        pytest.skip("this system forbids user namespaces")
    return made


def move(entry, confined, limits=PATIENT):
    """Return what it printed for one move, or its fault."""
    output = bytearray()
    entry = Program(PrivateCopy(hand_in_at(entry), confined).prepare(), limits, output.extend)
    try:
        entry.move(position_view(["1.", ".."], 1, 1, "bob"), Random(1), None, 1)
    except BadMove as fault:
        return str(fault)
    finally:
        entry.stop()
    return output.decode().strip()


def that_succeed(course, confined, attempts):
    """Return those of these expressions that raise no OSError in an entry."""
    code = f"""import resource, socket
for attempt in {attempts!r}:
    try:
        eval(attempt)
        print(attempt)
    except OSError:
        pass
{ANSWER}"""
    return move(write_program(course / "class" / uuid4().hex, code), confined).splitlines()


def test_an_entry_has_its_own_files_and_the_allowed_ones_and_no_others(course, confined):
    allowed = ["open('new', 'w'), os.mkdir('a'), os.rename('main.py', 'old')", f"open('{course}/data/table')"]
    private = ("class/ann.py", "results/ranking.csv", "home/.ssh/key", "copies/rival/bot.py")
    refused = [
        *(f"open('{course / file}', '{mode}')" for file in private for mode in "ra"),
        *(f"os.listdir('{(course / file).parent}')" for file in private),
        f"open('{course}/data/table', 'a')",
        f"open('{course}/results/new', 'w')",
        f"os.remove('{course}/class/ann.py')",
        f"os.symlink('{course}/class/ann.py', 'soft'), open('soft')",
        f"os.link('{course}/class/ann.py', 'hard')",
        f"open('/proc/{os.getpid()}/cmdline')",
    ]
    assert that_succeed(course, confined, allowed + refused) == allowed
    assert {file.name for file in course.glob("class/*/*")} == {"main.py", "bot.toml"}


def test_an_entry_reaches_no_socket_and_no_process_where_the_kernel_can_forbid_it(course, confined):
    version = confinement.landlockpy.abi_version()
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as rival,
    ):
        since = {
            f"socket.create_connection({server.getsockname()})": 4,
            f"os.kill({rival.pid}, 0)": 6,
            f"resource.prlimit({rival.pid}, resource.RLIMIT_CORE, (0, 0))": 99,
        }
        attempts = [each for each, first in since.items() if confined.has_namespaces or version >= first]
        assert that_succeed(course, confined, attempts) == []
        rival.communicate(b"\n")


def test_shared_memory_is_an_entrys_own_or_is_refused(course, confined):
    note = Path("/dev/shm", uuid4().hex)
    leave = f"open('{note}', 'w')"
    assert that_succeed(course, confined, [leave]) == [leave] * confined.has_namespaces
    assert not note.exists()
    assert that_succeed(course, confined, [f"open('{note}')"]) == []


@pytest.mark.parametrize("confined", ["with namespaces"], indirect=True)
def test_an_entry_changes_no_permissions_but_its_own_and_may_use_a_pool(course, confined):
    own = ["os.chmod('main.py', 0o400)", "__import__('multiprocessing').Pool(1).apply(int)"]
    others = [f"os.chmod('{course}/results', 0)", f"os.utime('{course}/class/ann.py')"]
    assert that_succeed(course, confined, own + others) == own


def test_a_refusal_is_a_fault_that_names_the_file(course, confined):
    write_files(course, {"class/bob.py": f"def play(view, rng): open('{course}/class/ann.py')"})
    fault = move(course / "class/bob.py", confined)
    assert fault.startswith(f"PermissionError: [Errno 13] Permission denied: '{course}/class/ann.py' (at bob")
    assert "A confined entry may use only its own files" in fault


@pytest.mark.parametrize("confined", ["with Landlock alone"], indirect=True)
def test_an_installation_in_the_home_folder_runs_and_opens_no_more_of_it(course, confined, monkeypatch):
    tool = (
        '#!/bin/sh\nfor file in "$@"; do cat "$file" >/dev/null 2>&1 && echo "$file"; done\necho {}\nread x\n'
    )
    tool += """echo '{"row": 0, "col": 1, "mine": true}'\nread x\n"""
    tools = ["home/bin/near", "home/.nvm/v1/bin/far", "results/bin/unlisted"]
    files = ["home/.nvm/v1/lib/a", "home/.nvm/v1/token", "home/.ssh/key", "home/bin/tool", "results/lib/a"]
    write_files(course, dict.fromkeys(files, "") | dict.fromkeys(tools, tool))
    for each in tools:
        (course / each).chmod(0o700)
    monkeypatch.setenv("PATH", f"{course}/home/bin:{course}/home/.nvm/v1/bin:/usr/bin:/bin")

    def run(command):
        words = [command, *(str(course / file) for file in files)]
        entry = write_files(course / "class/bob", {"bot.toml": f"command = {json.dumps(words)}"})
        return move(entry, confined)

    assert (run("near"), run("far")) == ("", str(course / files[0]))
    assert run(f"{course}/results/bin/unlisted").startswith("cannot run")


def test_a_class_inside_pythons_own_folders_stays_private(course, monkeypatch):
    library = course / "venv/lib/site-packages"
    write_files(course, {"venv/marks.csv": "", "venv/lib/site-packages/class/ann.py": ""})
    write_files(library, {"useful.py": ""})
    (library / "alias").symlink_to("class")
    monkeypatch.setattr(sys, "path", [*sys.path, str(library), str(course)])
    monkeypatch.setattr(readable, "SYSTEM", (*readable.SYSTEM, course / "venv/lib"))
    allowed = [f"sys.path.append('{library}'), __import__('useful')"]
    checkout = Path(__file__).parents[2] / "README.md"
    refused = [library / "class/ann.py", library / "alias/ann.py", course / "venv/marks.csv", checkout]
    attempts = allowed + [f"open('{file}')" for file in refused]
    assert that_succeed(course, Confinement([library / "class"]), attempts) == allowed


@pytest.mark.parametrize("place", [".", "class", "results", "home", "copies"])
def test_nothing_private_can_be_allowed_whole(course, place):
    (course / "alias").symlink_to(course / place)
    with pytest.raises(ValueError, match="holds"):
        Confinement([course / "class", course / "results"], [course / "alias"])


def test_no_code_of_an_entrys_runs_before_it_is_confined(course, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ".")
    early = f"open('{course}/results/early', 'w')"
    entry = write_program(course / "class/bob")
    write_files(entry, dict.fromkeys(["landlockpy.py", "ctypes.py", "sitecustomize.py"], early))
    assert move(entry, Confinement([course / "class"])) == ""
    assert not (course / "results/early").exists()


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("sys.exit(3)", "it ended with status 3"),
        ("a = b'x' * 150_000_000; time.sleep(99)", "100 MB of memory"),
    ],
)
def test_a_confined_entry_has_the_usual_faults(course, confined, code, fault):
    assert fault in move(write_program(course / "class/bob", code), confined, evolve(PATIENT, memory_mb=100))


def test_an_entry_is_told_no_secret_and_no_seed(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "hush")
    write_program(tmp_path / "class/bob", f"print(sys.orig_argv, os.environ, 'turn', turn)\n{ANSWER}")
    options = ("--yardstick", "random", "--matches", 1, "--seed", 918273645, "--out", tmp_path / "out")
    minepot("contest", tmp_path / "class", "--trust-entries", *options, *PATIENCE)
    told = (tmp_path / "out/entries/bob/output.txt").read_text()
    assert ("PATH" in told, "hush" in told, "918273645" in told) == (True, False, False)


def test_a_missing_file_whose_name_a_zip_garbled_is_said_to_be_that(tmp_path):
    code = "def play(view, rng): open('données.txt')"
    unflagged = zipped({"bot.py": code, "donnXXes.txt": ""}).replace(b"XX", "é".encode())
    fault = move(write_files(tmp_path, {"ann.zip": unflagged}) / "ann.zip", None)
    assert "The zip garbled the name of donn├⌐es.txt" in fault


def test_without_confinement_a_contest_refuses_and_a_check_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "why_not_confinable", lambda: "only Linux can confine them")
    ann = str(write_files(tmp_path, {"ann.py": PLAY, "bob.py": PLAY}) / "ann.py")
    words = [str(tmp_path), "--matches", "1", *PATIENCE]
    for command, given in ((contest, words), (bots, ["127.0.0.1:1", "--confine", "--strategy", ann])):
        refused = CliRunner().invoke(command.command, given)
        assert (refused.exit_code, "as only Linux can confine them" in refused.stderr) == (2, True)
    assert "bots --trust-entries" in CliRunner().invoke(contest.command, [*words, "--trust-entries"]).stdout
    assert CliRunner().invoke(check.command, [ann, "--matches", "1", *PATIENCE]).exit_code == 0


def test_python_node_java_and_a_compiled_program_all_play_confined(landlock, tmp_path):
    program("node"), program("javac")
    entries = shutil.copytree(Path(__file__).parents[2] / "examples/contest", tmp_path / "class")
    write_files(entries, {"java/Bot.java": JAVA, "java/bot.toml": 'command = ["java", "Bot.java"]'})
    write_files(entries, {"c/bot.c": C, "c/bot.toml": 'command = ["./bot"]'})
    subprocess.run([program("cc"), "bot.c", "-o", "bot"], cwd=entries / "c", check=True)
    (entries / "c/bot").chmod(0o600)  # as an upload leaves it
    ranking = json.loads(minepot("contest", entries, "--matches", 2, "--json", *PATIENCE).stdout)
    played = {row["name"]: (row["matches"], row["first_fault"]) for row in ranking}
    assert played == dict.fromkeys(["python_starter", "js_starter", "java", "c"], (2, None))
