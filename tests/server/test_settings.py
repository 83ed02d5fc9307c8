import re
from pathlib import Path
from random import Random

import pytest
from attrs import evolve, fields_dict
from hypothesis import given
from hypothesis import strategies as st

from minepot.cli.serve import command as serve
from minepot.harness.script.settings import SETTINGS
from minepot.protocol import Settings
from minepot.protocol.requests import Configure
from minepot.server.ops import room_log
from minepot.server.ops.options import RoomOptions, load_options
from minepot.server.room.setup import Setup
from minepot.server.storage.records import SettingsRecord
from tests.support.memory import LAYOUT, World

ROOT = Path(__file__).parents[2]
DEFAULTS = {
    "rows": 9,
    "cols": 9,
    "mines": 27,
    "match_ms": 180_000,
    "round_ms": 20_000,
    "hold_ms": 3_000,
    "odds": False,
    "auto_start": 0,
    "fixed": False,
    "gather_ms": 0,
    "drop_in": False,
    "idle_rounds": 0,
    "tiebreak": False,
}
FIXED = {"rows": 3, "cols": 5, "mines": 3, "fixed": True}


@pytest.mark.parametrize(
    ("requests", "changed"),
    [
        ([{}], {}),
        ([{"fixed": True, "rows": None}], {}),
        ([{"size": "medium"}], {"rows": 16, "cols": 16, "mines": 85, "match_ms": 360_000}),
        (
            [{"size": "large", "mines": 5, "match_ms": 100}],
            {"rows": 20, "cols": 20, "mines": 5, "match_ms": 100},
        ),
        ([{"rows": 2, "cols": 2}], {"rows": 2, "cols": 2, "mines": 1}),
        ([{"rows": 4, "cols": 5}], {"rows": 4, "cols": 5, "mines": 7}),
        ([{"mines": 80}, {"odds": True, "hold_ms": 0}], {"mines": 80, "odds": True, "hold_ms": 0}),
        ([{"mines": 80}, {"rows": 100}], {"rows": 100, "mines": 300}),
        ([{"layout": LAYOUT}, {"round_ms": 50}], {**FIXED, "round_ms": 50}),
        ([{"layout": LAYOUT}, {"mines": 4}], {**FIXED, "mines": 4, "fixed": False}),
        ([{"layout": LAYOUT}, {"size": "small"}], {}),
    ],
)
def test_configure_changes_only_what_it_names(world, requests, changed):
    host, guest = world.join(), world.join()
    for fields in requests:
        host.do("configure", **fields)
    assert guest.last("settings") == {"type": "settings", "settings": DEFAULTS | changed}


@pytest.mark.parametrize(
    "fields",
    [
        *[{name: value} for name in ("rows", "cols") for value in (1, 101, -5, 2**62)],
        *[{"mines": value} for value in (0, 81)],
        *[{"match_ms": value} for value in (99, 86_400_001)],
        *[{"round_ms": value} for value in (49, 600_001)],
        *[{"hold_ms": value} for value in (-1, 60_001)],
        *[{"auto_start": value} for value in (-1, 1)],
        *[{"size": value} for value in ("huge", "")],
        *[
            {"layout": rows}
            for rows in ([], ["o*"], ["o*", "."], ["o*", ".o"], [".*", ".."], ["o.", ".."], ["o*", ".x"])
        ],
        *[
            {"layout": LAYOUT, name: value}
            for name, value in (("rows", 3), ("cols", 5), ("mines", 3), ("size", "small"))
        ],
    ],
    ids=str,
)
def test_values_out_of_range_are_refused(world, fields):
    assert world.join().refusal("configure", **fields) == "bad_settings"


@given(rows=st.integers(2, 12), cols=st.integers(2, 12), density=st.floats(0, 1), seed=st.integers())
def test_the_opening_is_safe_and_a_zero_wherever_there_is_one(rows, cols, density, seed):
    mines = 1 + round(density * (rows * cols - 2))
    board, opening = Setup(Settings(rows, cols, mines)).deal(Random(seed))
    assert board.solution.count("*") == mines
    assert board.solution[opening] == "0" if "0" in board.solution else board.solution[opening] != "*"


def test_every_place_that_lists_the_settings_has_them_all():
    """A new setting needs an entry in each. Only a layout makes a board `fixed`, so nobody sets that."""
    names = set(fields_dict(Settings)) - {"fixed"}
    typed = {name.removesuffix("_ms") for name in names}  # people write durations
    assert set(fields_dict(Configure)) - {"id", "size", "layout"} == names
    assert set(fields_dict(SettingsRecord)) == names
    assert set(SETTINGS) == typed
    assert set(fields_dict(RoomOptions)) - {"size", "gather_ms", "password", "bots", "hosted"} == typed
    assert typed <= {option.name for option in serve.params}
    assert typed <= set(re.findall(r"^(?:# )?(\w+) = ", (ROOT / "deploy/minepot.toml").read_text(), re.M))
    documented = re.search(r"^\| Settings \|.*", (ROOT / "docs/protocol.md").read_text("utf-8"), re.M)[0]
    assert set(re.findall(r"`(\w+)`", documented)) == names | {"fixed"}


@pytest.mark.parametrize("name", sorted(set(fields_dict(Settings)) - {"fixed"}))
def test_each_setting_goes_from_the_operator_to_the_room_and_its_log(name):
    usual = getattr(Settings(), name)
    value = True if usual is False else usual + 2
    _, config = load_options(None, {name.removesuffix("_ms"): value})
    assert getattr(World(settings=config.settings).join().view.settings, name) == value
    assert room_log._settings(evolve(Settings(), **{name: value})) != room_log._settings(Settings())
