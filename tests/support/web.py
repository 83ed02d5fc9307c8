"""A server in memory that has a web page, and peers that speak HTTP and WebSocket to it."""

import h11
from twisted.internet.endpoints import connectProtocol
from wsproto import ConnectionType, WSConnection, events

from minepot.harness.memory_network import MemoryEndpoint
from minepot.server.net.site import Site
from tests.support.memory import Peer, World

FILES = {"index.html": b"<p>page", "app.js": b"export {}"}


def web_world(**config):
    return World(site=Site(FILES, lambda: ["http://192.168.1.20:18766/"]), **config)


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
    named = [(name.replace("_", "-"), value) for name, value in {"Host": "localhost", **headers}.items()]
    raw.write(http.send(h11.Request(method=method, target=path, headers=named)))
    assert raw.closed
    http.receive_data(raw.received)
    response, body = http.next_event(), http.next_event()
    found = {name.decode(): value.decode() for name, value in response.headers}
    return response.status_code, found, bytes(getattr(body, "data", b""))
