"""One seeded run: random moves on many rooms, with every check after each."""

import sys
from collections import Counter, deque
from contextlib import ExitStack
from itertools import accumulate
from random import Random
from unittest.mock import patch
from zlib import crc32

from minepot.protocol.settings import Settings
from minepot.server.config import Limits, ServerConfig
from tests.simulation import checks, moves
from tests.simulation.ledger import Ledger
from tests.simulation.peer import Peer
from tests.simulation.twins import Twins

STEPS_PER_SEED = 5_000


class SimulationFailure(AssertionError):
    pass


def simulate(seed, steps):
    """Returns how often each thing happened. A longer run of a seed begins as a shorter one does."""
    sim = Simulation(seed)
    with sim.installed():
        try:
            for _ in range(steps):
                sim.step()
            sim.make(moves.blackout, None)
        except Exception as error:
            raise SimulationFailure(
                f"{error if isinstance(error, AssertionError) else repr(error)}\n"
                f"at step {sim.steps} of seed {seed}, after: {'; '.join(sim.recent)}\n"
                f"replay: python -m tests.simulation --seed {seed} --steps {min(sim.steps, steps)}"
            ) from error
    return sim.seen + sim.ledger.seen + Counter(checksum=sim.checksum)


def simulate_job(seed_and_steps):
    return simulate(*seed_and_steps)


class Simulation:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        # Each seed has its own mix of moves and sizes: a fault that one mix hides, another shows.
        self._moves = list(moves.MOVES)
        self._weights = list(
            accumulate(weight * rng.choice([0.3, 1, 1, 2]) for weight in moves.MOVES.values())
        )
        self.rooms = ["main", *(f"room{number}" for number in range(rng.choice([0, 2, 4, 7])))]
        self.crowd = rng.choice([6, 16, 30])
        # With a short list, small rooms take the paths of those past 100 players, at a fraction of the cost.
        self.listed = rng.choice([2, 4, 100])
        self._writes_per_turn = rng.choice([2, 128])
        config = ServerConfig(
            seed=seed,
            allow_fixed_boards=True,
            settings=Settings(5, 5, 8, match_ms=20_000, round_ms=3_000, hold_ms=500),
            limits=Limits(unsent_bytes=20_000, bots_per_room=rng.choice([2, 10]), rooms=7),
        )
        self.ledger = Ledger(self.now_ms)
        self.twins = Twins(config, self.ledger)
        self.peers = []
        self.former = deque(maxlen=8)  # clients that had a seat, and have lost their connection
        self.steps = self.checksum = 0
        self.recent = deque(maxlen=8)
        self.seen = Counter()
        self._truths = {}

    def installed(self):
        patches = ExitStack()
        patches.enter_context(self.twins.installed())
        modules = [module for name, module in sys.modules.items() if name.startswith("minepot.server.")]
        for name, value in (("LISTED_PLAYERS", self.listed), ("WRITES_PER_TURN", self._writes_per_turn)):
            users = [module for module in modules if hasattr(module, name)]
            assert users, f"the server no longer has {name}"
            for module in users:
                patches.enter_context(patch.object(module, name, value))
        return patches

    def now_ms(self):
        return round(self.twins.real.clock.seconds() * 1000)

    def connect(self, host="127.0.0.1"):
        self.seen["connections"] += 1
        self.peers.append(Peer(self.seen["connections"], self.twins, host))
        return self.peers[-1]

    def step(self):
        (move,) = self.rng.choices(self._moves, cum_weights=self._weights)
        peer = self.rng.choice(self.peers) if self.peers else self.connect()
        self.make(move if peer.view.you or self.rng.random() < 0.3 else moves.join, peer)

    def make(self, move, peer):
        self.steps += 1
        self.recent.append(f"{move.__name__} by {peer} at {self.now_ms()} ms")
        move(self, peer)
        self.twins.advance()
        self._check(pinger=peer if move is moves.ping else None)
        self.former += [peer for peer in self.peers if peer.ended and peer.token]
        self.peers = [peer for peer in self.peers if not peer.ended]

    def _check(self, pinger):
        server, now_ms = self.twins.real.server, self.now_ms()
        assert not server.counts.faults, "faults: the server closed a room on an exception; see its log"
        for peer in self.peers:
            for _, line in peer.read(self.seen):
                self.checksum = crc32(line, self.checksum)
        before, self._truths = self._truths, {}
        for name, room in server.rooms.items():
            truth = checks.check_room(room, self.ledger.accounts[name], now_ms, self.listed)
            # The same object while nothing changes, so that an unchanged view need not be compared again.
            self._truths[name] = before[name] if before.get(name) == truth else truth
        for peer in self.peers:
            checks.check_peer(peer, self._truths, self.ledger, self.listed, pinged=peer is pinger)
