"""A client given a link, against mock web servers."""

import json

import pytest
from twisted.internet.protocol import Protocol
from wsproto import ConnectionType, WSConnection
from wsproto import events as frames

from minepot.protocol import Address, Online, Resuming
from minepot.protocol.client.websocket import WebSocketEndpoint
from tests.support.mock_server import WELCOME, MockConnection, MockServer, Visitor

LINK = Address.parse("http://example.org/mines/den")
ROSTER = {"type": "roster", "host": 1, "total": 7}


class WebSocketConnection(MockConnection):
    def connectionMade(self):
        self.socket = WSConnection(ConnectionType.SERVER)
        self.frames = []

    def dataReceived(self, data):
        self.socket.receive_data(data)
        for frame in self.socket.events():
            self.frames.append(frame)
            if isinstance(frame, frames.Request):
                self.send(frames.AcceptConnection())
            elif isinstance(frame, frames.TextMessage):
                self.hear(json.loads(frame.data))

    def send(self, frame):
        self.transport.write(self.socket.send(frame))

    def say(self, *events):
        for event in events:
            self.send(frames.TextMessage(json.dumps(event, indent=1)))


def visit(server, link=LINK):
    return Visitor(server, link, lambda endpoint: WebSocketEndpoint(endpoint, link))


def answering(response):
    class Answer(Protocol):
        def dataReceived(self, data):
            self.transport.write(response)
            if response.startswith(b"HTTP") and b"Content-Length" not in response:
                self.transport.loseConnection()  # which is how such an answer ends

    return lambda server: Answer()


@pytest.fixture
def server():
    return MockServer(WELCOME, connection=WebSocketConnection)


def test_it_asks_for_the_links_path_without_compression_or_an_origin(server):
    assert visit(server).joined == [None]
    request, join, *_ = server.connections[0].frames
    assert (request.host, request.target) == ("example.org", "/mines/den")
    assert request.extensions == []
    assert b"origin" not in dict(request.extra_headers)
    assert join.data == '{"type":"join","version":1,"room":"den"}'


@pytest.mark.parametrize("host", ["例子.example", "[::1]:8000", "my_host:443"])
def test_it_names_the_links_host(server, host):
    visit(server, Address.parse(f"http://{host}/"))
    assert server.connections[0].frames[0].host == host


def test_fragments_are_joined_and_pings_between_them_are_answered(server):
    ann, (connection,) = visit(server), server.connections
    text = json.dumps(ROSTER)
    connection.transport.peer.read_size = 3
    connection.send(frames.TextMessage(text[:9], message_finished=False))
    connection.send(frames.Ping(b"there?"))
    connection.send(frames.TextMessage(text[9:]))
    server.clock.advance()
    assert ann.client.view.total == 7
    assert connection.frames[-1] == frames.Pong(b"there?")


def test_a_message_is_bounded_however_it_is_fragmented(server):
    ann, (connection,) = visit(server), server.connections
    for _ in range(20):
        connection.send(frames.TextMessage("x\n" * 30_000, message_finished=False))
    server.clock.advance()
    assert "longer than 1 MiB" in ann.client.status.message


@pytest.mark.parametrize("ending", [b"\x88\x02\x03\xe9", b"\x8f\x00"], ids=["a close", "a broken frame"])
def test_it_resumes_when_the_websocket_ends(server, ending):
    ann = visit(server)
    server.connections[0].transport.write(ending)
    server.clock.advance(1)
    assert ann.statuses == [Online(), Resuming(), Online()]


@pytest.mark.parametrize(
    ("response", "code", "words"),
    [
        (b"HTTP/1.1 403 Forbidden\r\n\r\n", "forbidden", "does not let you in"),
        (b"HTTP/1.1 404 Not Found\r\n\r\n", "not_found", "sub-path"),
        (b"HTTP/1.1 502 Bad Gateway\r\n\r\n", "bad_gateway", "down"),
        (b"HTTP/1.1 301 Moved\r\nLocation: https://example.org/\x9b\r\n\r\n", "redirected", "https://exa"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>", "no_websocket", "Upgrade header"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "no_websocket", "https://"),
        (b"HTTP/1.1 101 Switching Protocols\r\n\r\n", "no_websocket", "does not speak"),
        (b'{"type":"error"}\n' * 5, "no_websocket", "use example.org:80/den"),
        (b"HTTP/1.1 200 OK\r\n" + b"Endless: x\r\n" * 20_000, "no_websocket", "does not speak"),
        (b"", "no_answer", "No answer"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_answers_instead_is_put_into_one_line(response, code, words):
    server = MockServer(connection=answering(response))
    ann = visit(server)
    server.clock.advance(10)
    failure = ann.joined[0].value
    assert failure.code == code
    assert words in failure.message
    assert failure.message.isprintable()
    assert not server.clock.pending()
