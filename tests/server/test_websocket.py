"""WebSocket on the game's port, in memory: the same sessions and limits as plain lines."""

from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wsproto import events

from minepot.server.config import Limits
from tests.support.memory import Peer
from tests.support.web import Browser, fetch, web_world


@pytest.fixture
def world():
    return web_world(limits=Limits())


def test_a_browser_and_a_plain_client_get_the_same_match(world):
    ann, bob = Browser(world, "/Den").joined(name="安"), world.join("Bob", room="den")
    ann.do("start")
    ann.pick(ann.view.hidden_cells[0])
    world.wait(20)
    ann.do("stop")
    assert ann.last("reveal") == bob.last("reveal")
    assert ann.view.standings.players == bob.view.standings.players
    assert ann.view.standings.you.name == "安"
    ann.do("leave")
    assert (ann.last("bye")["code"], ann.close_code, ann.closed) == ("left", 1000, True)


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        (None, 101),
        ("http://mines.test:8000", 101),
        ("https://MINES.test:8000", 101),
        ("https://friend.test", 101),
        ("http://mines.test", 403),
        ("http://mines.test:8000.evil.test", 403),
        ("http://evil.test:8000", 403),
        ("null", 403),
        ("", 403),
    ],
)
def test_a_foreign_origin_is_refused(origin, status):
    world = web_world(allowed_origins=("https://friend.test",))
    assert Browser(world, headers=[] if origin is None else [("Origin", origin)]).status == status


@pytest.mark.parametrize(
    ("peer", "forwarded", "believed"),
    [
        ("10.0.0.1", "192.168.1.7", "192.168.1.7"),
        ("10.0.0.1", "127.0.0.1, 192.168.1.7, 10.0.0.2", "192.168.1.7"),
        ("192.168.1.9", "nonsense", "192.168.1.9"),
        ("192.168.1.9", "192.168.1.7", "192.168.1.9"),
    ],
)
def test_only_a_trusted_proxy_names_the_player(peer, forwarded, believed):
    world = web_world(trusted_proxies=(ip_network("10.0.0.0/8"),))
    browser = Browser(world, host=peer, headers=[("X-Forwarded-For", forwarded)])
    assert browser.joined().view.you.address == believed


def test_a_trusted_proxy_that_names_no_address_is_refused():
    world = web_world(trusted_proxies=(ip_network("127.0.0.1"),))
    assert Browser(world, headers=[("X-Forwarded-For", "unknown")]).status == 400


@pytest.mark.parametrize(
    ("forwarded", "believed"),
    [
        ("10.1.1.1:5000", "10.1.1.1"),
        ("[fd00::5]:5000", "fd00::5"),
        ("x, [fd00::5]", "fd00::5"),
        ("fd00::5:80", "fd00::5:80"),
    ],
)
def test_a_gateway_may_add_the_players_port(forwarded, believed):
    world = web_world(trusted_proxies=(ip_network("127.0.0.1"),))
    assert Browser(world, headers=[("X-Forwarded-For", forwarded)]).joined().view.you.address == believed


@pytest.mark.parametrize(
    ("origin", "status"),
    [("https://example.org", 101), ("http://example.org", 403), ("https://example.org:8443", 403)],
)
def test_the_public_links_origin_is_allowed(origin, status):
    world = web_world(public_url="https://example.org/mines/")
    assert Browser(world, headers=[("Origin", origin)]).status == status


def test_a_proxy_that_drops_the_port_or_is_not_trusted_is_logged_once_with_the_remedy(caplog):
    world = web_world(trusted_proxies=(ip_network("10.0.0.1"),))
    for _ in range(3):
        Browser(world, headers=[("Origin", "http://mines.test:8443"), ("X-Forwarded-For", "10.1.1.1")])
        world.wait(100)
    proxy, origin = caplog.messages
    assert "--trusted-proxy 127.0.0.1" in proxy
    assert all(part in origin for part in ("http://mines.test:8443", "mines.test:8000", "--public-url"))


@pytest.mark.parametrize(
    ("headers", "config", "exempt"),
    [
        ([("Origin", "http://mines.test:8000")], {}, False),
        ([("Origin", "http://mines.test:8000")], {"public_url": "https://mines.test/"}, True),
        ([("Origin", "https://other.test")], {"allowed_origins": ("https://other.test",)}, True),
        ([], {}, True),  # a program, such as a load test
    ],
)
def test_a_page_under_a_name_that_was_never_given_gets_in_but_has_a_strangers_limits(headers, config, exempt):
    world = web_world(limits=Limits(rooms_per_address=1, exempt_loopback=True), **config)
    first, second = [
        Browser(world, path, headers=headers).send("join", version=1)[0] for path in ("/a", "/b")
    ]
    assert (first["type"], second["type"]) == ("welcome", "welcome" if exempt else "error")


