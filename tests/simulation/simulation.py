"""One seeded run: random moves on many rooms, with every check after each."""

import logging
import sys
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from logging.handlers import BufferingHandler
from math import inf
from random import Random
from unittest.mock import patch
from zlib import crc32

from attrs import evolve

from minepot.harness.virtual_clock import VirtualClock
from minepot.protocol.settings import Settings
from minepot.server.config import Limits, ServerConfig
from minepot.server.credentials import hash_token
from minepot.server.ops.room_log import log_facts
from minepot.server.room.room import Room
from tests.simulation import accounting, checks
from tests.simulation.addresses import HOSTS
from tests.simulation.disk import Disk
from tests.simulation.keys import check_holds_no_key
from tests.simulation.ledger import Ledger
from tests.simulation.moves import members, network, operator, players, timing  # noqa: F401 - they fill the table
from tests.simulation.moves.table import MOVES
from tests.simulation.peer import Peer
from tests.simulation.presence import Presence
from tests.simulation.twins import Twins

STEPS_PER_SEED = 5_000
STEPS_PER_RECOUNT = 10  # a leak stays, so it need not be looked for after every step


class SimulationFailure(AssertionError):
    pass


def simulate(seed, steps):
    """Returns how often each thing happened. A longer run of a seed begins as a shorter one does."""
    sim = Simulation(seed)
    with sim.installed():
        try:
            sim.start_server()
            for _ in range(steps):
                sim.step()
            sim.make(timing.blackout, None)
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
        self._moves = sorted(MOVES, key=lambda move: move.__name__)
        self._weights = list(accumulate(MOVES[move] * rng.choice([0.3, 1, 1, 2]) for move in self._moves))
        self.rooms = ["main", *(f"room{number}" for number in range(rng.choice([0, 2, 4, 7])))]
        self.share_with_keys = rng.choice([0, 0.3, 0.8])
        self.members_picks = set()  # a key can take over the seat and the pick of any of them
        self.crowd = rng.choice([6, 16, 30])
        # With a short list, small rooms take the paths of those past 100 players, at a fraction of the cost.
        self.listed = rng.choice([2, 4, 100])
        self._constants = {
            "LISTED_PLAYERS": self.listed,
            "WRITES_PER_TURN": rng.choice([2, 128]),
            "CATCH_UP_ROOMS": rng.choice([1, 25]),
            "MOST_QUEUED_BYTES": rng.choice([0, 2_000, inf]),  # with 0, rooms fall behind on a sound disk too
        }
        limits = Limits(
            unsent_bytes=20_000,
            bots_per_room=rng.choice([2, 10]),
            rooms=7,
            exempt_loopback=rng.random() < 0.5,
            **rng.choice(
                [{}, {}, {"connections_per_address": 3, "rooms_per_address": 2, "bots_per_address": 3}]
            ),
        )
        settings = Settings(5, 5, 8, match_ms=20_000, round_ms=3_000, hold_ms=500, odds=rng.random() < 0.5)
        settings = evolve(
            settings, **rng.choice([{}, {}, {"drop_in": True, "idle_rounds": 2, "gather_ms": 2_000}])
        )
        config = ServerConfig(seed=seed, allow_fixed_boards=True, settings=settings, limits=limits)
        self.clock = VirtualClock()
        self.ledger = Ledger(self.now_ms, members_are_scarce=limits.connections_per_address == 3)
        self.presence = Presence(self.now_ms, seats_are_scarce=limits.connections_per_address == 3)
        self.twins = Twins(config, timed=rng.random() < 0.4)
        self.disk = Disk(self.ledger, kept_matches=rng.choice([3, 20]))
        self.peers = []
        self.former = deque(maxlen=8)  # clients that had a seat, and have lost their connection
        self.steps = self.checksum = 0
        self.recent = deque(maxlen=8)
        self.seen = Counter()
        self._truths = {}
        self._log = BufferingHandler(capacity=sys.maxsize)

    @contextmanager
    def installed(self):
        with ExitStack() as patches:
            patches.enter_context(self.twins.installed())
            patches.enter_context(self.twins.watching(Room, "handle", self._note_request))
            patches.enter_context(self.twins.watching(Room, "join", self._note_join))
            patches.enter_context(self.disk.mounted())
            log = logging.getLogger("minepot")
            patches.enter_context(patch.multiple(log, handlers=[self._log], propagate=False))
            patches.callback(log.setLevel, log.level)
            log.setLevel(logging.INFO)
            modules = [module for name, module in sys.modules.items() if name.startswith("minepot.server.")]
            for name, value in self._constants.items():
                users = [module for module in modules if hasattr(module, name)]
                assert users, f"the server no longer has {name}"
                for module in users:
                    patches.enter_context(patch.object(module, name, value))
            yield

    def _note_request(self, room, seat, request, now_ms):
        self.presence.note_request(room.state, seat, request)
        checks.check_rights(room.state, seat, request)

    def _note_join(self, room, join, token, address, now_ms):
        seat = room.state.seats.with_token_hash(hash_token(token))
        self.ledger.book(room.state).note_join(room.state, join, seat)

    def start_server(self, down_s=0):
        """On a clock of its own, since the timers of the last one must never fire."""
        self._check_log()  # while the disk still knows whether it failed the last one
        began_s, self.clock = self.clock.seconds() + down_s, VirtualClock()
        self.clock.advance(began_s)
        self.presence.reopen()
        self.twins.start(self.clock, self.disk, [self.ledger, self.presence, log_facts])
        self.disk.check_reopened(self.twins.real.server)
        self.twins.advance()

    def now_ms(self):
        return round(self.clock.seconds() * 1000)

    def connect(self):
        self.seen["connections"] += 1
        self.peers.append(Peer(self.seen["connections"], self.twins, self.rng.choice(HOSTS)))
        return self.peers[-1]

    def step(self):
        (move,) = self.rng.choices(self._moves, cum_weights=self._weights)
        peer = self.rng.choice(self.peers) if self.peers else self.connect()
        if not (peer.view.you or self.rng.random() < 0.3):
            move = players.join
        self.make(move, peer)

    def make(self, move, peer):
        self.steps += 1
        self.recent.append(f"{move.__name__} by {peer} at {self.now_ms()} ms")
        waits = self.twins.real.waits
        try:
            move(self, peer)
            self.twins.advance()
        finally:
            self._check_log()  # first, since a logged fault is the cause of whatever else went wrong
        if self.twins.real.waits > waits:
            self.seen["step in which an address waited"] += 1
        self._check(move, peer)
        self.former += [peer for peer in self.peers if peer.ended and peer.token]
        self.peers = [peer for peer in self.peers if not peer.ended]

    def _check_log(self):
        while self._log.buffer:
            record = self._log.buffer.pop(0)
            check_holds_no_key(repr((record.getMessage(), vars(record).get("fields"))).encode(), "the log")
            if record.levelno < logging.ERROR:
                continue
            error = record.exc_info[1] if record.exc_info else None
            if isinstance(error, AssertionError) and error.args:  # the ledger's, which is an observer
                raise error
            if not (self.disk.has_failed and record.getMessage().startswith("storage failed")):
                raise AssertionError(
                    f"faults: the server logged {record.getMessage()!r}, {error!r}"
                ) from error

    def _check(self, move, mover):
        world, standing, now_ms = self.twins.real, self.twins.config.rooms, self.now_ms()
        for peer in self.peers:
            for _, line in peer.read(self.seen):
                self.checksum = crc32(line, self.checksum)
        before, self._truths = self._truths, {}
        for name, room in world.server.rooms.items():
            hosted = name not in standing or standing[name].hosted
            truth = checks.check_room(room, self.ledger, hosted, now_ms, self.listed)
            self.presence.check(room, truth.host, hosted)
            # The same object while nothing changes, so that an unchanged view need not be compared again.
            self._truths[name] = before[name] if before.get(name) == truth else truth
        for peer in self.peers:
            pinged = move is players.ping and peer is mover
            checks.check_peer(peer, self._truths, self.ledger, self.listed, pinged)
            if peer.reach and move is players.check_ban:
                checks.check_reach(peer)
        self.disk.check_caught_up(now_ms)
        if self.steps % STEPS_PER_RECOUNT == 0:
            accounting.check_shares(world)
