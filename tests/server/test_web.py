"""HTTP and WebSocket on the game's port, in memory: the same sessions and limits as plain lines."""

import json
from ipaddress import ip_network

import h11
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.endpoints import connectProtocol
from wsproto import ConnectionType, WSConnection, events

from minepot.harness.memory_network import MemoryEndpoint
from minepot.server.config import Limits
from minepot.server.net.site import NOT_FOUND, Site
from tests.support.memory import Peer, World

FILES = {"index.html": b"<p>page", "app.js": b"export {}"}


def web_world(**config):
    return World(site=Site(FILES, lambda: ["http://192.168.1.20:18766/"]), **config)


@pytest.fixture
def world():
    return web_world(limits=Limits())


class Raw(Peer):
    def __init__(self, world, host="127.0.0.1"):
        super().__init__(world)
        connectProtocol(MemoryEndpoint(world.clock, world.server, host), self)
        world.clock.advance()

    def dataReceived(self, data):
        self.received += data


class Browser(Raw):
    """A peer whose messages travel in a WebSocket."""

    def __init__(self, world, path="/", host="127.0.0.1", headers=(), answers_pings=True):
        super().__init__(world, host)
        self.socket, self.status, self.close_code = WSConnection(ConnectionType.CLIENT), None, None
        self._text, self._answers_pings = "", answers_pings
        self.pongs = []
        self.emit(events.Request("mines.test:8000", path, extra_headers=list(headers)))

    def emit(self, event):
        return super().write(self.socket.send(event))

    def write(self, data):
        return self.emit(events.TextMessage(data.decode().strip()))

    def dataReceived(self, data):
        self.socket.receive_data(data)
        for event in self.socket.events():
            if isinstance(event, events.AcceptConnection | events.RejectConnection):
                self.status = getattr(event, "status_code", 101)
            elif isinstance(event, events.Ping) and self._answers_pings:
                self.transport.write(self.socket.send(event.response()))
            elif isinstance(event, events.Pong):
                self.pongs.append(event.payload)
            elif isinstance(event, events.CloseConnection):
                self.close_code = event.code
            elif isinstance(event, events.TextMessage):
                self._text += event.data
                if event.message_finished:
                    assert "\n" not in self._text
                    Peer.dataReceived(self, self._text.encode() + b"\n")
                    self._text = ""

    def joined(self, **fields):
        self.do("join", version=1, **fields)
        return self


def fetch(world, path, method="GET", host="127.0.0.1", **headers):
    http, raw = h11.Connection(h11.CLIENT), Raw(world, host)
    named = [(name.replace("_", "-"), value) for name, value in headers.items()]
    raw.write(http.send(h11.Request(method=method, target=path, headers=[("Host", "mines.test"), *named])))
    assert raw.closed
    http.receive_data(raw.received)
    response, body = http.next_event(), http.next_event()
    found = {name.decode(): value.decode() for name, value in response.headers}
    return response.status_code, found, bytes(getattr(body, "data", b""))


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


def test_only_the_servers_own_machine_is_told_its_addresses(world):
    def links(**options):
        return json.loads(fetch(world, "/assets/invite.json", **options)[2])["links"]

    assert links() == ["http://192.168.1.20:18766/"]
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
    assert Browser(world, headers=[("X-Forwarded-For", "8.8.8.8:5000")]).status == 400


def test_a_message_may_be_16_kib_however_it_is_cut(world):
    browser = Browser(world)
    assert browser.emit(events.TextMessage('{"type":"ping"}'.ljust(16 * 1024)))[0]["type"] == "pong"
    for _ in range(17):
        browser.emit(events.TextMessage("x" * 1024, message_finished=False))
    assert browser.last("bye")["code"] == "too_long"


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


def test_a_slow_or_endless_request_is_cut_off(world):
    slow, endless = Raw(world), Raw(world)
    slow.write(b"GET / HTTP/1.1\r\n")
    endless.write(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 20_000 + b"\r\n\r\n")
    assert endless.received.startswith(b"HTTP/1.1 431 ")
    world.wait(10.5)
    assert slow.closed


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


def test_fetching_the_page_takes_none_of_an_addresss_connections():
    world = web_world(limits=Limits(connections_per_address=1))
    idle = Raw(world, "10.0.0.1")  # as a browser opens ahead of need
    assert Browser(world, host="10.0.0.1").joined().id == 1
    assert fetch(world, "/", host="10.0.0.1")[0] == 200
    assert Browser(world, host="10.0.0.1").last("bye")["code"] == "server_full"
    silent = world.connect("10.0.0.1")
    world.wait(1)
    assert silent.last("bye")["code"] == "server_full"
    assert not idle.closed


def test_behind_a_sharding_proxy_a_browser_belongs_to_the_room_of_its_url():
    browser = Browser(web_world(proxy_protocol=True), "/den")
    assert browser.refusal("join", version=1, room="main") == "bad_room"
    assert browser.joined().view.room == "den"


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

    def slowly(path, query, local):
        spent_s[0] += 0.1
        answered.append(path)
        return NOT_FOUND

    site = Site(FILES)
    site.answer = slowly
    world = World(site=site, stopwatch=lambda: spent_s[0], trusted_proxies=(ip_network("127.0.0.1"),))
    asks = [(Raw(world), name) for name in [b"1"] * 5 + [b"2"]]
    for raw, name in asks:
        raw.transport.write(b"GET /%s HTTP/1.0\r\nX-Forwarded-For: 10.0.0.%s\r\n\r\n" % (name, name))
    world.wait(0)
    assert answered == ["/1", "/2", "/1", "/1", "/1", "/1"]
