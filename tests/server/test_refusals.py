"""Each `error` code, the order of the checks, and that a refused request changes nothing."""

import pickle
from typing import get_args

import pytest

from minepot.protocol.codes import ErrorCode
from minepot.protocol.events import Notice
from minepot.server.config import Limits
from tests.support.memory import LAYOUT, MINE, World

KEY = "k" * 22
PICK = {"match": 1, "round": 1, "row": 1, "col": 1, "mine": True}

# Who asks, what, and the code. `main` has a running match;
# `den` is a locked lobby with one player and a spectator.
# `shut` is closed to newcomers, and has banned the outcast's address. In `club` a deputy stands in.
CASES = [
    ("stranger", "join", {"version": 1, "room": "shut"}, "room_closed"),
    ("outcast", "join", {"version": 1, "room": "shut"}, "banned"),
    ("guest", "get_odds", {}, "no_odds"),
    ("lonely", "get_odds", {}, "no_match"),
    ("lonely", "get_review", {}, "no_review"),
    ("guest", "get_review", {}, "match_running"),
    ("stranger", "get_review", {}, "not_joined"),
    ("guest", "set_access", {"closed": True}, "not_host"),
    ("guest", "check_ban", {"player": 1}, "not_host"),
    ("host", "check_ban", {"player": 99}, "bad_player"),
    ("doorman", "start", {}, "draining"),
    ("stranger", "dance", {}, "bad_message"),
    ("stranger", "pick", {"row": 1}, "bad_message"),
    ("stranger", "list_players", {"offset": -1, "limit": 1}, "bad_message"),
    ("host", "list_players", {"offset": 0, "limit": 0}, "bad_message"),
    ("host", "list_players", {"offset": 0, "limit": 501}, "bad_message"),
    ("host", "list_players", {"offset": 0, "limit": 1, "order": "age"}, "bad_message"),
    ("stranger", "join", {"version": 2, "room": "!"}, "bad_version"),
    *[
        ("stranger", "join", {"version": 1, "room": room}, "bad_room")
        for room in ("", "a b", "x" * 33, "é", "\u212a", "a\n")
    ],
    ("stranger", "join", {"version": 1, "room": "den"}, "bad_password"),
    ("stranger", "join", {"version": 1, "room": "DEN", "password": "Sesame"}, "bad_password"),
    ("stranger", "join", {"version": 1, "token": ""}, "bad_token"),
    ("stranger", "join", {"version": 1, "token": "x", "room": "nowhere"}, "bad_token"),
    ("stranger", "join", {"version": 1, "name": " \u200b"}, "bad_name"),
    ("stranger", "join", {"version": 1, "name": "", "room": "nowhere"}, "bad_name"),
    ("lonely", "rename", {"name": "\t"}, "bad_name"),
    ("lonely", "configure", {"round_ms": 1000, "mines": 0}, "bad_settings"),
    *[
        ("host", "add_bot", {"strategy": name}, "bad_strategy")
        for name in ("", "os:getcwd", "examples/corner_bot.py:near_the_corner")
    ],
    ("host", "kick", {"player": 99}, "bad_player"),
    ("host", "kick", {"player": 1}, "bad_player"),
    *[("stranger", kind, {}, "not_joined") for kind in ("start", "stop", "leave", "configure", "add_bot")],
    ("stranger", "pick", PICK, "not_joined"),
    ("guest", "join", {"version": 1}, "already_joined"),
    *[
        ("guest", kind, {"rows": 0, "strategy": "?", "player": 99}, "not_host")
        for kind in ("start", "stop", "configure", "add_bot", "kick")
    ],
    ("watcher", "start", {}, "not_host"),
    *[("host", kind, {"rows": 0, "name": ""}, "match_running") for kind in ("start", "configure", "rename")],
    ("lonely", "stop", {}, "no_match"),
    ("watcher", "pick", PICK, "no_match"),
    ("lonely", "start", {}, "too_few_players"),
    ("late", "pick", {**PICK, "round": 9}, "not_playing"),
    ("host", "pick", {**PICK, "round": 2}, "stale_round"),
    ("guest", "pick", {**PICK, "match": 2}, "stale_round"),
    ("host", "pick", {**PICK, "row": -1}, "already_picked"),
    *[
        ("guest", "pick", {**PICK, "row": row, "col": col}, "bad_cell")
        for row, col in ((0, 0), (-1, 1), (1, -1), (3, 0), (0, 5), (2**62, 0))
    ],
    ("stranger", "join", {"version": 1, "room": "third"}, "server_full"),
    ("host", "add_bot", {}, "server_full"),
    *[("stranger", "join", {"version": 1, "key": "k" * length}, "bad_key") for length in (0, 21, 65)],
    ("stranger", "join", {"version": 1, "host_key": "x"}, "bad_key"),
    ("stranger", "join", {"version": 1, "key": KEY, "host_key": "é"}, "bad_host_key"),
    ("stranger", "join", {"version": 1, "key": KEY, "if_free": True}, "seat_in_use"),
    ("deputy", "set_access", {"closed": False}, "not_owner"),
    ("guest", "rename", {"name": "Rude", "player": 1}, "not_host"),
    ("host", "appoint", {"player": 99}, "bad_player"),
    ("host", "reset_totals", {"span": "season"}, "match_running"),
    ("lonely", "merge", {"player": 1, "name": "Nobody"}, "bad_player"),
]


