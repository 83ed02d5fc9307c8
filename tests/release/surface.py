"""What programs can see of whichever Minepot is installed. It must also run on the last release."""

import inspect
import json
import subprocess
import sys
import tempfile
from enum import Enum
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import get_args

FIRST, SECOND = RELEASES = [Path(__file__).parent / commit for commit in ("d5e564c", "555ed4f")]

PACKAGES = ("bots", "cli", "engine", "harness", "protocol")
JSON_COMMANDS = {
    "arena": "--strategy random --strategy casual --matches 2 --seed 1 --processes 1",
    "load": "--rooms 1 --players 2 --ramp 10ms --duration 1s --think 10ms --hold 0 --processes 1",
    "odds": "- --mines 3",
    "review": "examples/first-match.match",
    "solve": "--solver single --level easy --games 2 --seed 1 --processes 1",
}
PATIENT = ("--move-time", "1m", "--start-time", "1m")
POSITION = "? ? ? ?\n1 2 ? ?\n"


def frozen(release, name):
    return json.loads((release / name).read_text("utf-8"))


def without_additions(now, released):
    """`now`, without the fields that `released` lacks: what a program that ignores new ones reads."""
    if isinstance(now, dict) and isinstance(released, dict):
        return {name: without_additions(now[name], released[name]) for name in released if name in now}
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return [without_additions(*pair) for pair in zip(now, released, strict=True)]
    return now


def public_objects():
    """Each `__all__` name, the classes of the modules among them, and the members of all those classes."""
    found = {}
    for package in PACKAGES:
        module = import_module(f"minepot.{package}")
        found |= {f"{package}.{name}": getattr(module, name) for name in module.__all__}
    for path, module in list(found.items()):
        if inspect.ismodule(module):
            classes = _public_members(module, inspect.isclass)
            found |= {f"{path}.{name}": kind for name, kind in classes if kind.__module__ == module.__name__}
    for path, kind in list(found.items()):
        if inspect.isclass(kind):
            ours = [base for base in kind.__mro__ if base.__module__.startswith("minepot")]
            for name, member in _public_members(kind):
                if any(name in vars(base) for base in ours):
                    found[f"{path}.{name}"] = member
    for path, instance in _instances().items():
        found |= {f"{path}.{name}": None for name in getattr(instance, "__dict__", ()) if name[0] != "_"}
    return found


def _public_members(owner, wanted=None):
    return [(name, member) for name, member in inspect.getmembers(owner, wanted) if name[0] != "_"]


def _instances():
    """Of the classes whose attributes exist only once `__init__` has run."""
    from twisted.internet.testing import MemoryReactorClock

    from minepot import engine, harness, protocol

    return {
        "engine.SoloGame": engine.SoloGame(engine.LEVELS["easy"]),
        "harness.Table": harness.Table(),
        "protocol.Client": protocol.Client(MemoryReactorClock(), protocol.Address()),
        "protocol.ConnectionFailed": protocol.ConnectionFailed(protocol.Closed("lost", "")),
        "protocol.DecodeError": protocol.DecodeError(""),
        "protocol.RoomView": protocol.RoomView(),
    }


def describe(member):
    if isinstance(member, Enum):
        return {"value": member.value}
    if isinstance(member, str):
        return {"value": member}
    if inspect.isclass(member) and issubclass(member, Exception):
        return {"caught_as": {base.__name__: True for base in member.__mro__[:-3]}}
    if inspect.isclass(member) and issubclass(member, Enum):
        return {}
    if not callable(member):
        return {}
    parameters = inspect.signature(member).parameters.values()
    return {"parameters": {each.name: _parameter(each, place) for place, each in enumerate(parameters)}}


def _parameter(parameter, place):
    described = {}
    if parameter.kind is not parameter.KEYWORD_ONLY:
        described["place"] = place
    if parameter.default is not parameter.empty:
        described["optional"] = True
    if isinstance(parameter.default, str | int | float | None):
        described["default"] = parameter.default
    return described


def find_command(name):
    module, _, subcommand = name.partition(" ")
    command = import_module(f"minepot.cli.{module}").command
    return command.commands[subcommand] if subcommand else command


