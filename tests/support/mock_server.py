"""A server that says what a test tells it to, and a client of it on a virtual clock."""

import json

from twisted.internet.protocol import Factory, Protocol

from minepot.harness.memory_network import MemoryEndpoint
from minepot.harness.virtual_clock import VirtualClock
from minepot.protocol import Address, Client

ANN = {
    "id": 1,
    "name": "Ann",
    "address": None,
    "bot": False,
    "connected": True,
    "role": "player",
    "score": 0,
    "total": 0,
    "rank": None,
}
WELCOME = {"type": "welcome", "version": 1, "room": "main", "token": "t", "you": ANN}
READY = {"type": "ready"}
MATCH = {"type": "match", "match": 1, "mines": 1, "board": ["1.", ".."]}
ROUND = {"type": "round", "match": 1, "round": 1, "pot": 5, "round_ms": 600_000, "match_ms": 600_000}


class MockConnection(Protocol):
    """Answers a join with the server's `greeting` and `ready`, a ping with a pong, and nothing else."""

    def __init__(self, server):
        self.server = server
        self.requests = []
        self.deaf = False

    def dataReceived(self, data):
        for line in data.splitlines():
            self.hear(json.loads(line))

    def hear(self, request):
        self.requests.append(request)
        if self.deaf:
            return
        if request["type"] == "join":
            self.say(*self.server.greeting, READY)
        elif request["type"] == "ping":
            self.say({"type": "pong", "id": request.get("id")})

    def say(self, *events):
        for event in events:
            self.transport.write(json.dumps(event).encode() + b"\n")


class MockServer(Factory):
    def __init__(self, *greeting, connection=MockConnection):
        self.greeting = greeting
        self.connections = []
        self.clock = VirtualClock()
        self._connection = connection

    def buildProtocol(self, address):
        self.connections.append(self._connection(self))
        return self.connections[-1]


class Visitor:
    """A `Client` of a mock server. `joined` holds what `connect` gave, once it has."""

    def __init__(self, server, address=None, wrap=lambda endpoint: endpoint, **options):
        self.statuses, self.events, self.joined = [], [], []
        self.client = Client(
            server.clock,
            address or Address(),
            endpoint=wrap(MemoryEndpoint(server.clock, server)),
            on_event=self.events.append,
            on_status=self.statuses.append,
            **options,
        )
        self.client.connect().addBoth(self.joined.append)
        server.clock.advance()
