"""The exact events, in order, that outside programs are written against."""

from tests.support.memory import LAYOUT, MINE, OTHER_MINE, SAFE


def test_a_joiner_is_welcomed_and_the_others_hear_within_100_ms(world):
    ann = world.join("Ann")
    assert ann.take() == ["welcome", "settings", "roster", "ready"]
    world.join()
    world.join()
    world.wait(0.1)
    assert ann.take() == ["roster"]
    assert [player.name for player in ann.view.listed] == ["Ann", "Player 2", "Player 3"]


def test_a_start_reaches_spectators_too(world):
    peers = [world.join(), world.join(), world.join(spectator=True)]
    world.wait(1)
    for peer in peers:
        peer.take()
    peers[0].do("start")
    assert [peer.take() for peer in peers] == [["you", "roster", "match", "round"]] * 3


def test_a_round(world):
    ann, bob = world.match()
    ann.pick(MINE)
    assert (ann.take(), bob.take()) == (["picked", "picks"], [])
    bob.pick(SAFE, mine=True)
    assert (ann.take(), bob.take()) == (["picks", "hold"], ["picked", "picks", "hold"])
    world.wait(3)
    assert bob.inbox == [
        {
            "type": "reveal",
            "round": 1,
            "pot": 5,
            "cells": [[0, 1, "*"], [1, 0, "2"]],
            "tallies": [[0, 1, 0, 1], [1, 0, 0, 1]],
            "calls": [[1, 0, 1, True], [2, 1, 0, True]],
            "scores": [[1, 5, 5, 5], [2, -2, -2, -2]],
        },
        {"type": "outcome", "round": 1, "correct": False, "delta": -2, "score": -2, "total": -2},
        {"type": "round", "match": 1, "round": 2, "pot": 5, "round_ms": 20_000, "match_ms": 177_000},
    ]


def test_a_round_without_picks_is_revealed_too(world):
    ann, _ = world.match()
    world.wait(20)
    assert ann.inbox[0] == {
        "type": "reveal",
        "round": 1,
        "pot": 5,
        "cells": [],
        "tallies": [],
        "calls": [],
        "scores": [],
    }


def test_roles_change_after_the_standings(world):
    ann, bob = world.match()
    late = world.join("Late")
    assert late.take() == ["welcome", "settings", "roster", "match", "round", "ready"]
    bob.do("leave")
    assert (bob.take(), bob.closed) == (["bye"], True)
    ann.do("stop")
    standings = late.last("standings")
    assert late.take() == ["roster", "standings", "you", "roster"]
    assert (standings["you"], standings["total"], standings["board"]) == (
        None,
        2,
        ["1*11*", "22111", "*1000"],
    )
    assert (late.view.you.role, late.names()) == ("player", ["p1", "Late"])


def test_a_player_who_returns_in_the_hold_is_brought_up_to_date(world):
    ann, bob = world.match()
    ann.pick(MINE)
    bob.pick(OTHER_MINE)
    ann.drop()
    world.wait(1)
    assert bob.last("picks") == {
        "type": "picks",
        "round": 1,
        "tallies": [[0, 1, 0, 0]],
        "calls": [[2, 0, 4, True]],
    }
    back = world.resume(ann)
    assert back.last("hold")["reveal_ms"] == 2000
    assert back.last("round")["round_ms"] == 19_000
    assert back.take() == [
        "welcome",
        "settings",
        "roster",
        "match",
        "round",
        "picked",
        "picks",
        "hold",
        "ready",
    ]
    assert back.view.tallies == bob.synced().tallies == {MINE: (0, 1), OTHER_MINE: (0, 1)}


def test_only_a_returning_player_of_the_last_match_gets_its_standings(world):
    ann, bob = world.match()
    bob.drop()
    ann.do("stop")
    assert world.resume(bob).last("standings")["you"]["rank"] == 1
    assert world.join().take() == ["welcome", "settings", "roster", "ready"]


def test_a_token_takes_the_seat_from_a_live_connection_and_ignores_the_other_fields(world):
    ann, bob = world.match()
    ann.pick(MINE)
    back = world.join("", token=ann.token, bot=True, spectator=True)
    assert (ann.last("bye")["code"], ann.closed) == ("replaced", True)
    assert back.view.you == bob.synced().listed[0]
    assert back.view.pick
    assert back.view.is_host


def test_a_ping_flushes_only_its_own_client(world):
    ann, bob, cy, _ = world.match(4)
    ann.pick(MINE)
    bob.pick(MINE)
    cy.pick(MINE)
    ann.take()
    bob.take()
    assert [answer["type"] for answer in ann.send("ping", id=3)] == ["picks", "pong"]
    assert (ann.inbox[-1]["id"], ann.view.tallies, bob.inbox) == (3, {MINE: (0, 3)}, [])
    ann.take()
    world.wait(0.1)
    assert (ann.take(), bob.take()) == ([], ["picks"])


def test_requests_in_one_packet_are_answered_in_order(world):
    lines = [
        b'{"type":"ping","id":%d}' % number if number % 3 else b'{"type":"start","id":%d}' % number
        for number in range(30)
    ]
    assert [answer["id"] for answer in world.join().write(b"\r\n\n \n".join(lines) + b"\n")] == list(
        range(30)
    )


def test_a_line_may_arrive_a_byte_at_a_time(world):
    peer = world.connect()
    for byte in '{"type":"join","version":1,"name":"小明"}\r\n'.encode():
        peer.write(bytes([byte]))
    assert peer.view.you.name == "小明"


def test_a_kicked_player_is_told_and_the_token_is_void(world):
    ann, bob = world.join(), world.join()
    ann.do("configure", layout=LAYOUT)
    ann.do("start")
    ann.do("kick", player=bob.id)
    assert (bob.last("bye")["code"], bob.closed) == ("kicked", True)
    assert world.connect().refusal("join", version=1, token=bob.token) == "bad_token"
    assert ann.refusal("kick", player=bob.id) == "bad_player"
