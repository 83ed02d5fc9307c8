"""Each address's sockets: resuming at a full one, spare ones, and who gives way on a full server."""

from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.server.config import Limits
from tests.support.web import Browser, Raw, fetch, web_world

SCHOOL, LOUD, OTHER_LOUD, QUIET = "10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4"
UNFINISHED = b"GET / HTTP/1.1\r\n"

both_transports = pytest.mark.parametrize(
    "dial", [lambda world, host: world.connect(host), lambda world, host: Browser(world, host=host)]
)


def full_school():
    world = web_world(limits=Limits(connections_per_address=3))
    return world, [world.join(host=SCHOOL) for _ in range(3)]


def unfinished_requests(world, host, count):
    sockets = [Raw(world, host) for _ in range(count)]
    for raw in sockets:
        raw.write(UNFINISHED)
    return sockets


@both_transports
def test_a_resume_at_a_full_address_replaces_its_old_socket(dial):
    world, pupils = full_school()
    for pupil in pupils * 2:
        back = dial(world, SCHOOL)
        back.do("join", version=1, token=pupil.token)
        assert back.id == pupil.id
    world.wait(30)
    assert not back.closed
    assert {pupil.last("bye")["code"] for pupil in pupils} == {"replaced"}
    assert world.server.shares.of(SCHOOL).held["session"] == len(world.server.connections) == 3


@both_transports
@pytest.mark.parametrize(
    ("type", "fields"),
    [("join", {"version": 1}), ("join", {"version": 1, "token": "wrong"}), ("list_rooms", {}), ("ping", {})],
)
def test_a_full_address_gets_nothing_but_a_resume(dial, type, fields):
    world, pupils = full_school()
    late = dial(world, SCHOOL)
    late.send(type, **fields)
    world.wait(1)
    assert late.closed
    assert not late.all("welcome") + late.all("rooms")
    assert late.last("bye")["code"] == "server_full"
    assert "limit of 3 connections" in late.last("bye")["message"]
    assert pupils[0].synced().total == 3


def test_a_newcomer_gets_in_if_a_classmate_leaves_before_it_joins():
    world, pupils = full_school()
    late = Browser(world, host=SCHOOL)
    pupils[0].do("leave")
    late.joined()
    world.wait(5)
    assert not late.closed


def test_a_spare_socket_can_be_used_late_and_is_closed_without_a_word():
    world, _ = full_school()
    used, unused = Raw(world, SCHOOL), Raw(world, SCHOOL)
    world.wait(9)
    used.write(b"GET / HTTP/1.0\r\n\r\n")
    assert used.received.startswith(b"HTTP/1.1 200 ")
    world.wait(2)
    assert (unused.closed, unused.received) == (True, b"")


def test_a_spare_socket_gets_no_bye_at_a_shutdown():
    world = web_world()
    spare, player = Raw(world), world.join()
    world.server.shut_down()
    world.wait(0)
    assert (spare.closed, spare.received, player.last("bye")["code"]) == (True, b"", "shutdown")


@both_transports
def test_two_addresses_that_hold_unfinished_requests_shut_nobody_out(dial):
    world = web_world(limits=Limits(connections=20, connections_per_address=4))
    seated = world.join(host=LOUD)
    held = unfinished_requests(world, LOUD, 9) + unfinished_requests(world, OTHER_LOUD, 10)
    assert len(world.server.connections) == 20
    assert fetch(world, "/", host=QUIET)[0] == 200
    quiet = dial(world, QUIET)
    held += unfinished_requests(world, LOUD, 30) + unfinished_requests(world, OTHER_LOUD, 30)
    quiet.do("join", version=1)
    assert world.join(host=QUIET, token=quiet.token).id == quiet.id == 2
    assert not seated.closed
    assert len(world.server.connections) <= 20


def test_players_behind_a_trusted_proxy_give_way_one_by_one():
    world = web_world(limits=Limits(connections=6), trusted_proxies=(ip_network("127.0.0.1"),))
    quiet = Browser(world, headers=[("X-Forwarded-For", QUIET)])
    loud = [Browser(world, headers=[("X-Forwarded-For", LOUD)]) for _ in range(10)]
    assert [browser.closed for browser in loud] == [True] * 5 + [False] * 5
    assert quiet.joined().id == 1


def test_a_server_full_of_seats_evicts_nobody_and_says_its_limit():
    world = web_world(limits=Limits(connections=3))
    seated = [world.join(host=LOUD) for _ in range(3)]
    refusal = world.connect(QUIET).last("bye")
    assert refusal["code"] == "server_full"
    assert "limit of 3 connections" in refusal["message"]
    assert not any(peer.closed for peer in seated)


def test_sockets_that_drag_out_their_closing_give_way():
    world = web_world(limits=Limits(connections=3))
    for peer in [world.join(host=LOUD) for _ in range(3)]:
        peer.transport.pauseProducing()
        peer.write(b'{"type":"list_players","offset":0,"limit":500}\n' * 900 + b'{"type":"leave"}\n')
    assert len(world.server.connections) == 3
    assert world.join(host=QUIET).view.you.address == QUIET


MOVES = st.tuples(
    st.sampled_from(["silent", "unfinished", "join", "resume", "drop", "wait"]),
    st.sampled_from([SCHOOL, LOUD, OTHER_LOUD]),
    st.integers(0, 9),
)


@given(st.lists(MOVES, max_size=60))
def test_whatever_sockets_do_the_limits_hold_and_the_counts_return_to_nothing(moves):
    world = web_world(limits=Limits(connections=8, connections_per_address=2))
    shares, peers = [world.server.shares.of(host) for host in (SCHOOL, LOUD, OTHER_LOUD)], []
    for move, host, number in moves:
        earlier = peers[number % len(peers)] if peers else None
        if move == "wait":
            world.wait(number)
        elif move == "drop" and earlier:
            earlier.drop()
        elif move == "unfinished":
            unfinished_requests(world, host, number)
        else:
            peers.append(world.connect(host))
            if move != "silent":
                peers[-1].send(
                    "join", version=1, token=earlier.token if earlier and move == "resume" else None
                )
        assert sum(share.held["socket"] for share in shares) == len(world.server.connections) <= 8
        assert all(share.held["socket"] <= 4 for share in shares)
    world.wait(200)
    assert [set(share.held.values()) <= {0} for share in shares] == [True] * 3
    assert not world.server.connections.evictable._by_share
