"""HTTP on the game's port, in memory: telling it from plain lines, what it serves, and its limits."""

import gzip
import json
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minepot.server.config import Limits
from minepot.server.net.site import NOT_FOUND, Site
from tests.support.memory import World
from tests.support.web import FILES, Browser, Raw, fetch, web_world


@pytest.fixture
def world():
    return web_world(limits=Limits())


@pytest.mark.parametrize(
    ("path", "status", "content_type"),
    [
        ("/", 200, "text/html"),
        ("/Den?x=1", 200, "text/html"),
        ("/assets", 200, "text/html"),
        ("/assets/app.js", 200, "text/javascript"),
        ("/assets/qr.svg?link=http%3A%2F%2Fmines.test%2F", 200, "image/svg+xml"),
        ("/assets/qr.svg?link=" + "x" * 301, 400, "text/plain"),
        ("/assets/../site.py", 404, "text/plain"),
        ("/assets/qr.svg?link=%F0%9F%92%A3", 400, "text/plain"),
        ("den", 404, "text/plain"),
        ("/favicon.ico", 404, "text/plain"),
        ("/a/b", 404, "text/plain"),
        ("/den/", 308, "text/plain"),
        ("http://mines.test", 200, "text/html"),
        ("HTTP://mines.test:80/assets/app.js?x", 200, "text/javascript"),
        ("http://[/den", 404, "text/plain"),
    ],
)
def test_what_each_path_gives(world, path, status, content_type):
    found, headers, _ = fetch(world, path)
    assert found == status
    assert headers["content-type"].startswith(content_type)
    assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")


def test_a_page_is_sent_again_only_if_it_has_changed(world):
    _, headers, body = fetch(world, "/")
    assert body == b"<p>page"
    assert fetch(world, "/", if_none_match=headers["etag"])[::2] == (304, b"")
    assert fetch(world, "/", "HEAD")[::2] == (200, b"")
    assert fetch(world, "/", "POST")[0] == 405


def test_a_tag_that_a_proxy_has_weakened_or_listed_still_matches(world):
    tag = fetch(world, "/")[1]["etag"]
    held = [f"W/{tag}", f'"other", {tag}', "*", '"other"']
    assert [fetch(world, "/", if_none_match=each)[0] for each in held] == [304, 304, 304, 200]


@pytest.mark.parametrize(
    ("accepted", "packed"),
    [("gzip, deflate, br", True), ("br, GZIP;q=0.05", True), ("gzip; q=0.0, br", False), ("identity", False)],
)
def test_files_are_compressed_for_those_who_accept_it(world, accepted, packed):
    _, headers, body = fetch(world, "/assets/app.js", accept_encoding=accepted)
    assert (gzip.decompress(body) if packed else body) == FILES["app.js"]
    assert (headers.get("content-encoding") == "gzip", headers["vary"]) == (packed, "Accept-Encoding")
    assert (headers["etag"] != fetch(world, "/assets/app.js")[1]["etag"]) == packed


def test_the_rooms_are_listed_unless_the_server_has_a_password(world):
    world.join(room="den")
    assert [json.loads(fetch(world, "/assets/rooms.json")[2])] == world.connect().send("list_rooms")
    assert fetch(web_world(password="sesame"), "/assets/rooms.json")[0] == 403


@pytest.mark.parametrize("public", [None, "https://example.org/mines/"])
def test_everybody_is_told_the_public_link(public):
    _, _, body = fetch(web_world(public_url=public), "/assets/invite.json", host="10.0.0.1")
    assert json.loads(body) == {"links": [], "public": public}


def test_only_the_servers_own_machine_is_told_its_addresses(world):
    def links(**options):
        return json.loads(fetch(world, "/assets/invite.json", **options)[2])["links"]

    assert links() == ["http://192.168.1.20:18766/"]
    assert links(Host="[::1]:18766") == links(Host="127.0.0.1") == links()
    assert links(Host="rebound.test:18766") == []
    assert links(host="10.0.0.1") == []
    assert links(x_forwarded_for="8.8.8.8") == []


