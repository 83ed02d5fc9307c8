"""The page's view agrees with `RoomView` after every event that the simulation's clients were sent."""

import json

import pytest
from attrs import asdict, has

from minepot.engine import cell_name
from minepot.protocol import RoomView, decode_event
from tests.client.web.recorded import SEEDS, in_javascript, simulated_streams

FOLDED = {"you", "settings", "access", "roster", "match", "round", "picked", "picks", "undecided", "hold"}
FOLDED |= {"reveal", "outcome", "standings", "paused"}


@pytest.fixture
def streams(world):
    host = world.join("Ann")  # so short a simulation may never get to change a room's access
    host.do("set_access", closed=True)
    for request in ("add_bot", "start"):
        host.do(request)
    for paused in (True, False, True):
        host.do("pause", paused=paused)
    host.do("stop")
    simulated = [stream for seed in SEEDS for stream in simulated_streams(seed)]
    return [*simulated, [(0, event) for event in host.inbox]]


def in_python(stream):
    view = RoomView()
    for now_ms, event in stream:
        view.apply(decode_event(json.dumps(event).encode()), now_ms / 1000)
        same_names = ("room", "you", "host", "total", "listed", "players", "access", "phase", "match")
        same_names += ("round", "mines", "pot", "board", "pick", "calls", "undecided", "standings", "pause")
        state = {name: getattr(view, name) for name in same_names} | {
            "isHost": view.is_host,
            "hostStandsIn": view.host_stands_in,
            "isStandIn": view.is_stand_in,
            "canPick": view.can_pick,
            "lastReveal": view.last_reveal,
            "startsAt": None if view.starts_at is None else round(view.starts_at * 1000),
            "revealAt": round(view.reveal_at * 1000),
            "matchEndsAt": round(view.match_ends_at * 1000),
            "tallies": {cell_name(*cell): tally for cell, tally in view.tallies.items()},
        }
        if event["type"] != "welcome":  # the page has no default settings, and waits for the room's
            state["settings"] = view.settings
        yield state


def plain(value):
    """As JSON has it, without an event's type or the fields that may as well be absent."""
    if has(type(value)):
        value = asdict(value, recurse=False)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if key != "type" and item is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def test_the_two_views_agree_after_every_event(streams):
    assert {event["type"] for stream in streams for _, event in stream} >= FOLDED
    for stream, states in zip(streams, in_javascript("fold.js", streams), strict=True):
        for event, state, expected in zip(stream, states, in_python(stream), strict=True):
            assert plain(state) == plain(expected), event
