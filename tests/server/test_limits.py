"""Each limit: what is just inside it is served, and what is past it gets its `bye`."""

import json

import pytest

from minepot.server.config import Limits
from tests.support.memory import MINE, World

PING = b'{"type":"ping"}\n'


@pytest.fixture
def world():
    return World(limits=Limits())


def bye(peer):
    return peer.inbox[-1]["code"] if peer.closed and peer.inbox[-1]["type"] == "bye" else None


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_line_may_be_16_kib(world, ending):
    peer = world.connect()
    peer.write(PING.strip().ljust(16 * 1024) + ending + PING.strip().ljust(16 * 1024 + 1) + ending + PING)
    assert bye(peer) == "too_long"
    assert peer.take() == ["pong", "bye"]


def test_a_line_that_never_ends_is_too_long(world):
    peer = world.connect()
    peer.write(b"x" * 1_000_000)
    assert bye(peer) == "too_long"


def test_a_burst_of_1000_and_then_100_a_second(world):
    peer = world.connect()
    assert len(peer.write(PING * 1000)) == 1000
    world.wait(1)
    answers = peer.write(PING * 100 + b"garbage\n" + PING)
    assert [answer["type"] for answer in answers] == ["pong"] * 100 + ["bye"]
    assert bye(peer) == "too_fast"


def test_blank_lines_are_ignored_unless_they_are_a_flood(world):
    peer = world.connect()
    assert len(peer.write(b"\n" * 10_000 + PING)) == 1
    peer.write(b"\n" * 100_000)
    assert bye(peer) == "too_fast"


def test_a_burst_takes_turns_with_other_clients():
    joins = []
    world = World(observers=[lambda state, facts: joins.append(facts[0].seat.name)])
    loud, quiet = world.join("loud"), world.connect()
    loud.transport.write(b'{"type":"rename","name":"loud"}\n' * 500)
    quiet.send("join", version=1, name="quiet")
    assert joins.index("quiet") <= 3
    assert len(joins) == 502


def test_ten_seconds_to_join_however_much_it_pings(world):
    peer = world.connect()
    world.wait(9.9)
    assert peer.send("ping")
    assert not peer.closed
    world.wait(0.6)
    assert bye(peer) == "timeout"


def test_45_seconds_of_silence_and_the_seat_is_kept(world):
    peer = world.join()
    world.wait(44.9)
    peer.write(b'\n{"type":')  # neither a blank line nor half of one is a sign of life
    assert not peer.closed
    world.wait(0.6)
    assert bye(peer) == "timeout"
    assert world.resume(peer).id == peer.id


def test_a_client_that_does_not_read_is_dropped_and_the_match_goes_on(world):
    ann, deaf, *_ = world.match(60)
    deaf.transport.pauseProducing()
    deaf.write((json.dumps({"type": "list_players", "offset": 0, "limit": 500}) + "\n").encode() * 900)
    assert not ann.synced().listed[1].connected
    assert world.server.counts.byes == {"too_slow": 1}
    assert max(connection.output.size for connection in world.server.connections) < 4 * 2**20 + 100_000
    ann.pick(MINE)
    world.wait(20)
    assert (ann.view.you.score, len(world.server.connections)) == (30, 59)


def test_a_client_that_pauses_within_the_limit_loses_nothing(world):
    _, slow, *_ = world.match(60)
    slow.transport.pauseProducing()
    slow.write(b'{"type":"list_players","offset":0,"limit":500}\n' * 100 + b'{"type":"leave"}\n')
    slow.transport.resumeProducing()
    world.wait(0)
    assert slow.take() == ["players"] * 100 + ["bye"]


def test_the_connection_past_the_limit_is_told_so():
    world = World(limits=Limits(connections=2))
    first, _, third = world.join(), world.connect(), world.connect()
    assert bye(third) == "server_full"
    first.drop()
    assert not world.connect().closed


def test_bots_are_limited_in_all_and_counted_down_again():
    world = World(limits=Limits(bots=2))
    ann, bob = world.join(), world.join(room="den")
    ann.do("add_bot")
    bob.do("add_bot")
    assert bob.refusal("add_bot") == "server_full"
    ann.do("kick", player=2)
    bob.do("add_bot")
    assert bob.synced().total == 3


def test_five_wrong_passwords_on_a_connection():
    peer = World(password="right").connect()
    for _ in range(5):
        assert peer.refusal("join", version=1, password="wrong") == "bad_password"
    peer.send("list_rooms", password="wrong")
    assert bye(peer) == "too_fast"


@pytest.mark.parametrize(
    ("first", "second", "exempt_loopback", "refused"),
    [
        ("10.0.0.1", "10.0.0.1", True, True),
        ("10.0.0.1", "::ffff:10.0.0.1", True, True),
        ("10.0.0.1", "10.0.0.2", True, False),
        ("2600::1", "2600::2", True, True),
        ("fd00::1", "fd00::2", True, False),
        ("127.0.0.1", "127.0.0.1", True, False),
        ("127.0.0.1", "127.0.0.1", False, True),
    ],
)
def test_connections_from_one_address(first, second, exempt_loopback, refused):
    world = World(limits=Limits(connections_per_address=1, exempt_loopback=exempt_loopback))
    earlier, later = world.connect(first), world.connect(second)
    assert later.closed == refused
    assert not refused or bye(later) == "server_full"
    earlier.drop()
    later.drop()
    assert not world.connect(second).closed


def test_one_address_cannot_take_all_the_rooms_or_bots():
    world = World(limits=Limits(rooms_per_address=1, bots_per_address=1, silence_ms=10**9))
    first, second = world.join(host="10.0.0.1", room="a"), world.join(host="10.0.0.1")
    first.do("add_bot")
    first.do("leave")
    assert world.connect("10.0.0.1").refusal("join", version=1, room="b") == "server_full"
    assert second.refusal("add_bot") == "server_full"
    world.join(host="10.0.0.2", room="b").do("add_bot")
    world.wait(60)
    second.do("add_bot")
    assert world.join(host="10.0.0.1", room="c").view.room == "c"


def test_wrong_passwords_from_one_address_shut_it_out_for_a_while():
    world = World(password="right", limits=Limits(wrong_passwords_per_address=2))
    seated = world.join(host="10.0.0.1", password="right")
    for _ in range(2):
        assert world.connect("10.0.0.1").refusal("join", version=1, password="wrong") == "bad_password"
    assert bye(world.join(host="10.0.0.1", password="right")) == "too_fast"
    assert world.join(host="10.0.0.1", token=seated.token).id == 1
    assert world.join(host="10.0.0.2", password="right").id == 2
    world.wait(600)
    assert world.join(host="10.0.0.1", password="right").id == 3


def test_requests_that_came_before_a_hang_up_are_all_carried_out(world):
    ann, bob = world.join(), world.connect()
    bob.transport.write(b'{"type":"join","version":1}\n' + PING * 5 + b'{"type":"leave"}\n')
    bob.transport.loseConnection()
    world.wait(0)
    assert ann.synced().total == 1