def describe_command(name):
    """Its options by flag, and its arguments by place. A subcommand is named as in `admin ban`."""
    described = {}
    parameters = find_command(name).to_info_dict(_context())["params"]
    arguments = [each for each in parameters if each["param_type_name"] == "argument"]
    for each in parameters:
        facts = {fact: each[fact] for fact in ("is_flag", "multiple", "nargs", "envvar") if each.get(fact)}
        if not each["required"]:
            facts["optional"] = True
        default = each["default"]
        if isinstance(default, tuple | list) and len(default) == 1:  # a flag that may now be repeated
            (default,) = default
        if isinstance(default, str | int) and not each.get("is_flag"):
            facts["default"] = default
        if "choices" in each["type"]:
            facts["choices"] = dict.fromkeys(each["type"]["choices"], True)
        if each in arguments:
            described[f"argument {arguments.index(each) + 1}"] = facts
        else:
            described |= dict.fromkeys(each["opts"] + each["secondary_opts"], facts)
    return described


def _context():
    import click

    return click.Context(click.Command("minepot"))


def closed_sets():
    """The fields whose unknown values the release's clients take for a broken server."""
    from minepot.protocol import events

    return {"role": list(get_args(events.Role)), "reason": list(get_args(events.EndReason))}


def run_for_json(*arguments):
    command = [sys.executable, "-P", "-m", "minepot.cli", *map(str, arguments), "--json"]
    result = subprocess.run(
        command, input=POSITION, capture_output=True, encoding="utf-8", timeout=120, cwd=SECOND
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@cache
def output_shape(command):
    output = run_for_json(command, *JSON_COMMANDS[command].split())
    if command == "load":
        output["warnings"].clear()  # it has some only when the machine is busy
    return shape(output)


def contest_surface():
    """What a contest of the release's starters and of `echo`, which prints its turns, gives to programs."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "results")
        ranking = run_for_json(
            "contest", "examples/contest", "--matches", 1, "--seed", 1, "--out", out, *PATIENT
        )
        printed = (out / "entries" / "echo" / "output.txt").read_text("utf-8").splitlines()
        turns = [json.loads(line.removeprefix("heard ")) for line in printed if line.startswith("heard ")]
        header = (out / "entries" / "echo" / "matches.csv").read_text("utf-8-sig").splitlines()[0]
        return {
            "ranking": shape(ranking),
            "faults": {entry["name"]: entry["faults"] for entry in ranking},
            "files": {file.relative_to(out).as_posix(): True for file in out.rglob("*.*")},
            "columns": {name: place for place, name in enumerate(header.split(","))},
            "first_turn": shape(turns[0]),
            "turns": shape([turn for turn in turns if turn["type"] == "turn"]),
        }


def operator_surface(server):
    """What a server of `tests.support.operating` gives to its operator's programs."""
    from tests.support.operating import samples

    lists = {f"admin {name}": shape(server.admin.rows(name)) for name in ("rooms", "who", "bans")}
    metrics = {name: True for name, *_ in samples(server.url) if name.startswith("minepot_")}
    return {**lists, "health": shape(server.health()), "metrics": metrics}


def shape(value):
    """The names and kinds in a JSON value. A list has the shapes of its items, merged."""
    if isinstance(value, dict):
        return {name: shape(item) for name, item in value.items()}
    if isinstance(value, list):
        return {"[]": reduce(_either, map(shape, value))} if value else {}
    if type(value) in (int, float):
        return "number"
    return type(value).__name__


def _either(one, other):
    """Which items of a list have a null in a field may be a matter of timing."""
    if isinstance(one, dict) and isinstance(other, dict):
        return {name: _either(one.get(name, "NoneType"), other.get(name, "NoneType")) for name in one | other}
    return other if one == "NoneType" else one


def converse(steps):
    """Take steps such as `ann > REQUEST` and `(3 s pass)` on a server in memory, and note who is sent what.

    `TOKEN` in a request stands for the token of the first client.
    """
    from tests.support.memory import World

    world, peers, transcript = World(), {}, []
    for step in steps:
        name, arrow, request = step.partition(" > ")
        if arrow:
            if name not in peers:
                peers[name] = world.connect()
            first = next(iter(peers.values()))
            peers[name].write(request.replace("TOKEN", str(first.token)).encode() + b"\n")
        else:
            world.wait(float(step.removeprefix("(").split()[0]))
        events = []
        for name, peer in peers.items():
            events += [{"to": name, **_timeless(event)} for event in peer.inbox]
            peer.take()
        transcript.append({"step": step, "events": events})
    return transcript


def _timeless(event):
    """Tokens are random, and a message's wording is for people."""
    return {name: shape(value) if name in ("token", "message") else value for name, value in event.items()}
