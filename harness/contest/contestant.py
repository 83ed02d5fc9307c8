"""An entry while the contest runs: its program, its faults, and whether it still plays."""

from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random
from time import perf_counter

from minepot.bots.failures import BadMove
from minepot.bots.programs.program import Allowance, CannotStart, Program
from minepot.bots.strategy import Move, Odds, Strategy, uses_odds
from minepot.protocol.names import printable
from minepot.protocol.view import RoomView

from ..bot_match import PlayedMatch, SeatResult
from .entries import Entry
from .papers import Papers

# An entry sits out at either of these. Each fault can cost everybody a second, and a restart.
FAULTS_IN_A_ROW = 10
RECENT_FAULTS, RECENT_TURNS = 20, 40


class Contestant:
    def __init__(
        self, entry: Entry, allowance: Allowance, papers: Papers, warn: Callable[[str], object]
    ) -> None:
        self.name = entry.name
        self.yardstick = entry.yardstick
        self.results: list[SeatResult] = []
        self.faults = 0
        self.first_fault: str | None = None
        self.sat_out: str | None = None  # why
        self.moves = 0
        self.thinking_s = 0.0
        self.slowest_s = 0.0
        self._entry = entry
        self._allowance = allowance
        self._papers = papers
        self._warn = warn
        self._program: Program | None = None
        self._recent_faults: deque[bool] = deque(maxlen=RECENT_TURNS)
        self._stopped = False

    def start(self) -> None:
        try:
            self._program = Program(self._entry.launch(), self._allowance, self._papers.add_output)
            self._program.start()
        except (ValueError, CannotStart) as fault:
            if not self._stopped:
                self._count_fault("at the start", fault)
                self._sit_out(f"it cannot load: {fault}")

    def stop(self) -> None:
        self._stopped = True
        if self._program:
            self._program.stop()

    def strategy(self, match: int) -> Strategy:
        """It raises `BadMove` for a fault, which has been counted by then."""
        assert self._program
        play = partial(self._play, match)
        return uses_odds(play) if self._program.wants_odds else play

    def add_result(self, match: PlayedMatch, seat: SeatResult) -> None:
        self.results.append(seat)
        self._papers.add_match(match, seat)

    def _play(self, match: int, view: RoomView, rng: Random, odds: Odds | None = None) -> Move:
        if self.sat_out:
            raise BadMove("it sits out")
        try:
            move = self._timed_move(match, view, rng, odds)
        except BadMove as fault:
            self._count_fault(f"match {match}, round {view.round}", fault)
            if isinstance(fault, CannotStart):
                self._sit_out(f"it did not start again: {fault}")
            elif self._keeps_failing():
                self._sit_out(f"it kept failing: {fault}")
            raise
        self._recent_faults.append(False)
        return move

    def _timed_move(self, match: int, view: RoomView, rng: Random, odds: Odds | None) -> Move:
        assert self._program
        self._program.start()  # replacing a process is no part of the move
        started_at = perf_counter()
        try:
            return self._program.move(view, rng, odds, match)
        finally:
            took_s = perf_counter() - started_at
            self.moves += 1
            self.thinking_s += took_s
            self.slowest_s = max(self.slowest_s, took_s)

    def _count_fault(self, when: str, fault: Exception) -> None:
        line = printable(f"{when}: {fault}")
        self.faults += 1
        self.first_fault = self.first_fault or line
        self._recent_faults.append(True)
        self._papers.add_fault(line)

    def _keeps_failing(self) -> bool:
        latest = list(self._recent_faults)[-FAULTS_IN_A_ROW:]
        return latest.count(True) == FAULTS_IN_A_ROW or self._recent_faults.count(True) >= RECENT_FAULTS

    def _sit_out(self, why: str) -> None:
        self.sat_out = printable(why)
        self.stop()
        self._papers.add_fault(f"It sits out, as {self.sat_out}")
        self._warn(f"{self.name} sits out, as {self.sat_out}")
