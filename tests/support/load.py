"""A load test's bots against the real server, in memory and on a virtual clock."""

import json
from random import Random

from twisted.internet.defer import Deferred

from minepot.harness.load.bot import BotContext
from minepot.harness.load.meter import Meter
from minepot.harness.load.plan import Plan
from minepot.harness.load.swarm import LAST_ANSWERS_S, Swarm
from minepot.harness.memory_network import MemoryEndpoint
from minepot.protocol import Address, Settings
from tests.support.memory import World


def plan(**changes):
    usual = {
        "address": Address(),
        "rooms": 2,
        "players": 4,
        "settings": Settings(hold_ms=250),
        "think_ms": 1_000,
        "ramp_ms": 1_000,
        "duration_ms": 30_000,
    }
    return Plan(**usual | changes)


class Rig(MemoryEndpoint):
    """`tamper` turns each message of the server's into a list of those that the bot gets."""

    def __init__(self, plan, tamper=None, **config):
        self.world = World(**config)
        super().__init__(self.world.clock, self.world.server)
        self.wait = self.world.wait
        self.meter = Meter()
        self.server_ends = []
        self._tamper = tamper
        context = BotContext(self.world.clock, plan, self.meter, Random(1), self)
        self.swarms = [Swarm(context, seats) for seats in plan.seats_by_worker()]
        for swarm in self.swarms:
            swarm.begin()

    def connect(self, factory):
        return super().connect(factory).addCallback(self._tap)

    def stall(self):
        """The server reads nothing more."""
        for end in self.server_ends:
            end.pauseProducing()

    def recover(self):
        for end in self.server_ends:
            end.resumeProducing()

    def finish(self):
        finished = [Deferred.fromCoroutine(swarm.finish()) for swarm in self.swarms]
        self.wait(LAST_ANSWERS_S + 1)
        assert all(each.called for each in finished)
        return self.meter

    def _tap(self, channel):
        self.server_ends.append(channel.transport.peer)
        receive = channel.lineReceived

        def tampered(line):
            for message in self._tamper(json.loads(line)):
                receive(json.dumps(message).encode())

        if self._tamper:
            channel.lineReceived = tampered
        return channel