def test_the_time_to_join_starts_at_the_upgrade(world):
    class Late(Browser):
        def emit(self, event):
            world.wait(9)
            return super().emit(event)

    assert Late(world).joined().id == 1


def test_a_message_may_be_16_kib_however_it_is_cut(world):
    browser = Browser(world)
    assert browser.emit(events.TextMessage('{"type":"ping"}'.ljust(16 * 1024)))[0]["type"] == "pong"
    for _ in range(17):
        browser.emit(events.TextMessage("x" * 1024, message_finished=False))
    assert browser.last("bye")["code"] == "too_long"


@given(st.lists(st.tuples(st.integers(0, 200), st.booleans(), st.integers(0, 12)), max_size=8))
def test_messages_of_any_size_arrive_in_order_wherever_a_read_ends(messages):
    browser = Browser(web_world())
    for number, (padding, in_fragments, cut) in enumerate(messages):
        text = f'{{"type":"ping","id":{number}}}' + " " * padding
        parts = [(text[:3], False), (text[3:], True)] if in_fragments else [(text, True)]
        for part, is_last in parts:
            frame = browser.socket.send(events.TextMessage(part, message_finished=is_last))
            Peer.write(browser, frame[:cut])
            Peer.write(browser, frame[cut:])
    assert [pong["id"] for pong in browser.inbox] == list(range(len(messages)))


def test_a_frame_inside_another_is_no_message(world):
    browser = Browser(world)
    inner = browser.socket.send(events.TextMessage('{"type":"ping"}'))
    Peer.write(browser, bytes([0x81, 0x80 | len(inner), 0, 0, 0, 0]))
    assert [answer.get("code") for answer in Peer.write(browser, inner)] == ["bad_message"]


def test_a_message_inside_a_fragmented_one_ends_the_connection(world):
    browser = Browser(world)
    Peer.write(browser, bytes([0x01, 0x80, 0, 0, 0, 0]))
    assert Peer.write(browser, browser.socket.send(events.TextMessage('{"type":"ping"}'))) == []
    assert browser.closed


def test_every_silent_browser_of_a_crowd_times_out(world):
    crowd = [Browser(world, f"/room{number}", answers_pings=False).joined() for number in range(300)]
    world.wait(46)
    assert {browser.last("bye")["code"] for browser in crowd} == {"timeout"}


def test_endless_empty_fragments_are_too_fast():
    world = web_world(limits=Limits(request_burst=2))
    browser = Browser(world)
    browser.transport.write(b"\x01\x80mask" + b"\x00\x80mask" * 200)
    world.wait(0)
    assert browser.last("bye")["code"] == "too_fast"


def test_a_broken_frame_ends_the_connection_and_keeps_the_seat(world):
    browser = Browser(world).joined()
    Peer.write(browser, b"\x81\x02{}")  # a client must mask
    assert (browser.close_code, browser.closed) == (1002, True)
    assert world.resume(browser).id == browser.id


def test_all_that_comes_before_a_close_is_answered_first(world):
    browser = Browser(world)
    pings = [events.TextMessage(f'{{"type":"ping","id":{number}}}') for number in range(30)]
    frames = [*pings, events.Ping(b"there?"), events.CloseConnection(1001)]
    answers = Peer.write(browser, b"".join([browser.socket.send(frame) for frame in frames]))
    assert [answer["id"] for answer in answers] == list(range(30))
    assert browser.pongs == [b"there?"]
    assert browser.close_code == 1001


def test_a_ping_frame_is_answered(world):
    browser = Browser(world)
    browser.emit(events.Ping(b"there?"))
    assert browser.pongs == [b"there?"]


@pytest.mark.parametrize("key", ["", "short", "\x7f", "bWluZXBvdCBiZW5jaG1hcg==, bWluZXBvdCBiZW5jaG1hcg=="])
def test_an_upgrade_with_a_bad_key_is_refused(world, key):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    assert fetch(world, "/", Sec_WebSocket_Key=key, **headers)[0] == 400


def test_a_background_tab_lives_by_its_pongs_and_a_dead_one_times_out(world):
    hidden, dead = Browser(world).joined(), Browser(world, answers_pings=False).joined()
    world.wait(300)
    assert not hidden.closed
    assert dead.last("bye")["code"] == "timeout"


def test_a_browser_that_does_not_read_is_dropped():
    world = web_world(limits=Limits(unsent_bytes=10_000))
    browser = Browser(world).joined()
    browser.transport.pauseProducing()
    for _ in range(500):
        browser.send("list_players", offset=0, limit=9)
    assert world.server.counts.byes == {"too_slow": 1}


def test_behind_a_sharding_proxy_a_browser_belongs_to_the_room_of_its_url():
    browser = Browser(web_world(proxy_protocol=True), "/den")
    assert browser.refusal("join", version=1, room="main") == "bad_room"
    assert browser.joined().view.room == "den"