def test_first_bytes_that_come_one_by_one_are_still_told_apart(world):
    raw = Raw(world)
    raw.transport.peer.read_size = 1
    raw.write(b"GET / HTTP/1.0\r\n\r\n")
    assert raw.received.endswith(b"<p>page")
    assert world.connect().write(b"GETAWAY\n")[0]["code"] == "bad_message"


UPGRADE = (
    b"GET /den HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: bWluZXBvdCBiZW5jaG1hcg==\r\n"
)
JOIN = b'{"type":"join","version":1}'
OPENINGS = [b"", b"GE", b"GET /", b"GET / HTTP/1.1\r\nHost: a\r\n", UPGRADE, UPGRADE + b"\r\n"]
PIECES = [b"\r\n", b" HTTP/1.0\r\n", b"Origin: http://[", b"%", JOIN, b"\x81\x9b\0\0\0\0", b"\x89\x80mask"]


@given(
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=6),
    st.integers(1, 200),
)
def test_whatever_a_connection_begins_with_it_ends_in_time_without_a_fault(opening, pieces, read_size):
    world = web_world(limits=Limits())
    raw = Raw(world)
    raw.transport.peer.read_size = read_size
    raw.write(opening + b"".join(pieces))
    world.wait(120)
    assert raw.closed
    assert len(world.server.connections) == 0


def test_without_the_web_a_request_is_a_bad_line():
    assert World().connect().write(b"GET / HTTP/1.1\r\n")[0]["code"] == "bad_message"


def test_a_slow_or_endless_request_is_cut_off(world):
    slow, endless = Raw(world), Raw(world)
    slow.write(b"GET / HTTP/1.1\r\n")
    endless.write(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 20_000 + b"\r\n\r\n")
    assert endless.received.startswith(b"HTTP/1.1 431 ")
    world.wait(10.5)
    assert slow.closed


def test_fetching_the_page_takes_none_of_an_addresss_connections():
    world = web_world(limits=Limits(connections_per_address=1))
    idle = Raw(world, "10.0.0.1")  # as a browser opens ahead of need
    assert Browser(world, host="10.0.0.1").joined().id == 1
    assert fetch(world, "/", host="10.0.0.1")[0] == 200
    assert Browser(world, host="10.0.0.1").send("join", version=1)[0]["code"] == "server_full"
    world.wait(1)
    assert not idle.closed


def test_sockets_that_wait_to_fetch_the_page_keep_no_classmate_out():
    world = web_world(limits=Limits(connections_per_address=2))
    for _ in range(2):
        Raw(world, "10.0.0.1")
    assert world.join(host="10.0.0.1").id == 1


def test_one_addresss_page_requests_take_half_of_the_servers_sockets_at_most():
    world = web_world(limits=Limits(connections=20, connections_per_address=4))
    sockets = [Raw(world, "10.0.0.1") for _ in range(20)]
    assert [raw.closed for raw in sockets] == [False] * 10 + [True] * 10
    assert world.join(host="10.0.0.2").id == 1


def test_a_request_through_a_trusted_proxy_waits_for_its_players_turn():
    spent_s, answered = [0], []

    def slowly(request, admission, local):
        spent_s[0] += 0.1
        answered.append(request.path)
        return NOT_FOUND

    site = Site(FILES)
    site.answer = slowly
    world = World(site=site, stopwatch=lambda: spent_s[0], trusted_proxies=(ip_network("127.0.0.1"),))
    asks = [(Raw(world), name) for name in [b"1"] * 5 + [b"2"]]
    for raw, name in asks:
        raw.transport.write(b"GET /%s HTTP/1.0\r\nX-Forwarded-For: 10.0.0.%s\r\n\r\n" % (name, name))
    world.wait(0)
    assert answered == ["/1", "/2", "/1", "/1", "/1", "/1"]
