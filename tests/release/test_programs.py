"""What was written against d5e564c keeps working. The pytest plugin runs its example scripts."""

import pytest

from tests.release import surface
from tests.release.surface import FROZEN, frozen, without_additions


@pytest.fixture(scope="module")
def api():
    return {path: surface.describe(member) for path, member in surface.public_objects().items()}


def new_requirements(now, released):
    return [name for name in now if name not in released and not now[name].get("optional")]


def test_every_public_name_and_signature_stands(api):
    released = frozen("api.json")
    assert without_additions(api, released) == released


def test_every_new_parameter_is_optional(api):
    for path, released in frozen("api.json").items():
        if "parameters" in released:
            assert new_requirements(api[path]["parameters"], released["parameters"]) == [], path


@pytest.mark.parametrize("command", surface.COMMANDS)
def test_every_flag_stands_and_every_new_one_is_optional(command):
    now, released = surface.describe_command(command), frozen("commands.json")[command]
    assert without_additions(now, released) == released
    assert new_requirements(now, released) == []


@pytest.mark.parametrize("command", surface.JSON_COMMANDS)
def test_json_outputs_keep_their_shape(command):
    now = surface.shape(surface.run_for_json(command, *surface.JSON_COMMANDS[command].split()))
    released = frozen("outputs.json")[command]
    assert without_additions(now, released) == released


def test_role_and_reason_have_gained_no_value():
    assert surface.closed_sets() == frozen("closed-sets.json")


def test_the_example_bot_plays():
    strategy = f"{FROZEN / 'examples' / 'corner_bot.py'}:near_the_corner"
    seats = ("--strategy", strategy, "--strategy", "random")
    scores = surface.run_for_json("arena", *seats, "--matches", 1, "--processes", 1)
    assert {score["strategy"] for score in scores} == {strategy, "random"}


@pytest.mark.parametrize("name", ["a-match", "the-rest"])
def test_the_protocol_says_what_it_said(name):
    api, released = frozen("api.json"), frozen(f"transcript-{name}.json")
    known_types = [api[path]["value"] for path in api if path.endswith(".type") and ".events." in path]
    now = surface.converse([step["step"] for step in released])
    for step in now:
        step["events"] = [event for event in step["events"] if event["type"] in known_types]
    assert without_additions(now, released) == released
