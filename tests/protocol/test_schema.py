"""The schema, read by a validator that is not ours."""

import json
import subprocess
from collections import defaultdict
from contextlib import nullcontext
from typing import get_args

import attrs
import pytest
from jsonschema import Draft202012Validator

from minepot.harness.children import minepot_command
from minepot.protocol import DecodeError, decode_event, decode_request, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.settings import RANGES, Settings
from minepot.server.room.setup import Setup
from tests.simulation import peer
from tests.simulation.simulation import simulate
from tools.schema import MEANINGS, ROOT, generated_files

SCHEMA = json.loads((ROOT / "protocol/schema.json").read_text("utf-8"))
REQUEST, EVENT = (
    Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{name}"})
    for name in ("Request", "Event")
)
# These suit every required field of a request.
SAMPLES = {int: 1, str: "Ann", bool: True, requests.Span: "season"}


def decodes(message):
    try:
        decode_request(json.dumps(message).encode())
    except DecodeError:
        return False
    return True


def test_the_generated_files_are_fresh():
    stale = [path.name for path, text in generated_files().items() if path.read_text("utf-8") != text]
    assert not stale, "run `make schema`"


def test_no_description_is_left_over():
    shapes = SCHEMA["$defs"]
    fields = {(name, field) for name, shape in shapes.items() for field in shape.get("properties", ())}
    assert MEANINGS["fields"].keys() <= {key for name, field in fields for key in (field, f"{name}.{field}")}
    assert MEANINGS["about"].keys() == {"schema", *shapes}


def test_the_command_prints_a_valid_schema():
    printed = json.loads(subprocess.check_output(minepot_command("schema")))
    Draft202012Validator.check_schema(printed)
    assert printed == SCHEMA


@pytest.mark.parametrize("kind", get_args(requests.Request))
def test_it_agrees_with_the_codec_on_what_may_be_absent_null_or_unknown(kind):
    fields = attrs.fields(kind)
    least = {"type": kind.type} | {
        each.name: SAMPLES[each.type] for each in fields if each.default is attrs.NOTHING
    }
    assert REQUEST.is_valid(least)
    variants = [least | {"colour": [1]}, least | {"type": "dance"}]
    variants += [{name: least[name] for name in least if name != absent} for absent in least]
    variants += [least | {each.name: value} for each in fields for value in (None, {}, 1.5, [1], True)]
    assert [each for each in variants if REQUEST.is_valid(each) != decodes(each)] == []


@pytest.mark.parametrize("name", [*RANGES, "auto_start"])
def test_a_setting_s_range_is_the_server_s(name):
    def accepted(value):
        try:
            Setup(Settings()).configured(requests.Configure(**{name: value}), allow_layout=False)
        except Refusal:
            return False
        return True

    values = [edge + step for edge in RANGES.get(name, (0, 2)) for step in (-1, 0, 1)]
    assert [REQUEST.is_valid({"type": "configure", name: each}) for each in values] == list(
        map(accepted, values)
    )


@pytest.mark.parametrize(
    "layout", [["o*", ".."], [], ["o*"], ["o", "*"], ["o*", ".x"], ["o*", *[".."] * 999]]
)
def test_a_layout_s_shape_is_the_server_s(layout):
    is_valid = REQUEST.is_valid({"type": "configure", "layout": layout})
    with nullcontext() if is_valid else pytest.raises(Refusal):
        Setup(Settings()).configured(requests.Configure(layout=tuple(layout)), allow_layout=True)


def test_a_later_server_may_add_codes_and_fields():
    assert EVENT.is_valid({"type": "bye", "code": "eclipse", "message": "", "moon": 1})
    assert not EVENT.is_valid({"type": "bye", "message": ""})


def test_the_simulation_s_traffic_is_valid(monkeypatch):
    heard, sent, request = defaultdict(set), [], peer.Peer.request

    def hear(line):
        event = decode_event(line)
        heard[event.type].add(line)
        return event

    def say(self, type, **fields):
        sent.append(json.loads(json.dumps({"type": type, **fields})))
        return request(self, type, **fields)

    monkeypatch.setattr(peer, "decode_event", hear)
    monkeypatch.setattr(peer.Peer, "request", say)
    seeds = iter(range(30))
    while not {"welcome", "reveal", "standings", "review", "odds", "kicked", "error", "bye"} <= heard.keys():
        simulate(next(seeds), 800)
    for line in set().union(*heard.values()):
        EVENT.validate(json.loads(line))
    valid = list(filter(REQUEST.is_valid, sent))
    assert [each for each in valid if not decodes(each)] == []
    assert len(valid) > 0.8 * len(sent)  # its clients also ask for what is out of range
