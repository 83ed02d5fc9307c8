"""What was written against a release keeps working. The pytest plugin runs each release's example scripts."""

import pytest

from tests.release import surface
from tests.release.surface import FIRST, RELEASES, SECOND, frozen, without_additions
from tests.support.programs import program


def each_key_of(file):
    """Parameters for each release, and each key of its file."""
    return [
        pytest.param(key, released, id=f"{release.name} {key}")
        for release in RELEASES
        for key, released in frozen(release, file).items()
    ]


@pytest.fixture(scope="module")
def api():
    return {path: surface.describe(member) for path, member in surface.public_objects().items()}


def new_requirements(now, released):
    return [name for name in now if name not in released and not now[name].get("optional")]


def test_every_public_name_and_signature_stands(api, release):
    released = frozen(release, "api.json")
    assert without_additions(api, released) == released


def test_every_new_parameter_is_optional(api, release):
    for path, released in frozen(release, "api.json").items():
        if "parameters" in released:
            assert new_requirements(api[path]["parameters"], released["parameters"]) == [], path


@pytest.mark.parametrize(("command", "released"), each_key_of("commands.json"))
def test_every_flag_stands_and_every_new_one_is_optional(command, released):
    now = surface.describe_command(command)
    assert without_additions(now, released) == released
    assert new_requirements(now, released) == []


@pytest.mark.parametrize(("command", "released"), each_key_of("outputs.json"))
def test_json_outputs_keep_their_shape(command, released):
    assert without_additions(surface.output_shape(command), released) == released


def test_entries_get_their_turns_and_a_contest_leaves_its_files():
    program("node")
    released = frozen(SECOND, "contest.json")
    assert without_additions(surface.contest_surface(), released) == released


def test_role_and_reason_have_gained_no_value(release):
    assert surface.closed_sets() == frozen(release, "closed-sets.json")


def test_the_example_bot_plays():
    bot = "examples/corner_bot.py"
    assert len({(release / bot).read_bytes() for release in RELEASES}) == 1
    strategy = f"{FIRST / bot}:near_the_corner"
    seats = ("--strategy", strategy, "--strategy", "random")
    scores = surface.run_for_json("arena", *seats, "--matches", 1, "--processes", 1)
    assert {score["strategy"] for score in scores} == {strategy, "random"}


@pytest.mark.parametrize(
    "file",
    [file for release in RELEASES for file in sorted(release.glob("transcript-*.json"))],
    ids=lambda file: f"{file.parent.name} {file.stem}",
)
def test_the_protocol_says_what_it_said(file):
    api, released = frozen(file.parent, "api.json"), frozen(file.parent, file.name)
    known_types = [api[path]["value"] for path in api if path.endswith(".type") and ".events." in path]
    now = surface.converse([step["step"] for step in released])
    for step in now:
        # The one change: a ban is now followed by `access`, which gives the number of bans.
        expected = set(known_types) - {"access"} if '"ban":true' in step["step"] else known_types
        step["events"] = [event for event in step["events"] if event["type"] in expected]
    assert without_additions(now, released) == released
