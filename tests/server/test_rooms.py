"""Many rooms: their passwords, their list, their end, and their isolation from each other."""

import logging

import pytest

from minepot.protocol import Settings
from minepot.server.ops.room_log import log_facts
from minepot.server.room.match import Match
from tests.support.memory import MINE, World


def rooms(world, **fields):
    return world.connect().do("list_rooms", **fields)[0]


def test_the_list_is_fullest_first_and_counts_connected_players(world):
    world.match(3, room="Busy")
    world.join(room="den", password="sesame")
    world.join(room="den", password="sesame", spectator=True)
    assert rooms(world) == {
        "type": "rooms",
        "rooms": [
            {"room": "busy", "players": 3, "playing": True, "locked": False},
            {"room": "den", "players": 1, "playing": False, "locked": True},
            {"room": "main", "players": 0, "playing": False, "locked": False},
        ],
        "total": 3,
    }


def test_the_list_holds_200(world):
    for number in range(210):
        world.join(room=f"r{number}")
    assert (len(rooms(world)["rooms"]), rooms(world)["total"]) == (200, 211)


def test_only_its_creator_can_lock_a_room_and_main_never(world):
    world.join(password="x")
    world.join(room="open")
    world.join(room="open", password="x")
    assert not any(room["locked"] for room in rooms(world)["rooms"])


def test_a_token_needs_no_password_and_a_servers_password_locks_no_room():
    world = World(password="密码")
    ann = world.join(room="den", password="密码")
    assert world.resume(ann).id == 1
    assert not any(room["locked"] for room in rooms(world, password="密码")["rooms"])


def test_a_room_closes_60_s_after_its_last_connection_bots_and_all(world):
    ann, watcher = (
        world.join(room="den", password="sesame"),
        world.join(room="den", password="sesame", spectator=True),
    )
    ann.do("add_bot")
    ann.do("configure", size="large")
    ann.do("start")
    ann.drop()
    world.wait(100)
    watcher.drop()
    world.wait(59.999)
    assert "den" in world.server.rooms
    world.wait(0.001)
    assert (list(world.server.rooms), world.server.quotas.bot_count, world.clock.pending()) == (
        ["main"],
        0,
        [],
    )
    assert world.connect().refusal("join", version=1, room="den", token=ann.token) == "bad_token"
    assert world.join(room="den").view.total == 1


def test_main_returns_to_the_servers_settings_and_reuses_no_id():
    world = World(settings=Settings(round_ms=5000))
    for player in world.match(round_ms=9000):
        player.drop()
    world.wait(60)
    view = world.join().view
    assert (view.settings, view.phase, view.total, view.you.id) == (Settings(round_ms=5000), "lobby", 1, 3)


def test_a_fault_in_one_room_closes_it_and_leaves_the_others_running(world, monkeypatch, caplog):
    (doomed, _), (lucky, _) = world.match(rows=4), world.match(room="den")
    score_round = Match.score_round
    monkeypatch.setattr(
        Match, "score_round", lambda match: 1 / 0 if match.board.rows == 4 else score_round(match)
    )
    lucky.pick(MINE)
    world.wait(20)
    assert (doomed.last("bye")["code"], doomed.closed) == ("shutdown", True)
    assert (lucky.view.you.score, lucky.view.round, world.join().view.total) == (5, 2, 1)
    assert "ZeroDivisionError" in caplog.text
    assert world.server.counts.faults == 1
    caplog.clear()


def test_shutting_down_says_bye_to_all_and_plays_nothing_more(world):
    ann, bob = world.match(hold_ms=0)
    stranger, done = world.connect(), []
    bob.pick(MINE)
    bob.take()
    world.server.shut_down().addCallback(done.append)
    world.wait(0)
    assert [peer.take() for peer in (ann, bob, stranger)] == [["bye"]] * 3
    assert done
    assert not world.clock.pending()


def test_behind_a_proxy_a_connection_belongs_to_the_room_of_its_first_line():
    world = World(proxy_protocol=True)
    lister, mistyped = world.connect(), world.connect()
    lister.do("list_rooms")
    assert lister.refusal("join", version=1, room="den") == "bad_room"
    assert mistyped.refusal("join", version=1, room="DEN", name="") == "bad_name"
    assert mistyped.refusal("join", version=1) == "bad_room"
    lister.do("join", version=1)
    mistyped.do("join", version=1, room="den")
    assert (lister.view.room, mistyped.view.room) == ("main", "den")


def test_the_log_tells_joins_starts_and_results(caplog):
    caplog.set_level(logging.INFO)
    world = World(observers=[log_facts])
    ann, bob = world.match()
    bob.do("pick", **bob.pick_fields(MINE))
    world.wait(20)
    ann.do("stop")
    world.join("%s\nfake line", spectator=True)
    assert caplog.messages == [
        "main: p1 (#1) joined from 127.0.0.1",
        "main: p2 (#2) joined from 127.0.0.1",
        "main: p1 (#1) at 127.0.0.1 changed the settings: 3x5 with 3 mines, match 180 s, round 20 s, "
        "hold 3 s, odds off, auto-start off",
        "main: match 1 started: 2 players, 3x5 with 3 mines",
        "main: match 1 ended (stopped) in round 2: 1. p2 +5, 2. p1 +0; stopped by p1 (#1) at 127.0.0.1",
        "main: %sfake line (#3) joined from 127.0.0.1 to watch",
    ]


@pytest.mark.parametrize(
    ("first_line", "room"),
    [
        (rb'{"type":"ping","room":"a","room":"b"}', "b"),
        (rb'{"type":"ping","\u0072oom":"a"}', "a"),
        (rb'{"type":"ping","room":"\u0061"}', "a"),
        (b'{"type":"join","version":1,"room":103}', None),
        (b'{"room":"den",}', None),
        (b"GET /den HTTP/1.1", "main"),
        (b"\x0c", "den"),
    ],
)
def test_behind_a_proxy_a_first_line_that_could_name_two_rooms_opens_none(first_line, room):
    peer = World(proxy_protocol=True).connect()
    peer.write(first_line + b"\n")
    assert peer.refusal("join", version=1, room=room) == "bad_room"
