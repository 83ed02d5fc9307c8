"""A day of the shipped public server, with visitors who come, idle, blink and leave at random."""

from pathlib import Path
from random import Random

import orjson
import pytest
from attrs import evolve
from twisted.internet.endpoints import connectProtocol
from twisted.internet.protocol import Protocol

from minepot.harness.memory_network import MemoryEndpoint
from minepot.protocol import RoomView, decode_event, events
from minepot.server.ops.options import load_options
from tests.support.memory import World

SHIPPED = Path(__file__).parents[2] / "deploy" / "minepot.toml"


class Visitor(Protocol):
    """Each round it picks after a while or, once it has lost interest, sits there."""

    def __init__(self, world, rng, waits):
        self.world, self.rng, self.waits = world, rng, waits
        self.view, self.token, self.partial = RoomView(), None, b""
        self.arrived_at = world.clock.seconds()
        self.grace = rng.random() < 0.8
        self.attention = rng.choice([0, 0.5, 0.9, 1])
        self.gone = False
        self.open()
        stay_s = rng.choice([5, 40, 40, 200, 900]) * (0.5 + rng.random())
        world.clock.callLater(stay_s, self.go)
        for _ in range(rng.choice([0, 0, 1, 3])):
            world.clock.callLater(rng.random() * stay_s, self.blink)

    def open(self):
        if not self.gone:
            self.partial = b""
            connectProtocol(MemoryEndpoint(self.world.clock, self.world.server), self)
            self.send("join", version=1, grace=self.grace, token=self.token)

    def send(self, type, **fields):
        self.transport.write(orjson.dumps({"type": type, **fields}) + b"\n")

    def blink(self):
        """Time that it spends away is not time that the room made it wait."""
        if self.token and not self.transport.disconnecting:
            away_s = self.rng.choice([1, 3, 8, 45])
            self.note_wait()
            self.transport.abortConnection()
            self.world.clock.callLater(away_s, self.open)
            if self.arrived_at is not None:
                self.arrived_at = self.world.clock.seconds() + away_s

    def go(self):
        self.note_wait()
        self.gone = True
        if self.rng.random() < 0.3:
            self.send("leave")
        self.transport.abortConnection()

    def note_wait(self):
        if self.arrived_at is not None and not self.transport.disconnecting:
            self.waits.append(self.world.clock.seconds() - self.arrived_at)

    def dataReceived(self, data):
        *lines, self.partial = (self.partial + data).split(b"\n")
        for event in map(decode_event, lines):
            self.view.apply(event, self.world.clock.seconds())
            if isinstance(event, events.Welcome):
                self.token = event.token
            elif isinstance(event, events.Round) and self.view.can_pick:
                self.note_wait()
                self.arrived_at = None
                if self.rng.random() < self.attention:
                    self.world.clock.callLater(self.rng.uniform(1, 19), self.pick)

    def pick(self):
        if self.view.can_pick:
            row, col = self.rng.choice(self.view.hidden_cells)
            self.send("pick", match=self.view.match, round=self.view.round, row=row, col=col, mine=True)


def waits_in(hours, **changes):
    """How long each visitor was there before a round was open to them, or before they left."""
    _, config = load_options(SHIPPED, {})
    main = config.rooms["main"]
    world = World(
        settings=config.settings, rooms={"main": evolve(main, settings=evolve(main.settings, **changes))}
    )
    rng, waits = Random(1), []
    while world.clock.seconds() < hours * 3600:
        Visitor(world, rng, waits)
        world.wait(rng.expovariate(1 / rng.choice([10, 100, 400])))
    return waits


@pytest.mark.parametrize("hours", [2, pytest.param(24, marks=pytest.mark.long)])
def test_nobody_waits_over_30_s_for_a_first_pick(hours):
    waits = waits_in(hours)
    print(f"{len(waits)} waits, median {sorted(waits)[len(waits) // 2]:.1f} s, longest {max(waits):.1f} s")
    assert len(waits) > 10 * hours
    assert max(waits) <= 30


def test_under_the_classic_rules_some_wait_for_minutes():
    assert max(waits_in(4, drop_in=False, idle_rounds=0, gather_ms=0)) > 120
