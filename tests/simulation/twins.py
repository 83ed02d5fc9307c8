"""Two servers that get the same input, and differ only in their secrets.

In the decoy, unrevealed cells hold other mines, and every pick is swapped for another one. The truth is put
back for the instant of each reveal, and at the end. So whatever the two send differently depends on a secret.
"""

from contextlib import ExitStack, contextmanager
from itertools import count
from random import Random
from unittest.mock import patch
from weakref import WeakKeyDictionary

from attrs import evolve

from minepot.engine.board import Board
from minepot.harness.virtual_clock import VirtualClock
from minepot.runtime.jobs import InlineJobs
from minepot.server.ops.admin.handler import AdminHandler
from minepot.server.ops.draining import Drain
from minepot.server.room.match import Choice, Match
from minepot.server.room.play import Play
from minepot.server.service import assemble
from tests.simulation.addresses import GROUP_OF
from tests.simulation.keys import HOST_KEY


class World:
    """One life of a server. Where work is `timed`, each piece of it seems to take a seeded time."""

    def __init__(self, clock, config, store, timed, observers=()):
        self.clock = clock
        self.waits = 0  # readings of the stopwatch at which an address was waiting for its turn
        self._costs, self._elapsed_s, self.server = Random(config.seed), 0, None
        stopwatch = self._stopwatch if timed else None
        self.server = assemble(
            clock,
            config,
            InlineJobs(),
            store=store,
            observers=observers,
            stopwatch=stopwatch,
            host_key=HOST_KEY,
        )
        self.admin = AdminHandler(self.server, Drain(self.server, lambda: None), lambda: "")
        # Held, so that a leak cannot vanish with its share, and no run depends on the garbage collector.
        self.shares = {group: self.server.shares.of(host) for host, group in GROUP_OF.items()}

    def _stopwatch(self):
        if self.server and self.server.scheduler.waiting_count:
            self.waits += 1
        self._elapsed_s += self._costs.random() ** 4 * 0.004
        return self._elapsed_s


class Twins:
    def __init__(self, config, timed):
        self.config, self.timed = config, timed
        self.real = self.decoy = None
        self._tokens = count(1), count(1)
        self._in_real = True
        self._rng = Random(config.seed)
        self._true_solutions = WeakKeyDictionary()
        self._true_picks = WeakKeyDictionary()  # by board, then by round and seat

    def start(self, clock, disk, observers):
        """Both begin from what the real one stored."""
        self._in_real = False
        twin_clock = VirtualClock()
        twin_clock.advance(clock.seconds())
        self.decoy = World(twin_clock, self.config, disk.open_decoy_store(twin_clock), self.timed)
        self._in_real = True
        self.real = World(clock, self.config, disk.open_store(clock), self.timed, observers)

    def in_each(self, action):
        for world in (self.decoy, self.real):
            self._in_real = world is self.real
            action(world)

    def advance(self, seconds=0):
        self.in_each(lambda world: world.clock.advance(seconds))

    def reconfigure(self, config):
        self.config = config
        self.in_each(lambda world: world.server.reconfigure(config))

    @contextmanager
    def installed(self):
        with ExitStack() as patches:
            patches.enter_context(patch("minepot.server.live.live_room.new_token", self._new_token))
            patches.enter_context(self._in_decoy(Board, "reveal", self._reveal))
            patches.enter_context(self._in_decoy(Play, "pick", self._pick))
            patches.enter_context(self._in_decoy(Match, "score_round", self._score_round))
            patches.enter_context(self._in_decoy(Play, "_end", self._end))
            patches.enter_context(self._in_decoy(InlineJobs, "run", self._run))
            yield

    def watching(self, owner, name, watcher):
        """`watcher` is told of each call in the real server that does not raise."""
        method = getattr(owner, name)

        def watched(*arguments, **options):
            result = method(*arguments, **options)
            if self._in_real:
                watcher(*arguments)
            return result

        return patch.object(owner, name, watched)

    def _in_decoy(self, owner, name, wrapper):
        method = getattr(owner, name)

        def either(*arguments):
            return method(*arguments) if self._in_real else wrapper(method, *arguments)

        return patch.object(owner, name, either)

    def _new_token(self):
        return f"token-{next(self._tokens[0 if self._in_real else 1])}"

    def _reveal(self, reveal, board, cells):
        board.solution = truth = self._true_solutions.setdefault(board, board.solution)
        opened = reveal(board, cells)
        noise = self._rng.choices("***012345", k=len(truth))
        board.solution = "".join([noise[i] if board.is_hidden(i) else char for i, char in enumerate(truth)])
        return opened

    def _pick(self, pick, play, seat, request, now_ms):
        match = play._state.match
        board = match.board if match else None
        on_board = board and 0 <= request.row < board.rows and 0 <= request.col < board.cols
        if not (on_board and board.is_hidden(cell := request.row * board.cols + request.col)):
            return pick(play, seat, request, now_ms)
        other = self._rng.choice([i for i in range(len(board.solution)) if board.is_hidden(i)])
        row, col = divmod(other, board.cols)
        facts = pick(play, seat, evolve(request, row=row, col=col, mine=self._rng.random() < 0.5), now_ms)
        self._true_picks.setdefault(board, {})[match.round.number, seat] = Choice(cell, request.mine)
        return facts

    def _score_round(self, score_round, match):
        match.board.solution = self._true_solutions[match.board]
        true_picks, picks = self._true_picks.pop(match.board, {}), dict(match.round.picks)
        match.round.picks.clear()
        match.round.tallies.clear()
        for seat, pick in picks.items():  # one from before a restart is the true one
            match.round.add(seat, true_picks.get((match.round.number, seat), pick))
        return score_round(match)

    def _end(self, end, play, match, *arguments):
        """The board is no secret any more. Picks that were not scored still are."""
        match.board.solution = self._true_solutions[match.board]
        return end(play, match, *arguments)

    def _run(self, run, jobs, make_job, receiver):
        """A review plays the match again on a board of its own, which is left alone."""
        with patch.object(self, "_in_real", True):
            result = make_job()()
        return run(jobs, lambda: lambda: result, receiver)
