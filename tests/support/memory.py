"""The real server on a virtual clock, with clients that speak raw JSON."""

import json

from twisted.internet.endpoints import connectProtocol
from twisted.internet.protocol import Protocol

from minepot.harness.memory_network import MemoryEndpoint
from minepot.harness.virtual_clock import VirtualClock
from minepot.protocol import RoomView, decode_event
from minepot.runtime.jobs import InlineJobs
from minepot.server.config import Limits, ServerConfig
from minepot.server.service import assemble

# Opening it reveals A1 alone, a 1. The mines are B1, E1 and A3.
LAYOUT = ["o*..*", ".....", "*...."]
MINE, OTHER_MINE, SAFE, OTHER_SAFE = (0, 1), (0, 4), (1, 0), (1, 1)


class Peer(Protocol):
    """A client that does nothing by itself. `inbox` holds what it was sent, as dicts."""

    def __init__(self, world):
        self.world = world
        self.inbox = []
        self.view = RoomView()
        self.received = b""
        self.closed = False
        self.id = self.token = None
        self._partial = b""

    def dataReceived(self, data):
        self.received += data
        *lines, self._partial = (self._partial + data).split(b"\n")
        for line in lines:
            self.inbox.append(message := json.loads(line))
            self.view.apply(decode_event(line), self.world.clock.seconds())
            if message["type"] == "welcome":
                self.id, self.token = message["you"]["id"], message["token"]

    def connectionLost(self, reason):
        self.closed = True

    def write(self, data):
        """Send bytes, and return the messages that came at once."""
        before = len(self.inbox)
        self.transport.write(data)
        self.world.clock.advance()
        return self.inbox[before:]

    def send(self, type, **fields):
        return self.write(json.dumps({"type": type, **fields}).encode() + b"\n")

    def do(self, type, **fields):
        answers = self.send(type, **fields)
        assert not [answer for answer in answers if answer["type"] == "error"]
        return answers

    def refusal(self, type, **fields):
        (error,) = self.send(type, **fields)
        assert (error["type"], error["request"]) == ("error", type)
        return error["code"]

    def pick_fields(self, cell, mine=True):
        return {
            "match": self.view.match,
            "round": self.view.round,
            "row": cell[0],
            "col": cell[1],
            "mine": mine,
        }

    def pick(self, cell, mine=True):
        return self.do("pick", **self.pick_fields(cell, mine))

    def synced(self):
        self.send("ping")
        assert self.inbox.pop()["type"] == "pong"
        return self.view

    def take(self):
        """Empty the inbox, and return the types that it held."""
        types, self.inbox = [message["type"] for message in self.inbox], []
        return types

    def all(self, type):
        return [message for message in self.inbox if message["type"] == type]

    def last(self, type):
        return self.all(type)[-1]

    def names(self):
        return [player.name for player in self.synced().listed]

    def drop(self):
        self.transport.abortConnection()
        self.world.clock.advance()


class World:
    """Its peers send no pings, so the silence limit is lifted unless a test gives `limits`."""

    def __init__(self, observers=(), site=None, stopwatch=None, **config):
        config = {"allow_fixed_boards": True, "seed": 1, "limits": Limits(silence_ms=10**12), **config}
        self.clock = VirtualClock()
        self.store = self.open_store()
        parts = {"store": self.store, "observers": observers, "site": site, "stopwatch": stopwatch}
        self.server = assemble(self.clock, ServerConfig(**config), InlineJobs(), **parts)

    def open_store(self):
        return None

    def connect(self, host="127.0.0.1"):
        peer = Peer(self)
        connectProtocol(MemoryEndpoint(self.clock, self.server, host), peer)
        self.clock.advance()
        return peer

    def join(self, name=None, host="127.0.0.1", **fields):
        peer = self.connect(host)
        peer.do("join", version=1, name=name, **fields)
        return peer

    def resume(self, peer):
        return self.join(token=peer.token, room=peer.view.room)

    def match(self, players=2, room=None, **settings):
        """A running match, on LAYOUT unless the settings name a board. Returns its players, host first."""
        peers = [self.join(f"p{number}", room=room) for number in range(1, players + 1)]
        peers[0].do(
            "configure",
            **(settings if {"rows", "size", "layout"} & settings.keys() else {"layout": LAYOUT, **settings}),
        )
        peers[0].do("start")
        for peer in peers:
            peer.take()
        return peers

    def wait(self, seconds):
        self.clock.advance(seconds)
