"""Two servers that get the same input, and differ only in their secrets.

In the decoy, unrevealed cells hold other mines, and every pick is swapped for another one. The truth is put
back for the instant of each reveal. So anything that the two send differently depends on a secret.
"""

from contextlib import ExitStack, contextmanager
from itertools import count
from random import Random
from unittest.mock import patch
from weakref import WeakKeyDictionary

from attrs import evolve

from minepot.bots.odds_runners import InlineOdds
from minepot.engine.board import Board
from minepot.harness.virtual_clock import VirtualClock
from minepot.server.room.match import Choice, Match
from minepot.server.room.play import Play
from minepot.server.service import assemble


class World:
    def __init__(self, config, observers=()):
        self.clock = VirtualClock()
        self.server = assemble(self.clock, config, InlineOdds(), observers=observers)
        self.tokens = count(1)


class Twins:
    def __init__(self, config, observer):
        self.real, self.decoy = World(config, [observer]), World(config)
        self._running = self.real
        self._rng = Random(config.seed)
        self._true_solutions = WeakKeyDictionary()
        self._true_picks = WeakKeyDictionary()  # by board, then by round and seat

    def advance(self, seconds=0):
        for world in (self.real, self.decoy):
            self._running = world
            world.clock.advance(seconds)

    @contextmanager
    def installed(self):
        with ExitStack() as patches:
            patches.enter_context(patch("minepot.server.live.live_room.new_token", self._new_token))
            patches.enter_context(self._in_decoy(Board, "reveal", self._reveal))
            patches.enter_context(self._in_decoy(Play, "pick", self._pick))
            patches.enter_context(self._in_decoy(Match, "score_round", self._score_round))
            yield

    def _in_decoy(self, owner, name, wrapper):
        method = getattr(owner, name)

        def either(*arguments):
            return method(*arguments) if self._running is self.real else wrapper(method, *arguments)

        return patch.object(owner, name, either)

    def _new_token(self):
        return f"token-{next(self._running.tokens)}"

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
        pick(play, seat, evolve(request, row=row, col=col, mine=self._rng.random() < 0.5), now_ms)
        self._true_picks.setdefault(board, {})[match.round.number, seat] = Choice(cell, request.mine)
        return None

    def _score_round(self, score_round, match):
        match.board.solution = self._true_solutions[match.board]
        true_picks, seats = self._true_picks.pop(match.board, {}), list(match.round.picks)
        match.round.picks.clear()
        match.round.tallies.clear()
        for seat in seats:
            match.round.add(seat, true_picks[match.round.number, seat])
        return score_round(match)