@pytest.mark.parametrize(("who", "kind", "fields", "code"), CASES)
def test_a_refusal_has_its_code_and_changes_nothing(who, kind, fields, code):
    world = World(limits=Limits(rooms=4, bots_per_room=0))
    host, guest = world.match()
    host.pick(MINE)
    peers = {"host": host, "guest": guest, "late": world.join(key=KEY), "stranger": world.connect()}
    peers["lonely"] = world.join(room="den", password="sesame")
    peers["watcher"] = world.join(room="den", password="sesame", spectator=True)
    peers["doorman"], peers["outcast"] = world.join(room="shut"), world.connect("10.0.0.9")
    peers["doorman"].do("kick", player=world.join(room="shut", host="10.0.0.9").id, ban=True)
    peers["doorman"].do("set_access", closed=True)
    away, peers["deputy"] = world.join(room="club"), world.join(room="club")
    away.drop()
    world.server.rooms["shut"].run(
        lambda room, now_ms: room.set_draining(True, Notice("Stopping soon."), now_ms)
    )
    world.wait(1)
    for peer in peers.values():
        peer.take()
    before = pickle.dumps([room.state for room in world.server.rooms.values()])

    assert peers[who].refusal(kind, id=41, **fields) == code

    assert peers[who].inbox.pop()["id"] == 41
    world.wait(1)
    assert pickle.dumps([room.state for room in world.server.rooms.values()]) == before
    assert not any(peer.inbox or peer.closed for peer in peers.values())


def test_the_cases_cover_every_code():
    assert {case[-1] for case in CASES} == set(get_args(ErrorCode))


def test_a_refused_join_may_be_tried_again_on_the_same_connection():
    peer = World(password="right").connect()
    assert peer.refusal("join", version=1, password="wrong") == "bad_password"
    assert peer.refusal("list_rooms") == "bad_password"
    assert peer.do("join", version=1, password="right")[0]["type"] == "welcome"


def test_a_layout_needs_the_servers_leave():
    assert World(allow_fixed_boards=False).join().refusal("configure", layout=LAYOUT) == "bad_settings"


def test_a_pick_exactly_on_the_deadline_is_stale_even_before_the_timer_fires(world):
    ann, _ = world.match()
    fields = ann.pick_fields(MINE)
    world.server.rooms["main"]._alarm.cancel()  # as on a busy server
    world.wait(20)
    answers = ann.send("pick", **fields)
    assert [answer["type"] for answer in answers] == ["reveal", "round", "error"]
    assert answers[-1]["code"] == "stale_round"
